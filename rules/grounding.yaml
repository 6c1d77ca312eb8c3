# yaml-language-server: $schema=../schemas/pack.schema.json
format: 1
pack: grounding
version: 1.0.0
about: Catches what a model made up, by checking every term, quote and citation against the records.

terms:
  # The prompt `claims` leaves out those that are `signals_only`.
  principle:
    absence_is_not_evidence:
      title: Absence is not evidence
      signals_only: true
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
      signals_only: true
      says: >-
        Some records cannot be placed on what they say. For those, "cannot determine" is the right answer,
        and a guess is a wrong one.
      enforced_by: [patterns.shared_pattern, differentiators.forced_choice]
    positive_signals_only:
      title: Positive signals only
      signals_only: true
      says: >-
        Write each rule on what a record contains, whether that speaks for a reading or against it. Write none
        on what it does not contain, and none that assigns a default.
      enforced_by: [differentiators.absence_rule]
  # Rules that the prompts show as examples. `absence_rule` passes the valid ones, and refuses the others.
  valid_rule:
    presence: Contains 'QZA' -> speaks for Site A
    conflicting_presence: Contains 'QZB', which is the code of Site B -> speaks against Site A
  invalid_rule:
    absence: Does not contain 'QZA' -> speaks for Site B
    default: Otherwise -> Site B
  provenance:
    observed: The records have the very words that you report or quote.
    inferred: What you report comes from your own knowledge or reasoning.
  tier:
    robust: {says: Nearly always right., rank: 4}
    strong: {says: Usually right., rank: 3}
    moderate: {says: Right at least as often as not., rank: 2}
    tentative: {says: A hint., rank: 1}
  strength:
    strong: The term points to one target, and hardly to any other.
    moderate: The term favours one target, but goes with others too.
    weak: The term is too little to go on by itself.
  effect:
    increase_confidence: A record that meets the condition is more likely to belong to the signal's `target`.
    decrease_confidence: A record that meets the condition is less likely to belong to the signal's `target`.
    identifies: A record that meets the condition can belong only to the signal's `target`.
  outcome:
    assigned: The record belongs to the target with the best score.
    cannot_determine: The record does not say.

params:
  # What matching must know of a language: negations, prefixes, how long a clause is, and the words of references and pages.
  matching: {file: lexicons/matching.yaml}
  # The most words that an ellipsis in a quote may stand for: about a paragraph.
  longest_gap: 100
  # A quote that is not found is shown beside the nearest passage, if that has this share of its words.
  near_share: 0.5
  # A quote of these words alone shows nothing.
  slight_words: [a, an, the, this, that, these, those, it, its, he, she, they, we, you, i, there, is, are, was, were, be,
                 been, has, have, had, do, does, and, or, but, if, so, of, to, in, 'on', at, by, for, from, with, as, s]

  # In prose, a quotation of so few words is as often a name or irony, so a fault in it is only a warning.
  longest_scare_quote: 2
  # The words by which prose is read: abbreviations, what a mark may have, as in `[Source 1, p. 4]`, and the like.
  prose: {file: lexicons/prose.yaml}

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

  # The wording that makes a condition turn on absence or assign a default.
  cues: {file: lexicons/absence.en.yaml}
  words: {file: lexicons/absence_words.en.yaml}
  # The words before a term that are no part of it.
  lead_in: '(?i)((if|when) )?((the )?(record|text) )?(contains?|includes|mentions) ((any|one) of |the (word|term) )?|(any of|either|both|.*e\.g\.) '
  # The words for `->` in a rule that is a sentence: `'GIR' belongs to the 82nd`.
  assigns: [' belongs? to', ' indicates?', ' identif(?:y|ies)', ' is unique to', ' points? to', ',(?: then)? it is']
  # How a condition lists its terms. A comma, a semicolon and a bar part alternatives too.
  term_lists:
    all_of: [and, '&&']
    any_of: [or]
    # A number after a numbered term shares its words: `Regiment 1 or 3rd` has the term `Regiment 3rd`.
    ordinal_endings: [st, nd, rd, th, d]
    # The last of a few words that say what a quotation is, as in `the unit type 'GIR'`.
    labels:
      [word, term, phrase, string, keyword, acronym, abbreviation, name, nickname, motto, code, number, type, designator,
       identifier, term like, terms like, such as]

# Each check gives its rules first. The lists that they go through are its `views`, further down.
checks:
  patterns:
    about: Checks each pattern and its citations, and measures its tier if the records have labels.
    schema: patterns
    inputs: {records: records}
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
        says: Each of the `ambiguous_patterns` is written in at least one record.
        each: p in doc.ambiguous_patterns or []
        require: holders(found, p.pattern)
        at: p.pattern
        severity: warning
        message: the ambiguous pattern `${p.pattern}` is in no record
        data: {term: "${p.pattern}"}
      - id: unknown_label
        says: Where the records have labels, a pattern's `means` names one of those labels.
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
          A pattern belongs under `ambiguous_patterns` unless at least ${percent(params.shared_below)} of the labelled
          records that hold it have the same label.
        each: m in measures
        require: m.top_share >= params.shared_below
        at: m.item.pattern
        severity: warning
        message: "`${m.item.pattern}` is shared by ${join(keys(m.tally))}, so it belongs under `ambiguous_patterns`"
        data: {term: "${m.item.pattern}", labels: "${m.tally}"}
    summary:
      terms: sightings
      measured: {when: known_labels, value: measured_terms}
    views:
      # Each pattern, with the positions of the records that hold it.
      claims:
        each: p in doc.patterns
        fields:
          item: p
          term: p.pattern
          provenance: p.provenance
          holders: holders(found, term)
          # For each citation, the record that it names if that holds the term. `backing` has those that do.
          citations: &citations "[cited_holder(found, term, citation) for citation in item.example_records or []]"
          backing: &backing "[n for n in citations if n is not None]"
      # How well each pattern predicts a label.
      measures:
        each: c in claims if known_labels
        when: tally
        fields:
          item: c.item
          support: len(c.holders)
          tally: counts(label for label in [labels[n] for n in c.holders] if label is not None)
          total: sum(values(tally))
          top_count: max(values(tally))
          top_share: top_count / total
          named: label_named(item.means, known_labels)
          # A pattern whose `means` names no label is measured against the one that it goes with most.
          label: named or [name for name, count in items(tally) if count == top_count][0]
          precision: (tally[label] or 0) / total
          tier: tier(precision=precision).out.tier
      sightings: &sightings
        each: c in claims
        fields:
          term: c.term
          provenance: earned(c.provenance, c.holders)
          support: len(c.holders)
          record: first(c.backing or c.holders)
          id: None if record is None else id_of(records[record])
          span: None if record is None else span(found, term, record)
      measured_terms:
        each: m in measures
        fields: {term: m.item.pattern, label: m.label, support: m.support, precision: m.precision, tier: m.tier}
    let:
      corpus: searchable(records, params.matching)
      labels: "[label_of(record) for record in records]"
      known_labels: "{name_key(label): label for label in unique(labels) if label is not None}"
      found: search(corpus, [p.pattern for p in doc.patterns + (doc.ambiguous_patterns or [])])
      doubtful: miscited(claims)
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
      terms: sightings
    views:
      # The older shape, a list of bare terms for each strength, as entries of today's.
      bare:
        each: >-
          name, listed in items({'strong': doc.vocabulary.strong, 'moderate': doc.vocabulary.moderate,
                                 'weak': doc.vocabulary.weak})
          for text in listed or []
        fields: {term: text, strength: name}
      # An entry's provenance is the list that it is in.
      observed_claims:
        each: t in observed
        fields: &entry
          item: t
          term: t.term
          provenance: "'observed'"
          holders: holders(found, t.term)
          citations: *citations
          backing: *backing
      inferred_claims:
        each: t in inferred
        fields: {<<: *entry, provenance: "'inferred'"}
      bare_claims:
        each: t in bare
        fields: {<<: *entry, provenance: None, citations: "[]", backing: "[]"}
      sightings: *sightings
    let:
      corpus: searchable(records, params.matching)
      observed: doc.vocabulary.observed or []
      inferred: doc.vocabulary.inferred or []
      found: search(corpus, [t.term for t in observed + inferred + bare])
      claims: observed_claims + inferred_claims + bare_claims
      doubtful: miscited(claims)
      downgraded: "[as_inferred_entry(t) for t in observed if not holders(found, t.term)]"
      # What the lists become, by the fix of `ungrounded` and by that of `unmarked`.
      with_downgraded: inferred + downgraded
      with_found: observed + [t for t in bare if holders(found, t.term)]
      with_unfound: inferred + [t for t in bare if not holders(found, t.term)]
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
      signals: earned_signals
      terms: {when: records, value: sightings}
    views:
      listed_signals:
        each: s in (doc.positive_signals or []) + (doc.conflict_signals or []) + (doc.structural_rules or [])
        fields:
          item: s
          text: s.if_contains
          condition: sides(text)[0]
          then: s.then
          target: s.target
      # The older shape, a string `condition -> target`, with the same fields. It has no `item` to mark or to fix.
      older_signals:
        each: >-
          effect, listed in items({'increase_confidence': doc.rules, 'identifies': doc.hierarchy_rules})
          for rule in listed or []
        fields:
          item: None
          text: rule
          # It may have one pair of quotes round `A or B`.
          condition: >-
            find(rule, "^Contains '([^'\\[]+ or [^']+)' ->") or sides_of_sentence(rule)[0]
          then: effect
          target: strip(sides_of_sentence(rule)[-1]) if len(sides_of_sentence(rule)) == 2 else ''
      # What the wording of each signal says. One that assigns nothing may turn on absence.
      read:
        each: s in written
        fields:
          signal: s
          assigns: not is_undecided(s.target)
          in_fields: "[cue for name, value in items(s.item or {}) if value for cue in field_cues[name] or []]"
          said: cues(wording, join(sides(s.text), ' -> ')) + in_fields
          absence: absence_in(said) if assigns else None
          # A condition that says more than which terms are there has none that could be looked for.
          is_term_list: assigns and s.target and all(cue.means == 'nothing' for cue in said)
          terms: condition_terms(s.condition, params.lead_in, params.term_lists) if is_term_list else []
      # What the records show of each.
      signals:
        each: r in read
        fields:
          item: r.signal.item
          text: r.signal.text
          then: r.signal.then
          target: r.signal.target
          absence: r.absence
          terms: r.terms
          unseen: "[term for group in r.terms for term in group if not holders(found, term)]"
          is_found: len(r.terms) > 0 and not unseen
      # A model may make up a field for what it was told not to write: `if_not_contains`, or `default`.
      made_up:
        each: name, value in items(doc) if value
        fields:
          text: name
          absence: absence_in(field_cues[name] or [])
      earned_signals:
        each: s in signals
        fields:
          condition: s.text
          terms: s.terms
          then: s.then
          target: s.target
          strength: maybe(s.item.strength)
          # Without records, a signal is taken at its word.
          provenance: earned(maybe(s.item.provenance), s.is_found if records else maybe(s.item.provenance))
      # Each term of the signals, as a claim that cites nothing.
      term_claims:
        each: text in unique([term for s in signals for group in s.terms for term in group]) if records
        fields: {term: text, provenance: None, holders: "holders(found, text)", backing: "[]"}
      sightings: {<<: *sightings, each: c in term_claims if records}
    let:
      corpus: searchable(records or [], params.matching)
      wording: phrasebook(params.cues, params.words)
      written: listed_signals + older_signals
      field_names: unique(keys(doc) + [name for s in written for name in keys(s.item or {})])
      field_cues: "{name: cues(wording, replace(name, '_', ' ')) for name in field_names}"
      found: search(corpus, [term for r in read for group in r.terms for term in group])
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
    rules:
      - id: ungrounded
        says: An observed claim has a `quote` that is copied from one document, word for word and without gaps.
        each: c in claims
        when: c.record is None and c.item.provenance == 'observed'
        at: c.item.quote
        let: {near: "nearest(found, c.quote, params.near_share, c.item.source)"}
        message: >-
          ${not_found(c.quote, near) + whereabouts(documents, near) if strip(c.quote)
          else 'this claim is marked as observed, and has no quote'}
        data: {quote: "${c.quote}", nearest: "${with_page(documents, near)}"}
        fix:
          - {set: c.item.provenance, to: inferred}
          - {set: c.item.note, to: "${downgrade_note(c.item)}"}
          - {remove: c.item.quote}
      - id: invented_quote
        says: An inferred claim needs no `quote`. If it has one, that is copied from a document too.
        each: c in claims
        when: c.record is None and c.item.provenance == 'inferred' and strip(c.quote)
        at: c.item.quote
        let: {near: "nearest(found, c.quote, params.near_share, c.item.source)"}
        message: ${not_found(c.quote, near)}${whereabouts(documents, near)}
        data: {quote: "${c.quote}", nearest: "${with_page(documents, near)}"}
        fix: [{remove: c.item.quote}]
      - id: retyped
        says: Keep the document's own letters, spaces and punctuation in a quote.
        each: c in claims
        when: c.passage is not None and c.passage.text != c.quote
        at: c.item.quote
        severity: info
        message: the document writes this as `${one_line(c.passage.text)}`${whereabouts(documents, c.passage)}
        data: {quote: "${c.quote}", text: "${c.passage.text}", record: "${c.passage.record}", span: "${c.passage.span}"}
        fix: [{set: c.item.quote, to: "${c.passage.text}"}]
      - id: thin_quote
        says: Quote enough to show what you claim.
        each: c in claims
        when: c.record is not None and c.item.provenance == 'observed'
        require: has_word(c.quote, params.slight_words)
        at: c.item.quote
        severity: warning
        message: "`${c.quote}` is too slight to show anything"
        data: {quote: "${c.quote}"}
      - id: cut_negation
        says: Do not start or end a quote just short of a word such as "not".
        each: c in quoted_claims
        let: {negation: "cut_negation(found, c.quote, c.passage.record, c.item.claim)"}
        when: negation is not None
        at: c.item.quote
        severity: warning
        message: the quote${whereabouts(documents, c.passage)} leaves out the `${negation}` that stands beside it
        data: {quote: "${c.item.quote}", negation: "${negation}"}
      - id: unsupported_figure
        says: The quote of an observed claim gives each number and date that the claim states.
        each: c in quoted_claims for figure in missing_figures(c.item.claim, [c.passage.text])
        at: c.item.claim[figure.start:figure.end]
        severity: warning
        message: the quote${whereabouts(documents, c.passage)} does not give `${figure.text}`
        data: {figure: "${figure.text}", quote: "${c.item.quote}"}
      # This comes first, so that a wrong source is put right where that can be done, and only otherwise removed.
      - id: uncited
        says: The `source` of an observed claim is the document that its quote is from.
        each: c in claims
        when: c.is_miscited and c.item.provenance == 'observed' and right is not None
        let: {right: c.record_id}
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
      quotes: "[with_page(documents, q) for q in found_quotes]"
    views:
      claims:
        each: c, located in zip(doc.claims, passages(found, quotes, [c.source for c in doc.claims]))
        fields:
          item: c
          quote: c.quote or ''
          # The claim's own source, if that holds the quote.
          held: None if c.source is None else cited_holder(found, quote, c.source)
          is_miscited: c.source not in [None, ''] and held is None
          # Where the quote is: in that source, or else in any document.
          passage: located
          record: maybe(passage.record)
          record_id: None if record is None else id_of(documents[record])
      quoted_claims:
        each: c in claims
        when: c.passage is not None and c.item.provenance == 'observed'
        fields: {item: c.item, quote: c.quote, passage: c.passage}
      found_quotes:
        each: n, c in enumerate(claims)
        when: c.passage is not None
        fields:
          claim: n
          record: c.passage.record
          id: c.record_id
          span: c.passage.span
          quote: c.quote
    let:
      documents: "[records] if is_string(records) else records"
      corpus: searchable(documents, params.matching)
      quotes: "[c.quote or '' for c in doc.claims]"
      found: search_quotes(corpus, quotes, params.longest_gap)
    examples:
      - name: one real quote, and one made up
        given:
          records: &notice "The pool closes at six\non Sundays."
        doc:
          claims:
            - &real {claim: It closes early on Sundays., provenance: observed, quote: closes at six}
            - &made_up {claim: It is free., provenance: observed, quote: Entry is free}
        finds: [ungrounded]
        summary:
          quotes: [{claim: 0, record: 0, id: null, span: [9, 22], quote: closes at six}]
        fixed:
          claims: [*real, {claim: It is free., provenance: inferred, note: Not found in the records.}]
      - name: a quote in another form, a near miss, and a thin one
        given: {records: *notice}
        doc:
          claims:
            - {<<: *real, quote: Closes at six on Sundays}
            - {<<: *real, provenance: inferred, quote: The pool closes at five}
            - {<<: *real, quote: at}
        finds: [retyped, invented_quote, thin_quote]
        fixed:
          claims:
            - {<<: *real, quote: "closes at six\non Sundays"}
            - {claim: It closes early on Sundays., provenance: inferred}
            - {<<: *real, quote: at}
      - name: a figure that the quote does not give
        given: {records: "Welcome.\fThe pool closes at six."}
        doc:
          claims: [{<<: *real, claim: It closes at 6.}, {<<: *real, claim: It closes at 7.}]
        finds: [unsupported_figure]
        summary:
          quotes:
            - &on_page_two {claim: 0, record: 0, id: null, span: [18, 31], quote: closes at six, page: 2}
            - {<<: *on_page_two, claim: 1}
      - name: a quote that starts after a negation
        given: {records: Dogs are not allowed in the pool.}
        doc:
          claims:
            - {claim: Dogs may swim., provenance: observed, quote: allowed in the pool}
            - {claim: Dogs may not swim., provenance: observed, quote: allowed in the pool}
        finds: [cut_negation]
      - name: wrong sources
        given:
          records: &notices [{id: gym, text: The gym never closes.}, {id: pool, text: *notice}]
        doc:
          claims: [{<<: *real, source: gym}, {claim: It is free., provenance: inferred, source: prices}]
        finds: [uncited, citation_lacks_term, invented_citation]
        fixed:
          claims: [{<<: *real, source: pool}, {claim: It is free., provenance: inferred}]

  answer:
    about: Checks the citations, quotations and figures of prose that cites records with marks such as `[1]`.
    schema: answer
    inputs: {records: documents}
    rules:
      - id: empty
        says: Never leave the answer empty.
        require: matches(doc, '\\S')
        message: the answer is empty
      - id: unknown_citation
        says: Cite only the documents that you were given.
        each: s in statements for mark in s.marks
        require: mark.name in named
        at: doc[mark.start:mark.end]
        message: "`[${mark.name}]` names no document"
        data: {citation: "${mark.name}", span: "${[mark.start, mark.end]}"}
      - id: ungrounded
        says: What you put in quotation marks is copied from a document, word for word.
        each: q in quotes
        when: not q.holders
        at: doc[q.start:q.end]
        severity: "${'warning' if q.may_be_own_words else 'error'}"
        let: {near: "nearest(found, q.text, params.near_share)"}
        message: ${not_found(q.text, near)}${whereabouts(documents, near)}
        data: {quote: "${q.text}", span: "${[q.start, q.end]}", nearest: "${with_page(documents, near)}"}
      - id: citation_lacks_term
        says: A sentence with a quotation cites the document that the quotation is from.
        each: q in quotes
        when: q.holders and q.cited and not any(n in q.holders for n in q.cited)
        let: {source: "marks[(q.cited_holders or q.holders)[0]]"}
        at: doc[q.start:q.end]
        severity: "${'warning' if q.may_be_own_words or q.cited_holders else 'error'}"
        message: >-
          `${q.text}` is in `[${source}]`, which this sentence
          ${'cites for something else' if q.cited_holders else 'does not cite'}
        data: {quote: "${q.text}", span: "${[q.start, q.end]}", source: "${source}"}
      - id: cut_negation
        says: Do not start or end a quotation just short of a word such as "not".
        each: q in quotes if q.holders
        let: {record: "(q.cited_holders or q.holders)[0]", negation: "cut_negation(found, q.text, record, q.sentence)"}
        when: negation is not None
        at: doc[q.start:q.end]
        severity: warning
        message: the quotation leaves out the `${negation}` that stands beside it in `[${marks[record]}]`
        data: {quote: "${q.text}", span: "${[q.start, q.end]}", negation: "${negation}"}
      - id: unsupported_figure
        says: Each number and date in a sentence is given by a document that the sentence cites.
        each: >-
          c in clauses if not c.sentence.is_reference
          for figure in missing_figures(c.words, [texts[n] for n in c.cited] or texts)
        let: {start: c.start + figure.start, end: c.start + figure.end}
        # One inside a quotation stands or falls with that.
        when: not any(q.start <= start and start < q.end for q in c.sentence.quotes)
        at: doc[start:end]
        severity: warning
        message: >-
          no document${'' if not c.cited else ' that this sentence cites' if c.cited == c.sentence.cited
          else ' that this part of the sentence cites'} gives `${figure.text}`
        data: {figure: "${figure.text}", span: "${[start, end]}", cited: "${[{'record': n} for n in c.cited]}"}
      - id: uncited
        says: Each sentence that states something ends with the mark of a document that supports it.
        each: s in statements
        when: s.needs_citation
        require: s.is_cited
        at: doc[s.start:s.end]
        severity: warning
        message: this sentence cites no document
        data: {sentence: "${doc[s.start:s.end]}", span: "${[s.start, s.end]}"}
    summary:
      quotes: "[with_page(documents, q) for q in found_quotes]"
    views:
      statements:
        each: s in sentences(doc, keys(named), params.prose)
        fields:
          start: s.start
          end: s.end
          words: s.words
          clauses: s.clauses
          quotes: s.quotes
          is_reference: s.is_reference
          # A link to what a record itself names is no citation, and no invention.
          mentions: >-
            [mark.name for mark in s.marks
             if mark.may_be_mention and mark.name not in named and any(mark.name in text for text in texts)]
          marks: "[mark for mark in s.marks if not (mark.may_be_mention and mark.name in mentions)]"
          is_cited: any(name not in mentions for name in s.cites)
          # The positions of the records that it cites.
          cited: unique([n for name in s.cites for n in named[name] or []])
          # A heading, a question, the line that leads into a list and a list of sources state nothing.
          needs_citation: >-
            not s.is_heading and not is_reference and matches(s.words, '\\pL') and not matches(s.words, '[?？:：][\\s*_"”)]*$')
      # In `Leave is 25 days [1], and meals are free [2]`, each mark speaks for its own part.
      clauses:
        each: s in statements for c in s.clauses
        fields:
          sentence: s
          start: c.start
          words: c.words
          quotes: c.quotes
          cited: unique([n for name in c.cites for n in named[name] or []]) or s.cited
      quotes:
        each: c in clauses for q in c.quotes
        # A record's own name, and what a sentence with no mark says is not in the records, are no quotations.
        when: has_word(q.text, []) and not is_name and not (q.is_disclaimed and not c.sentence.is_cited)
        fields:
          is_name: q.text in named and matches(q.text, '\\pL')
          text: q.text
          start: q.start
          end: q.end
          sentence: c.sentence.words
          cited: c.cited
          holders: holders(found, q.text)
          cited_holders: "[n for n in unique(c.cited + c.sentence.cited) if n in holders]"
          may_be_own_words: >-
            q.is_disclaimed or len(find_all(q.text, '\\p{Han}|\\p{Hiragana}|[^\\s\\p{Han}]+')) <= params.longest_scare_quote
      found_quotes:
        each: q in quotes
        when: q.holders
        fields:
          record: (q.cited_holders or q.holders)[0]
          id: id_of(documents[record])
          span: span(found, q.text, record) or []
          quote: q.text
    let:
      documents: "[records] if is_string(records) else records"
      texts: "[text_of(d) for d in documents]"
      # A record's mark is its id, or else its position from 1. Where no mark is a number, positions serve as well.
      positions: "[str(n + 1) for n, d in enumerate(documents)]"
      marks: "[position if id_of(d) in [None, ''] else str(id_of(d)) for position, d in zip(positions, documents)]"
      namings: "[marks] if any(matches(mark, '^[0-9]+$') for mark in marks) else [marks, positions]"
      names: "[{'name': name, 'record': n} for naming in namings for n, name in enumerate(naming)]"
      named: "{same[0].name: [each.record for each in same] for same in group(names, by=['name'])}"
      corpus: searchable(documents, params.matching)
      found: search_quotes(corpus, [q.text for s in statements for q in s.quotes], params.longest_gap)
    examples:
      - name: a sound answer
        given: {records: *notices}
        doc: The pool "closes at six" [2], so go before 6 [pool]. The gym is always open. [1]
        finds: []
      - name: one fault of each kind
        given: {records: *notices}
        doc: |
          Entry is free [3]. The gym "shuts at ten sharp" [gym].
          It "closes at six" [gym], or at 7 [gym]. Bring a towel.
        finds: [unknown_citation, ungrounded, citation_lacks_term, unsupported_figure, uncited]
      - name: a quotation that starts after a negation
        given: {records: *notices}
        doc: The gym "closes" [gym]. It does not say when it "closes" [gym].
        finds: [cut_negation]
      - name: two marks that have changed places
        given: {records: *notices}
        doc: The gym "never closes" [pool], and the pool shuts at 6 [gym].
        finds: [citation_lacks_term, unsupported_figure]
      - name: no answer
        given: {records: *notices}
        doc: ' '
        finds: [empty]

  resolver_signals:
    about: Lists the signals that the patterns and the vocabulary of a resolver give to `classify`.
    schema: resolver
    rules:
      - id: unscored
        says: A pattern moves a score only if it means a component, as `component=NAME` does.
        each: s in pattern_signals + entry_signals
        require: s.target
        severity: info
        message: "`${s.condition}` names no component, so it moves no score"
    summary:
      signals: pattern_signals + entry_signals + vocabulary_signals
      components: components
      # `classify` reads these as it does the conflict signals of a reply.
      exclusions: exclusions
    views:
      pattern_signals:
        each: p in (doc.patterns if is_list(doc.patterns) else [])
        fields:
          condition: p.pattern
          terms: "[[p.pattern]]"
          then: "'increase_confidence'"
          # `regiment=506` says something of a record, but not what it belongs to.
          target: name_in(p.means) if field_in(p.means) in ['', 'component'] or name_in(p.means) in components else ''
          strength: p.tier
          provenance: p.provenance or 'inferred'
      # In a section with a `status`, patterns go by their text, and `means` is prose that may name a component.
      entry_signals:
        each: text, p in items((doc.patterns.entries or {}) if is_object(doc.patterns) else {})
        fields:
          condition: text
          terms: "[split(text, ' | ')]"
          then: "'increase_confidence'"
          target: >-
            label_named(p.means, {name_key(name): name for name in components})
            or (name_in(p.means) if field_in(p.means) == 'component' else '')
          strength: p.tier
          provenance: p.provenance or 'inferred'
      # A list is named for its provenance. In the older shape it is named for its strength, and has bare terms.
      vocabulary_signals:
        each: name, listed in items(word_lists) for t in listed or []
        fields:
          condition: t if is_string(t) else t.term
          terms: "[[condition]]"
          then: "'increase_confidence'"
          target: own
          strength: name if is_string(t) else t.strength
          provenance: "'inferred' if is_string(t) else name"
      exclusions:
        each: >-
          section in [doc.exclusions, maybe(doc.exclusions.structural), maybe(doc.exclusions.value_based)]
          for rule in maybe(section.rules) or []
        when: own and if_contains
        fields:
          if_contains: rule.if_contains or rule['if']
          then: "'decrease_confidence'"
          target: own
          strength: "'strong'"
    let:
      own: maybe(doc.meta.component_id) or ''
      rivals: "[find(name, '^vs_(.+)') or name for name, reply in items(doc.differentiators) if not is_string(reply)]"
      components: "[name for name in [own] + rivals if name]"
      # An alias that was found in the records is strong, and one that is only known of is weak.
      word_lists: >-
        {'observed': maybe(doc.vocabulary.observed), 'inferred': maybe(doc.vocabulary.inferred),
         'strong': (maybe(doc.vocabulary.strong) or []) + (maybe(doc.vocabulary.discovered_aliases) or []),
         'moderate': maybe(doc.vocabulary.moderate),
         'weak': (maybe(doc.vocabulary.weak) or []) + (maybe(doc.vocabulary.known_aliases) or [])}
    examples:
      - name: a pattern for a component, one for a regiment, and an older vocabulary
        doc:
          meta: {component_id: 101st}
          patterns:
            - {pattern: 2ID, means: component=2nd, tier: strong, provenance: observed}
            - {pattern: E2-506, means: regiment=506, tier: robust}
          vocabulary: {weak: [ABN]}
          differentiators: {}
        finds: [unscored]
        summary:
          signals:
            - &2ID {condition: 2ID, terms: [[2ID]], then: increase_confidence, target: 2nd, strength: strong, provenance: observed}
            - {<<: *2ID, condition: E2-506, terms: [[E2-506]], target: '', strength: robust, provenance: inferred}
            - {<<: *2ID, condition: ABN, terms: [[ABN]], target: 101st, strength: weak, provenance: inferred}

decisions:
  tier:
    about: The tier that a pattern's measured precision earns.
    inputs: {precision: {type: number, minimum: 0, maximum: 1}}
    outputs: {tier: tier}
    rules:
      - id: robust
        says: More than ${percent(params.precision.robust)} ${of_its_records}
        when: precision > params.precision.robust
        then: {tier: robust}
      - id: strong
        says: At least ${percent(params.precision.strong)} ${of_its_records}
        when: precision >= params.precision.strong
        then: {tier: strong}
      - id: moderate
        says: At least ${percent(params.precision.moderate)} ${of_its_records}
        when: precision >= params.precision.moderate
        then: {tier: moderate}
    otherwise:
      id: tentative
      says: Fewer than ${percent(params.precision.moderate)} ${of_its_records}
      then: {tier: tentative}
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
      strength: {schema: {anyOf: [{$ref: tier}, {$ref: strength}]}, optional: true}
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

  key_of_name:
    about: What two names of a target are compared by, when records are classified and runs are reconciled.
    inputs: {name: {type: string}}
    outputs: {key: {type: string}}
    rules:
      - id: folded
        says: Letter case, underscores for spaces, and a field before an equals sign do not matter.
        then: {key: "${name_key(name)}"}
    examples:
      - {given: {name: component=North_Team}, then: {key: north team}}

prompts:
  patterns:
    about: Asks for the text patterns that mark a target's records.
    inputs: &about_a_target
      records: records
      target: {schema: {type: string}, optional: true}
    reply: patterns
    system: grounding/patterns.system.j2
    user: grounding/records.user.j2
    # A sample has only observed things that no real record holds, so a reply that copies it fails its check.
    sample:
      given: &two_sites
        target: Site A
        records: [{label: Site A, text: &at_a Ames QZA wing 7}, {label: Site B, text: Boyd QZB wing 7}]
      reply:
        patterns: [{pattern: QZA, means: component=Site A, tier: robust, provenance: observed, example_records: [*at_a]}]
        ambiguous_patterns: [{pattern: wing 7, note: Site A and Site B both have it.}]
    examples:
      - {name: labelled, given: {<<: *labelled, target: 101st}}
  vocabulary:
    about: Asks for the words that mark a target's records.
    inputs: *about_a_target
    reply: vocabulary
    system: grounding/vocabulary.system.j2
    user: grounding/records.user.j2
    sample:
      given: *two_sites
      reply: {vocabulary: {observed: [{term: QZA, strength: strong, example_records: [*at_a]}], inferred: []}}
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
    sample:
      given: {<<: *two_sites, rival: Site B}
      reply:
        positive_signals:
          - {if_contains: "'QZA'", then: increase_confidence, target: Site A, strength: strong, provenance: observed}
        conflict_signals:
          - {if_contains: "'QZB'", then: decrease_confidence, target: Site A, strength: strong, provenance: observed}
        structural_rules: []
        ambiguous_when:
          condition: A record has only what both have.
          example_patterns: [wing 7]
          recommendation: cannot_determine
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
    sample:
      given: &kiosk
        records: [{id: example, text: The QZA kiosk sells maps. It opens at dawn on market days.}]
        question: When does the QZA kiosk open?
      reply:
        claims:
          - claim: The QZA kiosk opens at dawn on market days.
            provenance: observed
            quote: It opens at dawn on market days
            source: example
    examples:
      - {name: one document, given: {records: *notice}}
      - {name: a question, given: {records: *notices, question: "What is open on Sunday night?"}}
  answer:
    about: Asks for an answer in prose, with a citation for each sentence.
    inputs:
      records: documents
      question: {schema: {type: string}, optional: true}
    reply: answer
    system: grounding/answer.system.j2
    user: grounding/answer.user.j2
    sample:
      given: *kiosk
      reply: The QZA kiosk "opens at dawn on market days" [example].
    examples:
      - {name: one document, given: {records: *notice}}
      - {name: a question, given: {records: *notices, question: "What is open on Sunday night?"}}

schemas:
  records: grounding/records.json
  documents: grounding/documents.json
  patterns: grounding/patterns.json
  vocabulary: grounding/vocabulary.json
  differentiators: grounding/differentiators.json
  claims: grounding/claims.json
  answer: grounding/answer.json
  resolver: grounding/resolver.json

define:
  text_of(record): record if is_string(record) else record.text
  id_of(record): None if is_string(record) else record.id
  label_of(record): None if is_string(record) or record.label in [None, ''] else str(record.label)

  # Provenance.
  earned(provenance, is_found): "'observed' if is_found and provenance != 'inferred' else 'inferred'"
  miscited(claims): "[c for c in claims if len(c.backing) < len(c.item.example_records or [])]"
  downgrade_note(item): "'Not found in the records.' + (' ' + item.note if item.note else '')"
  as_inferred_entry(t): >-
    {key: value for key, value in items(t) + items({'note': downgrade_note(t)}) if key != 'example_records'}

  # What is said of a quote. A long passage is cut short, and a message names the first few differences.
  one_line(text): clipped(join(split(text), ' '), 600)
  clipped(text, length): text if len(text) <= length else text[:length] + '…'
  code(text): "'`' + clipped(text, 80) + '`'"
  not_found(quote, near): >-
    'no document says `' + quote + '`' +
    ('' if near is None else '; the nearest passage is `' + one_line(near.text) + '`' + which_differs(near.differences))
  which_differs(differences): >-
    ', which ' + join(unique([difference(d) for d in differences])[:5], ' and ') if differences else ''
  difference(d): >-
    'has no ' + code(d.quote) if not d.source else
    'also has ' + code(d.source) if not d.quote else
    'has ' + code(d.source) + ' for ' + code(d.quote)
  whereabouts(documents, passage): >-
    '' if passage is None else file_and_page(id_of(documents[passage.record]), page_of(documents, passage))
  file_and_page(id, page): >-
    ('' if page is None else ' (page ' + str(page) + ')') if id is None else
    ' (`' + str(id) + '`' + ('' if page is None else ', page ' + str(page)) + ')'

  # Names. `component=north_team` and `North Team` name the same label.
  field_in(means): fold(join(split(means, '=')[:-1], '='))
  name_in(means): last(split(means, '=')) or ''
  name_key(name): fold(replace(name_in(name), '_', ' '))
  # The label of that name, or else the longest one that is a part of it.
  label_named(means, labels): >-
    labels[name_key(means)]
    or max([{'label': label, 'length': len(key)} for key, label in items(labels) if appears(key, name_key(means))],
           by=['length'], default={'label': None}).label

  # Tiers.
  percent(share): str(round(100 * share)) + '%'
  of_its_records: "'of the records that hold the pattern belong to what its `means` names.'"
  claimed_tier(p): "'tentative' if p.tier == 'weak' else p.tier"

  # Signals.
  sides(rule): split(replace(replace(rule, '→', '->'), '=>', '->'), '->')
  # With no arrow, a rule may be a sentence: quoted terms, one of `assigns`, a name, and perhaps what it is not.
  sides_of_sentence(rule): >-
    [find(rule, sentence('(.+)', '[^,.;]+')) or '', find(rule, sentence('.+', '([^,.;]+)')) or '']
    if len(sides(rule)) == 1 and matches(rule, sentence('.+[\'"’”)]', '[^,.;\'"]+')) else sides(rule)
  sentence(terms_part, name_part): >-
    '^' + terms_part + '(?:' + join(params.assigns, '|') + ') (?:the |an? )?' + name_part + '(?:, not [^,.;]+)?[.]?$'
  weight_of(strength): params.weights[strength or 'moderate']
  trust_in(provenance): params.trust[provenance]
  absence_in(said): first(cue for cue in said if cue.means in ['absence', 'default'])
  is_undecided(target): name_key(target) in ['cannot determine', 'ambiguous']
