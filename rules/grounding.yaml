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

schemas:
  records: grounding/records.json
  documents: grounding/documents.json
  patterns: grounding/patterns.json
  vocabulary: grounding/vocabulary.json
  differentiators: grounding/differentiators.json
  claims: grounding/claims.json

define:
  text_of(record): record if is_string(record) else record.text
  id_of(record): None if is_string(record) else record.id
  label_of(record): None if is_string(record) or record.label in [None, ''] else str(record.label)

  # Of the records that a citation names, those that hold the term.
  backing(citation, term, corpus, found): "[n for n in cited(corpus, citation) if span(found, term, n)]"
  # A pattern or a term, with the records that hold it and the citations that stand.
  claim_of(item, term, provenance, corpus, found): >-
    {
      'item': item,
      'term': term,
      'provenance': provenance,
      'holders': holders(found, term),
      'backing': [n for citation in item.example_records or [] for n in backing(citation, term, corpus, found)],
    }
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
    max([{'label': label, 'length': len(label)} for label in labels if appears(name_key(label), name_key(means))],
        by=['length'], default={'label': None}).label
  percent(share): str(round(100 * share)) + '%'
  claimed_tier(p): "'tentative' if p.tier == 'weak' else p.tier"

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

checks:
  patterns:
    about: Checks each pattern and its citations, and measures its tier if the records have labels.
    schema: patterns
    inputs: {records: records}
    let:
      corpus: searchable(records)
      labels: "[label_of(record) for record in records]"
      known_labels: keys(counts(label for label in labels if label is not None))
      found: search(corpus, [p.pattern for p in doc.patterns + (doc.ambiguous_patterns or [])])
      claims: "[claim_of(p, p.pattern, p.provenance, corpus, found) for p in doc.patterns]"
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
        each: c in claims for citation in c.item.example_records or []
        require: cited(corpus, citation)
        at: citation
        message: "`${citation}` is cited for `${c.term}`, and is not one of the records"
        data: {term: "${c.term}", citation: "${citation}"}
        fix: [{remove: citation}]
      - &citation_lacks_term
        id: citation_lacks_term
        says: A record that you cite for something observed holds it.
        each: c in claims for citation in c.item.example_records or []
        when: c.provenance == 'observed' and cited(corpus, citation)
        require: backing(citation, c.term, corpus, found)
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
        [claim_of(t, t.term, 'observed', corpus, found) for t in observed]
        + [claim_of(t, t.term, 'inferred', corpus, found) for t in inferred]
        + [{'item': t, 'term': t.term, 'provenance': None, 'holders': holders(found, t.term), 'backing': []} for t in bare]
      downgraded: >-
        [{key: value for key, value in items(t) + items({'note': downgrade_note(t)}) if key != 'example_records'}
         for t in observed if not holders(found, t.term)]
    rules:
      - <<: *ungrounded
        at: c.item.term
        fix: [{remove: c.item}, {set: doc.vocabulary.inferred, to: "${inferred + downgraded}"}]
      - *invented_citation
      - *citation_lacks_term
      - *uncited
      - <<: *unmarked
        fix:
          - {set: doc.vocabulary.observed, to: "${observed + [t for t in bare if holders(found, t.term)]}"}
          - {set: doc.vocabulary.inferred, to: "${inferred + [t for t in bare if not holders(found, t.term)]}"}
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
