# yaml-language-server: $schema=../schemas/pack.schema.json
format: 1
pack: grounding
version: 1.0.0
about: Catches what a model made up, by checking every term, quote and citation against the records.

params:
  # How many records a repair cites for a term.
  citations: 3
  # The share of a pattern's labelled records that must bear its label, for each tier.
  precision: {robust: 0.9, strong: 0.75, moderate: 0.5}
  # A pattern is ambiguous when no label has this share of its records.
  shared_below: 0.75

  # What a signal adds to its target's score, by its strength or tier.
  weights: {identifies: 8, robust: 5, strong: 4, moderate: 3, weak: 1, tentative: 1}
  # What is left of that weight, by its provenance.
  trust: {observed: 1.0, inferred: 0.5}
  # To be assigned, a target needs this score, and this lead over the next.
  min_score: 1.5
  min_lead: 1.5

  # The words before a term that are no part of it.
  lead_in: '(?i)((if|when) )?((the )?(record|text) )?(contains?|includes|mentions) ((any|one) of |the (word|term) )?|(any of|either|both|.*e\.g\.) '

  # How the English of a condition is read. A phrase is a pattern over whole words, in either letter case: `.+` is
  # any one word, `{name}` is one of `words`, and '…' is a quotation. The steps run in order, and each masks what it
  # finds as a quotation, so an earlier reading wins.
  cues:
    # Names, and turns of phrase, that only look like negations.
    - means: nothing
      phrases:
        - "{known_name}"
        - (no|without|never) {virtue}
        - nos? \. \d.*|no \d+ {numbered}|\d{3} not found|the (word|phrase) .+
        - ({Title} ){1,3}(ltd|inc|llc|plc|gmbh)
        - not (only|just|necessarily|limited to|to be confused with|case-sensitive|case sensitive)
        - whether or not|with or without|no matter|if and only if|otherwise known as|yes or no
        - (no|without( an?| any| the)?) (doubt|exception|question|ambiguity|regard)
        - (no|without( an?| any| the)?) (spaces?|hyphens?|dash|dots?|periods?|punctuation|separators?)
        - (alone|by itself|on its own) (is (enough|sufficient|decisive)|suffices|identifies|settles)
        - (even|including) (alone|by itself|on its own)|even (without|(if|when|with) no)
        - "((otherwise|else) (, |: |-> )?)?cannot(_| )determine"
        - only (in|within)|only (used|found|seen|appears?|occurs?|exists?) (in|by|with)|the ({number}|{owner}) only
    # What a target does not have, or is not, as opposed to what a record does not have; and a negated absence.
    - means: comparison
      phrases:
        - (the|this) ({owner}|{number}|{Title}) (does |do )?{not} (have|contain|include|use)(\z| ->)
        - "{not} (seen|found|used) in ({Title}|{number}) records"
        - "{value} (is anything )?but {number}"
        - -> ({not}|excludes?|rules? out)
        - ((is|are) {not}|isn't|aren't) (blank|empty|missing|absent|null)
    - means: absence
      phrases:
        - "{not} (.+ ){0,4}(in|on|within|from|among|of) ({the} )?(.+ )?({record}|{value} (name|designation)){end}"
        - "{not} (be |been |.+ly )?({present}|appear|occur|exist|met|apply|hold){end}"
        - "({record}|anything|everything|whatever) (that |which )?((is|are|does|do|did|must|should) )?{not}"
        - (anything|everything|{record}) (other than|but|except|besides|apart from)|all but .+ {record}
        - "{not} ({contains}|find|see|marked|tagged|labell?ed|flagged|followed|preceded|accompanied)"
        - (==?|is|are|equals?) (null|none{end}|nil|false|\[ \])|(:|\?) (false|no)\z|== - 1|\( \? !
        - ((count|len|length|matches|hits) (.+ ){0,6}|{CAPS} )((==?|is) (0|zero)|< 1)|(fewer|less) than (one|1) (.+ )?{term}
        - (\A|{contains} )((something|anything) )?other than {CAPS}{end}
    # A negation about a value that is there.
    - means: comparison
      phrases:
        - (.+ (is|are|that's) {not}|.+ (isn't|aren't)|{value} not|{value} is neither) (an? |the )?({number}|{Title}|{CAPS}((-|/){CAPS})*|'…')
        - "{subject} {not} (in|on|among|within|from|part of) ({the} )?(.+ ){0,3}({list}|{number}|{CAPS}-.|{CAPS} ,|\\[|\\(|\\{|'…')"
        - "{subject} {not} (.+ )?(in|for|by|to|among|under|with|of) ({the} )?(.+ ){0,2}({owner}|{number})"
        - "{subject} {not} ({present}|used|exists?|belong(s|ing)?|assigned) (in|for|by|to|among|under) ({the} )?{Title}"
        - "{subject} {not} (one of|among|between|(above|below|over|under|before|after) {number})"
        - "{not} (equal|equals|valid|an? valid|allowed|permitted|shared|exceed(s|ing)?|numeric|alphabetic)"
        - "{value} (that |which )?((is|does|do) )?{not} (match(es|ing)?|fit|belong|conform|agree|start|end|begin)"
        - (no|{not}) (more|less|fewer|greater|higher|lower|later|earlier|longer|shorter|larger|smaller) than
        - "{value} (is )?({present} )?(, )?(and|but|that|which) (it )?(is )?({not}|neither|none of)"
        - "{value} {number} , not \\d+|{value} (is|,) not an? (number|letter)|{not} numbered {number}"
        - "{attribute} ((that |which )?is )?{not} .+{end}|{subject} {not} (in|within) {number}"
        - "{subject} {not} (starting|beginning|ending) with|{value} {not} (listed|used) (for|by) (this|that) .+"
        - "{value} ({present} )?(, )?(except|excluding|besides|apart from|is none of)"
        - (except|excluding|neither) (for )?\d+
        - (that|which|in|by|to|for) no other {owner}
        - \( (not|never|no other) (.+ ){1,5}?\)
        - other than|(greater|more|less|fewer|higher|lower) than|instead of|rather than|different from|outside|!=|≠|< >
        - (followed|preceded) by
    - means: default
      phrases:
        - otherwise|else|catch-all|catch all|last resort|failing (that|which|this|any|all)|(by|of) (elimination|exclusion)
        - (by|as|the|a) (default|fallback)( for|{end})|(defaults?|defaulting|defaulted|falls? back|fallback) (to|on|when)
        - (default|fallback) (case|rule|assignment|choice|target|label|class|classification|option|branch|is|:|=)
        - (\A|\( |\[ |< )(default|fallback|none|n/a|always|true|any|all|others?|anything|everything|\*)( \)| \]| >|\z| ->)
        - (all|any|every) (other|remaining)( {record}| cases?|{end})|all others|the (rest|remainder)( as|{end})
        - (remaining|leftover|residual|indeterminate|other) ({record}|cases?)
        - un(matched|assigned|classified|recogni(s|z)ed|identified) ({record}|cases?)
        - \A((assum|presum)(e|ed|ing) .+|(best guess|inconclusive|leftovers|remainder)(\z| ->))
        - (whatever|what|anything|everything|({record}|cases?) that) ((is |are )?left|remains?)
        - \A(all|any|every) {record}(\z| ->)|\A->
        - (when|if) (in doubt|unsure|uncertain|unclear|ambiguous|undecided)|until proven
    # Absence, however it is capitalised.
    - means: absence
      phrases:
        - (no|none|{too_few}|without|missing|lacks?|lacking|absent|{leaves_out}) (of )?({the} )?(.+ ){0,2}{term}
        - "{leaves_out} ({the} )?({value}|{CAPS}|'…')|yet to ({contains}|appear)|{value} (lacks|lacking|without|missing) .+"
        - (is|are|was|were|be|been|being|left|remains?) (.+ly )?(missing|absent|lacking|empty|vacant|blank|gone|negative|{taken_out})
        - ({value}|{CAPS}|'…') ({taken_out}|un(seen|found|detected|reported|written|said)|left un.+|(is )?n/a){end}
        - (is|are|was|were|remains?) un(known|set|defined|named|available|identified|seen)|unknown or missing
        - "{record} (lacks?|lacking|without|missing)|{contains} no ({CAPS}|{value})|(and|with|if|when) (no|not|without)"
        - (none|neither) of|\A(blank|empty)\z|(blank|empty) (.+ )?field
        - (?-i:blank|empty) {value}|({value}|field) (blank|empty|unknown)
        - (absence|lack|omission|want|dearth) of|non-?(presence|appearance|occurrence|existent|existence)
        - (devoid|void|free|clear|bereft|stripped|empty|short|exclusive) of|free from
        - deficient in|(silent|silence|quiet|short) (on|about)|w/o|w/out
        - (fail|fails|failing|failed|failure|neglects?|unable) to ({contains}|find|locate|detect|see|match|appear)
        - (search|lookup|check|test|match) (.+ ){0,3}fails|nowhere (in|to)|(leaves?|leaving|left) (out|off)
        - non?-.+ {record}|(?-i:non?)-{CAPS}{end}|({CAPS}|{value})-(free|less)|.+-(free|less) {record}
        - (apart from|save for|aside from) ({record}|those)
        - (0|zero) (occurrences|matches|hits|instances|times)|∉|∌|¬|(\A|and |or |& |\| |\( )(!|~) .+|(\A|and )- ({CAPS}|'…')
        - (.+_)?not_({contains}|{present}|in)(_.+)?|(no|not|without|missing|lacks)_{CAPS}
        - (lacks|has_no|without)_.+|.+_(absent|missing)|(no|missing)_.+_{term}|(?-i:(No|Missing)[A-Z]).+{term}
        - (?-i:(lacks|missing|without|not?|isMissing|isAbsent|hasNo|doesNot)[A-Z][a-z].*|is(Missing|Absent))
        - ({contains}|consists?|is|with) ({only}|nothing but)|{only} {contains}|(is the only|the sole) (.+ )?({term}|{value})
        - (standalone|stand-alone|lone|bare|isolated|undesignated) {value}|in isolation
    # A cue that is a term by itself, or is inside a name with capitals.
    - means: nothing
      phrases:
        - (\A|or |, |{contains} )(no|none|not|missing|absent|absence|lack|never|nothing|nil|omitted|only|alone)( or| ,|\z| ->)
        - "{Title} ({link} )*(?-i:No|Not|None|Nothing|Never|Nowhere|Lacks?|Alone|Only)( ({link} )*{Title})*"
        - "{Title} ({link} )*{Negation}( ({link} )*{Title})+"
        - (or|,|the|{contains}|motto|nickname|name|->) {Negation}( ({link} )*{Title})+
        - "{Negation} ({Title} )?({link} )+{Title}|{Negation}( ({link} )*{Title}){3,}|{Negation} ({Title} )*{name_ending}"
        - (?-i:Never|None|Nothing|Nobody|Nowhere|Only) {Title}
        - (?-i:No) \d+ ({Title}|{CAPS})|({value}|serial|order|invoice|part) no( \d.*| \.| :|\z)|-> .+\z
    # Any negation that is left.
    - means: absence
      phrases:
        - "{not}|no .+|none|neither|nothing|nowhere|without|sans|minus [^\\d\\n].*|unless|except|excluding|excludes?|barring"
        - missing|absent|absence|lacks?|lacking|lacked|omits?|omitted|omitting|excluded
        - un(specified|stated|mentioned|marked|labell?ed|tagged|qualified|accompanied|modified|recorded|listed{end})
        - (\A|if |when |and |but )({only}|an? bare|an? lone) .+|only{end}|alone|by itself|on its own
  words:
    number: ['\d.*']
    not: [not, never, cannot, .+n't, (does|do|did|is|are|has|ca)nt]
    only: [only, just, solely, merely, purely, exclusively]
    too_few: [zero, '0', nil, (hardly|scarcely|barely) any, too (few|little), insufficient, wanting]
    leaves_out: [misses, skips, drops, ignores, avoids]
    taken_out: [dropped, removed, erased, withheld, redacted]
    the: [the, a, an, any, this, that, its, our, their]
    link: [a, an, the, of, in, on, to, for, but, too, at, by, from, is, we]
    end: ['\z', ' (and|or|but|then|anywhere|at all|->|=>|→|,|;|:|\.|\(|\))']
    record: [records?, texts?, entry, entries, lines?, strings?, documents?, rows?, inputs?, descriptions?, messages?,
             e-?mails?, tickets?, fields?, titles?, tokens, words]
    contains: [contain(s|ing)?, includ(e|es|ing), has, have, having, mention(s|ing)?, show(s|ing)?, say(s|ing)?,
               gives?, specif(y|ies|ying), carr(y|ies|ying), reference(s|ing)?]
    present: [present, found, mentioned, seen, listed, given, stated, shown, included, specified, provided, recorded,
              written, detected, observed, indicated, available, there, matched, satisfied, known, set, named,
              identified, supplied, entered, reported, defined, visible, legible, evident, apparent]
    term: [terms?, terminology, indicators?, indications?, markers?, keywords?, mentions?, references?, signals?, signs?,
           evidence, designators?, designations?, modifiers?, qualifiers?, identifiers?, vocabulary, information, info,
           affiliation, match, matches, present, found]
    value: [regiments?, battalions?, company, division, squadron, unit, branch, rank, numbers?, letters?, digits?,
            designators?, values?, codes?, id, type, prefix, suffix, year, date, amount, price, country, currency,
            status, category, department, room]
    # What is told by a plain word, as in `status is not paid`.
    attribute: [status, colou?r, priority, category, size, language]
    # What a comparison is about: a value, or any noun. A term that is looked for has capitals or quotes.
    subject: ['({value}|(?-i:[a-z]{5,}))( {number})?( ,)?( that| which)?( is| are| does| do)?']
    list: [lists?, sets?, ranges?, hierarchy, table, roster, catalog(ue)?]
    owner: [divisions?, components?, units?, targets?, rivals?, organi(s|z)ations?, hierarchy, army, corps]
    Title: ["(?-i:[A-ZÀ-Þ][a-zß-ÿ].*)"]
    CAPS: ["(?-i:[A-Z][A-Z0-9]*)"]
    Negation: ["(?-i:No|Not|None|Nothing|Never|Without|Missing|Absent|Lack|Lacking|Cannot|Unless|Except|Sans|Minus|Only|Alone)"]
    numbered: [squadron, commando, troop, group, wing, platoon, section, battery, company]
    name_ending: [ridge, hill, mountain, creek, island, point, lake, river, valley, bay, pass, lands?, road, street,
                  lane, park, hall, club, band, bureau, foundation, association, society, press, labs?, cafe, act]
    virtue: [fear, slack, quarter, surrender, retreat, mercy, limits?, equal, peer, fail, regrets?, warning,
             borders, prejudice, rival, better, finer, worse, say die]
    known_name: [missing in action, reported missing, missing (persons?|air crew|man|link), (missing|absent) (, )?presumed,
                 absent without (official )?leave, leave of absence, no (man's|mans) land, no fly zone, second to none,
                 not for (profit|sale|resale|self), (do not|don't) (disturb|resuscitate|reply|tread|enter),
                 not (guilty|forgotten|commissioned), free of charge, no (parking|smoking), sans (serif|souci|peur|pareil),
                 comic sans]

terms:
  principle:
    absence_is_not_evidence:
      title: Absence is not evidence
      says: >-
        Records are short and leave things out, so a term that a record lacks tells you nothing about it.
        Only something that is there can count against a reading.
      enforced_by: [differentiators.absence_rule]
    grounded_claims_only:
      title: Grounded claims only
      says: >-
        Call something observed only if you can point to it in the records. What you know from elsewhere is
        welcome, marked as inferred.
      enforced_by: [patterns.ungrounded, patterns.invented_citation, vocabulary.ungrounded, claims.ungrounded]
    ambiguity_is_valid:
      title: Ambiguity is valid
      says: >-
        Some records cannot be placed on what they say. For those, "cannot determine" is the right answer,
        and a guess is a wrong one.
      enforced_by: [patterns.shared_pattern, differentiators.forced_choice]
    positive_signals_only:
      title: Positive signals only
      says: >-
        Write each rule on what a record contains, whether that speaks for a reading or against it. Write none
        on what it does not contain, and none that assigns a default.
      enforced_by: [differentiators.absence_rule]
  provenance:
    observed: It is written in the records, in these very words.
    inferred: It comes from your own knowledge or reasoning.
  tier:
    robust: {says: Nearly always right., rank: 4}
    strong: {says: Usually right., rank: 3}
    moderate: {says: Right at least as often as not., rank: 2}
    tentative: {says: A hint., rank: 1}
  strength:
    strong: Points to one target, and hardly to any other.
    moderate: Favours one target.
    weak: Too little to go on by itself.
  effect:
    increase_confidence: Speaks for the target.
    decrease_confidence: Speaks against the target.
    identifies: Only the target has it.
  outcome:
    assigned: The record belongs to the target with the best score.
    cannot_determine: The record does not say.

schemas:
  records: grounding/records.json
  documents: grounding/documents.json
  patterns: grounding/patterns.json
  vocabulary: grounding/vocabulary.json
  differentiators: grounding/differentiators.json
  claims: grounding/claims.json
  resolver: grounding/resolver.json

define:
  text_of(record): record if is_string(record) else record.text
  id_of(record): None if is_string(record) else record.id
  label_of(record): None if is_string(record) or record.label in [None, ''] else str(record.label)

  # A pattern or a term, with the records that hold it, and one of those for each citation that stands.
  claim_of(item, term, provenance, found): >-
    {
      'item': item,
      'term': term,
      'provenance': provenance,
      'holders': holders(found, term),
      'backing': [n for each in item.example_records or [] for n in [cited_holder(found, term, each)] if n is not None],
    }
  miscited(claims): "[c for c in claims if len(c.backing) < len(c.item.example_records or [])]"
  earned(provenance, is_found): "'observed' if is_found and provenance != 'inferred' else 'inferred'"
  downgrade_note(item): "'Not found in the records.' + (' ' + item.note if item.note else '')"
  sighting(c, n, records, found): >-
    {
      'term': c.term,
      'provenance': earned(c.provenance, c.holders),
      'support': len(c.holders),
      'record': n,
      'id': None if n is None else id_of(records[n]),
      'span': None if n is None else span(found, c.term, n),
    }

  # `component=north_team` and `North Team` name the same label.
  name_key(name): fold(replace(split(name, '=')[-1], '_', ' '))
  label_named(means, labels): >-
    labels[name_key(means)]
    or max([{'label': label, 'length': len(key)} for key, label in items(labels) if appears(key, name_key(means))],
           by=['length'], default={'label': None}).label
  percent(share): str(round(100 * share)) + '%'
  claimed_tier(p): "'tentative' if p.tier == 'weak' else p.tier"

  # The older shape of a signal is `condition -> target`, and may have one pair of quotes round `A or B`.
  sides(rule): split(replace(replace(rule, '→', '->'), '=>', '->'), '->')
  older_signal(rule, effect): >-
    {
      'item': None,
      'text': rule,
      'condition': find(rule, "^Contains '([^'\\[]+ or [^']+)' ->") or sides(rule)[0],
      'then': effect,
      'target': strip(sides(rule)[-1]) if len(sides(rule)) == 2 else '',
    }
  weight_of(strength): params.weights[strength or 'moderate']
  trust_in(provenance): params.trust[provenance]
  absence_in(said): first(cue for cue in said if cue.means in ['absence', 'default'])
  is_undecided(target): name_key(target) in ['cannot determine', 'ambiguous']

decisions:
  tier:
    about: The tier that a pattern's measured precision earns.
    inputs: {precision: {type: number, minimum: 0, maximum: 1}}
    outputs: {tier: tier}
    rules:
      - id: robust
        says: More than ${percent(params.precision.robust)} of the records with the pattern are what it means.
        when: precision > params.precision.robust
        then: {tier: robust}
      - id: strong
        says: At least ${percent(params.precision.strong)} are.
        when: precision >= params.precision.strong
        then: {tier: strong}
      - id: moderate
        says: At least ${percent(params.precision.moderate)} are.
        when: precision >= params.precision.moderate
        then: {tier: moderate}
    otherwise: {id: tentative, says: Fewer are., then: {tier: tentative}}
    examples:
      - {given: {precision: 0.91}, rule: robust}
      - {given: {precision: 0.9}, rule: strong}
      - {given: {precision: 0.75}, rule: strong}
      - {given: {precision: 0.5}, rule: moderate}
      - {given: {precision: 0.49}, rule: tentative}

  weight:
    about: What a signal adds to its target's score when it is in a record.
    inputs:
      effect: effect
      strength: {schema: {enum: [robust, strong, moderate, weak, tentative]}, optional: true}
      provenance: provenance
    outputs: {weight: {type: number}}
    rules:
      - id: identifies
        says: What only one target can have weighs the most.
        when: effect == 'identifies'
        then: {weight: "${params.weights.identifies * trust_in(provenance)}"}
      - id: against
        says: A conflict takes its weight away.
        when: effect == 'decrease_confidence'
        then: {weight: "${-weight_of(strength) * trust_in(provenance)}"}
    otherwise:
      id: in_favour
      says: Any other signal adds its weight.
      then: {weight: "${weight_of(strength) * trust_in(provenance)}"}
    examples:
      - {given: {effect: identifies, provenance: observed}, rule: identifies, then: {weight: 8}}
      - {given: {effect: decrease_confidence, provenance: observed}, rule: against, then: {weight: -3}}
      - {given: {effect: increase_confidence, strength: strong, provenance: inferred}, rule: in_favour, then: {weight: 2}}

  assign:
    about: Whether a record's best score is enough to place it.
    inputs: {best: {type: number}, second: {type: number}}
    outputs: {outcome: outcome}
    rules:
      - id: no_signal
        says: Nothing in the record speaks for a target more than against it.
        when: best <= 0
        then: {outcome: cannot_determine}
      - id: too_little
        says: The best score is under ${params.min_score}.
        when: best < params.min_score
        then: {outcome: cannot_determine}
      - id: too_close
        says: The best score leads by less than ${params.min_lead}.
        when: best <= second or (second > 0 and best - second < params.min_lead)
        then: {outcome: cannot_determine}
    otherwise: {id: clear, says: One target is well ahead., then: {outcome: assigned}}
    invariants:
      - id: never_by_default
        says: A record is assigned only to a target that something speaks for, and that is ahead of the rest.
        when: out.outcome == 'assigned'
        always: best > 0 and best > second
    examples:
      - {given: {best: 0, second: -3}, rule: no_signal}
      - {given: {best: 1, second: 0}, rule: too_little}
      - {given: {best: 4, second: 3}, rule: too_close}
      - {given: {best: 4, second: 2}, rule: clear, then: {outcome: assigned}}

checks:
  patterns:
    about: Checks each pattern and its citations, and measures its tier if the records have labels.
    schema: patterns
    inputs: {records: records}
    let:
      corpus: searchable(records)
      labels: "[label_of(record) for record in records]"
      known_labels: "{name_key(label): label for label in keys(counts(label for label in labels if label is not None))}"
      found: search(corpus, [p.pattern for p in doc.patterns + (doc.ambiguous_patterns or [])])
      claims: "[claim_of(p, p.pattern, p.provenance, found) for p in doc.patterns]"
      doubtful: miscited(claims)
      # A pattern whose `means` names no label is measured against the one that it goes with most.
      measures: >-
        [{'item': c.item, 'support': len(c.holders), 'tally': tally, 'top_share': top.count / total,
          'named': named, 'label': named or top.label, 'precision': precision,
          'tier': tier(precision=precision).out.tier}
         for c in (claims if known_labels else [])
         for tally in [counts(label for n in c.holders for label in [labels[n]] if label is not None)] if tally
         for total in [sum(values(tally))]
         for top in [max([{'label': label, 'count': count} for label, count in items(tally)], by=['count'])]
         for named in [label_named(c.item.means, known_labels)]
         for precision in [(tally[named or top.label] or 0) / total]]
    rules:
      - &ungrounded
        id: ungrounded
        says: What you mark as observed is written in at least one record.
        each: c in claims
        when: c.provenance == 'observed'
        require: c.holders
        at: c.item.pattern
        message: "`${c.term}` is marked as observed, and is in no record"
        data: {term: "${c.term}"}
        fix: [{set: c.item.provenance, to: inferred}, {set: c.item.note, to: "${downgrade_note(c.item)}"}]
      - &invented_citation
        id: invented_citation
        says: Each of the `example_records` is one of the records, copied whole or named by its id.
        each: c in doubtful for citation in c.item.example_records or []
        require: cited(corpus, citation)
        at: citation
        message: "`${citation}` is cited for `${c.term}`, and is not one of the records"
        data: {term: "${c.term}", citation: "${citation}"}
        fix: [{remove: citation}]
      - &citation_lacks_term
        id: citation_lacks_term
        says: A record that you cite for something observed holds it.
        each: c in doubtful for citation in c.item.example_records or []
        when: c.provenance == 'observed' and cited(corpus, citation)
        require: cited_holder(found, c.term, citation) is not None
        at: citation
        message: the record `${citation}` does not hold `${c.term}`
        data: {term: "${c.term}", citation: "${citation}"}
        fix: [{remove: citation}]
      - &uncited
        id: uncited
        says: For all that is observed, cite at least one record.
        each: c in claims
        when: c.provenance == 'observed' and c.holders
        require: c.backing
        at: c.item
        message: "`${c.term}` is in the records, but none that holds it is cited"
        data: {term: "${c.term}"}
        fix: [{set: c.item.example_records, to: "${unique([text_of(records[n]) for n in c.holders[:params.citations]])}"}]
      - &unmarked
        id: unmarked
        says: Say of each entry whether it is observed or inferred.
        each: c in claims
        when: c.provenance is None
        at: c.item
        severity: "${'info' if c.holders else 'warning'}"
        message: "`${c.term}` has no provenance, and reads as ${earned(None, c.holders)}"
        data: {term: "${c.term}", provenance: "${earned(None, c.holders)}"}
        fix: [{set: c.item.provenance, to: "${earned(None, c.holders)}"}]
      - id: unseen_ambiguous_pattern
        says: An ambiguous pattern is written in at least one record too.
        each: p in doc.ambiguous_patterns or []
        require: holders(found, p.pattern)
        at: p.pattern
        severity: warning
        message: the ambiguous pattern `${p.pattern}` is in no record
        data: {term: "${p.pattern}"}
      - id: unknown_label
        says: Where the records have labels, `means` names one of them.
        each: m in measures
        require: m.named
        at: m.item.means
        severity: warning
        message: "`${m.item.means}` names no label of the records, so the pattern is measured against `${m.label}`"
        data: {term: "${m.item.pattern}", label: "${m.label}"}
      - id: tier_overclaimed
        says: A pattern's tier is no higher than the labelled records bear out.
        each: m in measures
        require: terms.tier[claimed_tier(m.item)].rank <= terms.tier[m.tier].rank
        at: m.item.tier
        severity: warning
        message: >-
          `${m.item.pattern}` is called ${m.item.tier}, but ${percent(m.precision)} of its labelled records are
          `${m.label}`, which is ${m.tier}
        data: {term: "${m.item.pattern}", claimed: "${m.item.tier}", measured: "${m.tier}", precision: "${m.precision}"}
        fix: [{set: m.item.tier, to: "${m.tier}"}]
      - id: shared_pattern
        says: >-
          A pattern belongs under `ambiguous_patterns` unless ${percent(params.shared_below)} of its records have
          the same label.
        each: m in measures
        require: m.top_share >= params.shared_below
        at: m.item.pattern
        severity: warning
        message: "`${m.item.pattern}` is shared by ${join(keys(m.tally))}, so it belongs under `ambiguous_patterns`"
        data: {term: "${m.item.pattern}", labels: "${m.tally}"}
    summary:
      terms: &sightings "[sighting(c, first(c.backing or c.holders), records, found) for c in claims]"
      measured:
        when: known_labels
        value: >-
          [{'term': m.item.pattern, 'label': m.label, 'support': m.support, 'precision': m.precision, 'tier': m.tier}
           for m in measures]
    examples:
      - name: a nickname from the model's memory
        given: &roster
          records: [IBARRA SGT 101AB C2-9, LUND PFC 101AB, OKAFOR CPL 2ID C2-9]
        doc:
          patterns:
            - {pattern: Screaming Eagles, means: component=101st, tier: strong, provenance: observed}
          ambiguous_patterns: [{pattern: C2-9}, {pattern: Easy Company}]
        finds: [ungrounded, unseen_ambiguous_pattern]
        fixed:
          patterns:
            - pattern: Screaming Eagles
              means: component=101st
              tier: strong
              provenance: inferred
              note: Not found in the records.
          ambiguous_patterns: [{pattern: C2-9}, {pattern: Easy Company}]
      - name: a real pattern with bad citations
        given: *roster
        doc:
          patterns:
            - &101AB
              pattern: 101AB
              means: component=101st
              tier: strong
              provenance: observed
              example_records: [OKAFOR CPL 101AB, OKAFOR CPL 2ID C2-9]
        finds: [invented_citation, citation_lacks_term, uncited]
        summary:
          terms: [{term: 101AB, provenance: observed, support: 2, record: 0, id: null, span: [11, 16]}]
        fixed:
          patterns: [{<<: *101AB, example_records: [IBARRA SGT 101AB C2-9, LUND PFC 101AB]}]
      - name: measured against labels
        given: &labelled
          records:
            - {id: r1, label: 101st, text: IBARRA SGT 101AB C2-9}
            - {id: r2, label: 2nd, text: OKAFOR CPL 2ID C2-9}
        doc:
          patterns:
            - {pattern: C2-9, means: component=101st, tier: robust, provenance: observed, example_records: [r1]}
            - {pattern: 2ID, means: infantry, tier: weak}
        finds: [tier_overclaimed, shared_pattern, unmarked, unknown_label]
        summary:
          measured:
            - {term: C2-9, label: 101st, support: 2, precision: 0.5, tier: moderate}
            - {term: 2ID, label: 2nd, support: 1, precision: 1, tier: robust}

  vocabulary:
    about: Checks each term and its citations.
    schema: vocabulary
    inputs: {records: records}
    let:
      corpus: searchable(records)
      observed: doc.vocabulary.observed or []
      inferred: doc.vocabulary.inferred or []
      # The older shape: a list of bare terms for each strength.
      bare: >-
        [{'term': term, 'strength': 'strong'} for term in doc.vocabulary.strong or []]
        + [{'term': term, 'strength': 'moderate'} for term in doc.vocabulary.moderate or []]
        + [{'term': term, 'strength': 'weak'} for term in doc.vocabulary.weak or []]
      found: search(corpus, [t.term for t in observed + inferred + bare])
      claims: >-
        [claim_of(t, t.term, 'observed', found) for t in observed]
        + [claim_of(t, t.term, 'inferred', found) for t in inferred]
        + [{'item': t, 'term': t.term, 'provenance': None, 'holders': holders(found, t.term), 'backing': []} for t in bare]
      doubtful: miscited(claims)
      downgraded: >-
        [{key: value for key, value in items(t) + items({'note': downgrade_note(t)}) if key != 'example_records'}
         for t in observed if not holders(found, t.term)]
      # What the lists become, by the fix of `ungrounded` and by that of `unmarked`.
      with_downgraded: inferred + downgraded
      with_found: observed + [t for t in bare if holders(found, t.term)]
      with_unfound: inferred + [t for t in bare if not holders(found, t.term)]
    rules:
      - <<: *ungrounded
        at: c.item.term
        fix: [{remove: c.item}, {set: doc.vocabulary.inferred, to: "${with_downgraded}"}]
      - *invented_citation
      - *citation_lacks_term
      - *uncited
      - <<: *unmarked
        fix:
          - {set: doc.vocabulary.observed, to: "${with_found}"}
          - {set: doc.vocabulary.inferred, to: "${with_unfound}"}
          - {remove: doc.vocabulary.strong}
          - {remove: doc.vocabulary.moderate}
          - {remove: doc.vocabulary.weak}
    summary:
      terms: *sightings
    examples:
      - name: one term made up, and one badly cited
        given: *roster
        doc:
          vocabulary:
            observed:
              - {term: Bastogne, strength: moderate, example_records: [LUND PFC 101AB]}
              - {term: 2ID, strength: strong, example_records: [LUND PFC 2ID]}
        finds: [ungrounded, invented_citation, citation_lacks_term, uncited]
        fixed:
          vocabulary:
            observed: [{term: 2ID, strength: strong, example_records: [OKAFOR CPL 2ID C2-9]}]
            inferred: [{term: Bastogne, strength: moderate, note: Not found in the records.}]
      - name: the older shape
        given: *roster
        doc: {vocabulary: {strong: [2ID], weak: [Indianhead]}}
        finds: [unmarked, unmarked]
        fixed:
          vocabulary:
            observed: [{term: 2ID, strength: strong, example_records: [OKAFOR CPL 2ID C2-9]}]
            inferred: [{term: Indianhead, strength: weak}]

  differentiators:
    about: Refuses rules that turn on absence, and checks the terms of each signal if there are records.
    schema: differentiators
    inputs: {records: {schema: records, optional: true}}
    let:
      corpus: searchable(records or [])
      wording: phrasebook(params.cues, params.words)
      written: >-
        [{'item': s, 'text': s.if_contains, 'condition': sides(s.if_contains)[0], 'then': s.then, 'target': s.target}
         for s in (doc.positive_signals or []) + (doc.conflict_signals or []) + (doc.structural_rules or [])]
        + [older_signal(rule, 'increase_confidence') for rule in doc.rules or []]
        + [older_signal(rule, 'identifies') for rule in doc.hierarchy_rules or []]
      # A model may make up a field for what it was told not to write: `if_not_contains`, or `default`.
      field_cues: >-
        {name: cues(wording, replace(name, '_', ' '))
         for name in unique(keys(doc) + [name for s in written for name in keys(s.item or {})])}
      made_up: >-
        [{'text': name, 'absence': absence_in(field_cues[name] or [])} for name, value in items(doc) if value]
      # A condition that says more than which terms are there has none that could be looked for.
      read: >-
        [{'signal': s, 'absence': absence_in(said) if assigns else None,
          'terms': condition_terms(s.condition, params.lead_in)
                   if assigns and s.target and all(cue.means == 'nothing' for cue in said) else []}
         for s in written for assigns in [not is_undecided(s.target)]
         for said in [cues(wording, join(sides(s.text), ' -> '))
                      + [cue for name, value in items(s.item or {}) if value for cue in field_cues[name] or []]]]
      found: search(corpus, [term for r in read for group in r.terms for term in group])
      signals: >-
        [{'item': r.signal.item, 'text': r.signal.text, 'then': r.signal.then, 'target': r.signal.target,
          'absence': r.absence, 'terms': r.terms, 'unseen': unseen, 'is_found': len(r.terms) > 0 and not unseen}
         for r in read for unseen in [[term for group in r.terms for term in group if not holders(found, term)]]]
    rules:
      - id: absence_rule
        says: No condition turns on something being missing, or assigns a default.
        each: s in signals + made_up
        when: s.absence is not None
        message: >-
          `${s.absence.phrase}` makes this rule turn on ${'a default' if s.absence.means == 'default' else 'absence'};
          say what a record contains, or put a name in quotes
        data: {condition: "${s.text}", cue: "${s.absence.phrase}"}
      - id: ungrounded
        says: Every term of a signal that you mark as observed is written in at least one record.
        each: s in signals
        when: records and s.item is not None and s.item.provenance == 'observed' and s.absence is None
        require: s.is_found
        at: s.item.if_contains
        message: "`${first(s.unseen) or s.text}` is marked as observed, and is in no record"
        data: {term: "${first(s.unseen) or s.text}"}
        fix: [{set: s.item.provenance, to: inferred}, {set: s.item.note, to: "${downgrade_note(s.item)}"}]
      - id: unmarked
        says: Say of each signal whether it is observed or inferred.
        each: s in signals
        when: records and s.item is not None and s.item.provenance is None and s.absence is None
        severity: info
        message: "`${s.text}` has no provenance, and reads as ${earned(None, s.is_found)}"
        data: {term: "${s.text}", provenance: "${earned(None, s.is_found)}"}
        fix: [{set: s.item.provenance, to: "${earned(None, s.is_found)}"}]
      - id: unscored
        says: Write each condition as terms in quotes, joined by `or` or `and`.
        each: s in signals
        when: s.absence is None
        require: s.terms
        severity: info
        message: this is not a list of terms with a target, so it moves no score
        data: {condition: "${s.text}"}
      - id: forced_choice
        says: Under `ambiguous_when`, recommend `cannot_determine`.
        when: doc.ambiguous_when is not None
        require: appears('cannot determine', name_key(doc.ambiguous_when.recommendation))
        at: doc.ambiguous_when.recommendation
        severity: warning
        message: an ambiguous record gets `cannot_determine`, not `${doc.ambiguous_when.recommendation}`
    summary:
      signals: >-
        [{'condition': s.text, 'terms': s.terms, 'then': s.then, 'target': s.target,
          'strength': s.item and s.item.strength,
          'provenance': earned(claimed, s.is_found if records else claimed)}
         for s in signals for claimed in [s.item and s.item.provenance]]
      terms:
        when: records
        value: >-
          [sighting({'term': term, 'provenance': None, 'holders': among}, first(among), records, found)
           for term in unique([term for s in signals for group in s.terms for term in group])
           for among in [holders(found, term)]]
    examples:
      - name: a rule on absence, beside one on a value that is there
        doc:
          positive_signals:
            - {if_contains: infantry and no airborne terms, then: increase_confidence, target: 2nd}
          conflict_signals:
            - {if_contains: a regiment other than 327 or 506, then: decrease_confidence, target: 101st}
          ambiguous_when: {condition: No unit is named, recommendation: choose 2nd}
        finds: [absence_rule, unscored, forced_choice]
      - name: signals against records
        given: *roster
        doc:
          positive_signals:
            - {if_contains: 101AB or Bastogne, then: increase_confidence, target: 101st, provenance: observed}
            - {if_contains: 2ID, then: increase_confidence, target: 2nd}
          ambiguous_when: {condition: Only a company is named, recommendation: cannot_determine}
        finds: [ungrounded, unmarked]
      - name: the older shape
        given: *roster
        doc: {rules: ["Contains 'LUND' or '101AB' -> 101st"]}
        summary:
          signals:
            - condition: Contains 'LUND' or '101AB' -> 101st
              terms: [[LUND, 101AB]]
              then: increase_confidence
              target: 101st
              strength: null
              provenance: observed

  claims:
    about: Checks the quote and the source of each claim about any documents.
    schema: claims
    inputs: {records: documents}
    let:
      documents: "[records] if is_string(records) else records"
      corpus: searchable(documents)
      found: search(corpus, [c.quote or '' for c in doc.claims])
      # `record` is the claim's own source if that holds the quote, or else the first that does.
      claims: >-
        [{'item': c, 'quote': quote, 'record': first(holders(found, quote)) if held is None else held,
          'is_miscited': c.source not in [None, ''] and held is None}
         for c in doc.claims for quote in [c.quote or '']
         for held in [None if c.source is None else cited_holder(found, quote, c.source)]]
    rules:
      - id: ungrounded
        says: An observed claim has a `quote` that is copied from one document, word for word and without gaps.
        each: c in claims
        when: c.record is None and c.item.provenance == 'observed'
        at: c.item.quote
        message: >-
          ${'no document says `' + c.quote + '`' if strip(c.quote) else 'this claim is marked as observed, and has no quote'}
        data: {quote: "${c.quote}"}
        fix: [{set: c.item.provenance, to: inferred}, {set: c.item.note, to: "${downgrade_note(c.item)}"}]
      # This comes first, so that a wrong source is put right where that can be done, and only otherwise removed.
      - id: uncited
        says: The `source` of an observed claim is the document that its quote is from.
        each: c in claims
        when: c.is_miscited and c.item.provenance == 'observed' and c.record is not None and right is not None
        let: {right: "None if c.record is None else id_of(documents[c.record])"}
        at: c.item.source
        message: the quote is from `${right}`
        data: {quote: "${c.quote}", source: "${right}"}
        fix: [{set: c.item.source, to: "${right}"}]
      - id: invented_citation
        says: A `source` is the id of one of the documents. Leave it out if they have none.
        each: c in claims
        when: c.is_miscited and c.item.source is not None
        require: cited(corpus, c.item.source)
        at: c.item.source
        message: no document has the id `${c.item.source}`
        data: {quote: "${c.quote}", citation: "${c.item.source}"}
        fix: [{remove: c.item.source}]
      - id: citation_lacks_term
        says: Name no `source` that does not hold the quote.
        each: c in claims
        when: c.is_miscited and c.item.provenance == 'observed' and c.item.source is not None and cited(corpus, c.item.source)
        at: c.item.source
        message: the quote is not in `${c.item.source}`
        data: {quote: "${c.quote}", citation: "${c.item.source}"}
        fix: [{remove: c.item.source}]
    summary:
      quotes: >-
        [{'claim': n, 'record': c.record, 'id': id_of(documents[c.record]), 'span': span(found, c.quote, c.record),
          'quote': c.quote}
         for n, c in enumerate(claims) if c.record is not None]
    examples:
      - name: one real quote, and one made up
        given:
          records: &notice "The pool closes at six\non Sundays."
        doc:
          claims:
            - &real {claim: It closes early on Sundays., provenance: observed, quote: closes at six on Sundays}
            - &made_up {claim: It is free., provenance: observed, quote: Entry is free}
        finds: [ungrounded]
        summary:
          quotes: [{claim: 0, record: 0, id: null, span: [9, 33], quote: closes at six on Sundays}]
        fixed:
          claims: [*real, {<<: *made_up, provenance: inferred, note: Not found in the records.}]
      - name: wrong sources
        given:
          records: &notices [{id: gym, text: The gym never closes.}, {id: pool, text: *notice}]
        doc:
          claims: [{<<: *real, source: gym}, {<<: *made_up, provenance: inferred, source: prices}]
        finds: [uncited, citation_lacks_term, invented_citation]
        fixed:
          claims: [{<<: *real, source: pool}, {<<: *made_up, provenance: inferred}]

prompts:
  patterns:
    about: Asks for the text patterns that mark a target's records.
    inputs: &about_a_target
      records: records
      target: {schema: {type: string}, optional: true}
    reply: patterns
    system: grounding/patterns.system.j2
    user: grounding/records.user.j2
    examples:
      - {name: labelled, given: {<<: *labelled, target: 101st}}
  vocabulary:
    about: Asks for the words that mark a target's records.
    inputs: *about_a_target
    reply: vocabulary
    system: grounding/vocabulary.system.j2
    user: grounding/records.user.j2
    examples:
      - {name: roster, given: *roster}
  differentiators:
    about: Asks for the signals that tell a target from a rival.
    inputs:
      <<: *about_a_target
      rival: {schema: {type: string}, optional: true}
    reply: differentiators
    system: grounding/differentiators.system.j2
    user: grounding/differentiators.user.j2
    examples:
      - {name: two divisions, given: {<<: *labelled, target: 101st, rival: 2nd}}
  claims:
    about: Asks what some documents say, with a quote for each claim.
    inputs:
      records: documents
      question: {schema: {type: string}, optional: true}
    reply: claims
    system: grounding/claims.system.j2
    user: grounding/claims.user.j2
    examples:
      - {name: one document, given: {records: *notice}}
      - {name: a question, given: {records: *notices, question: "What is open on Sunday night?"}}
