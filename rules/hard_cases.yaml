# yaml-language-server: $schema=../schemas/pack.schema.json
format: 1
pack: hard_cases
version: 1.0.0
about: Finds who cannot be placed in a hierarchy from their records, and at which of three layers that fails.

terms:
  layer:
    collision_position:
      says: Two or more components have the partial path, so that path alone cannot name the component.
      number: 2
      example: Two divisions each have a Regiment 3, and the record says no more.
    complementarity:
      says: There are two or more records and all give the same partial path, so none adds to another.
      number: 2
      example: Three records say "3rd Regiment", and none has a battalion or a company.
    structural_ambiguity:
      says: A designator has no word that tells its level, and fits more than one level among the candidates.
      number: 3
      example: A bare "3rd" is a battalion in one division and a regiment in another.
  not_hard:
    transfer: Records that point to different components show a transfer, which is a change of state and does not make a case hard.
    record_quality: The low quality of a record does not make a case hard. A clean record can be hard, and a garbled one easy.
    missing_data: Missing data alone does not make a case hard. Records with no designator at all have nothing to be ambiguous.

params:
  # The word for whoever, or whatever, the records are about.
  subject: soldier

  # How clerks write a path, and which reading wins where there are several.
  notation: {file: lexicons/notation.en.yaml}
  path_reading: {file: lexicons/path_reading.en.yaml}

  # What gives away a flag that was raised for something which makes no case hard.
  transfer_words: {file: lexicons/transfer.en.yaml}
  quality_words: {file: lexicons/quality.en.yaml}
  # Such a word is not blamed after a denial and any fillers ("no sign of a transfer"), or in a name
  # ("Quality Assurance").
  denials: ['no', not, nor, '\w+n.t', without, rather than, despite, regardless of, ^high, 'are (of )?(high|good)']
  fillers: [a, an, any, the, of, to, due, by, for, sign, evidence, indication, matter, record, data, unit]
  name_endings: [assurance, control, department, dept, team, office, station, pricing]

  # How many records a resolver shows the model in one call.
  sample_size: 100

decisions:
  layer:
    about: Whether the pooled records of one subject are a hard case, and at which layer.
    inputs:
      records: count
      # How many different paths the records give.
      paths: count
      designators: count
      # The designators that fit more than one level.
      unplaced: count
      # The components that fit everything mentioned.
      candidates: count
    outputs:
      layer: {anyOf: [{$ref: layer}, {type: "null"}]}
    rules:
      - id: missing_data
        says: ${terms.not_hard.missing_data}
        when: designators == 0
        then: {layer: null}
      - id: transfer
        says: ${terms.not_hard.transfer}
        when: candidates == 0
        then: {layer: null}
      - id: resolved
        says: If one candidate is left, the ${params.subject} is placed.
        when: candidates == 1
        then: {layer: null}
      - id: structural_ambiguity
        says: ${terms.layer.structural_ambiguity.says}
        when: unplaced > 0
        then: {layer: structural_ambiguity}
      - id: complementarity
        says: ${terms.layer.complementarity.says}
        when: records >= 2 and paths == 1
        then: {layer: complementarity}
    otherwise:
      id: collision_position
      says: ${terms.layer.collision_position.says}
      then: {layer: collision_position}
    invariants:
      - id: hard_means_a_choice
        says: A case is hard exactly when something was mentioned and two or more candidates remain.
        always: (out.layer is not None) == (designators > 0 and candidates >= 2)
    examples:
      - {given: &shared {records: 1, paths: 1, designators: 1, unplaced: 0, candidates: 2}, rule: collision_position}
      - {given: {<<: *shared, records: 2, paths: 2}, rule: collision_position}
      - {given: {<<: *shared, records: 2}, rule: complementarity}
      - {given: {<<: *shared, records: 2, unplaced: 1}, rule: structural_ambiguity}
      - {given: {<<: *shared, candidates: 1, unplaced: 1}, rule: resolved}
      - {given: {<<: *shared, candidates: 0}, rule: transfer}
      - {given: {<<: *shared, designators: 0}, rule: missing_data}

  layer_named:
    about: The layer that a model meant by what it wrote.
    inputs: {written: {type: string}}
    outputs: {layer: {type: string}}
    let: {name: as_name(written)}
    rules:
      - id: known
        says: Letter case, and spaces for underscores, do not matter.
        when: name in keys(terms.layer)
        then: {layer: "${name}"}
    otherwise: {id: unknown, says: Anything else is counted apart., then: {layer: unknown}}
    examples:
      - {given: {written: Collision Position}, rule: known, then: {layer: collision_position}}
      - {given: {written: transfer}, rule: unknown}

  counted_layer:
    about: The one layer that a subject counts under, however often it was flagged.
    inputs: {layers: {type: array, items: {type: string}}}
    outputs: {layer: {type: string}}
    let: {layer: first(name for name in layers if name in keys(terms.layer))}
    rules:
      - id: first_known
        says: The first known layer that it was given counts.
        when: layer is not None
        then: {layer: "${layer}"}
    otherwise: {id: unknown, says: With none it is counted apart., then: {layer: unknown}}
    examples:
      - {given: {layers: [unknown, complementarity, collision_position]}, rule: first_known, then: {layer: complementarity}}
      - {given: {layers: [unknown]}, rule: unknown}

  run_agreement:
    about: How far a hard case or a pattern can be trusted, by which of two runs over the same batches found it.
    inputs: {forward: {type: boolean}, reversed: {type: boolean}}
    outputs: {agreement: {enum: [robust, order_dependent]}}
    rules:
      - id: both
        says: What both runs found is robust.
        when: forward and reversed
        then: {agreement: robust}
    otherwise: {id: one, says: What only one run found depends on the order of the records., then: {agreement: order_dependent}}
    examples:
      - {given: {forward: true, reversed: true}, rule: both}
      - {given: {forward: false, reversed: true}, rule: one}

  # The rest are how a resolver is made from a hierarchy and labelled records.
  sample_quota:
    about: How many of the records in one call are the target's own, and how many are its rivals'.
    inputs: {size: {schema: {type: integer, minimum: 1}, optional: true}}
    outputs: {own: count, others: count}
    let: {total: size or params.sample_size}
    rules:
      - id: halves
        says: Half of a sample is the target's records, and its rivals' fill the rest.
        then: {own: "${total // 2}", others: "${total - total // 2}"}
    examples:
      - {given: {size: 5}, then: {own: 2, others: 3}}

  record_owner:
    about: Whose a record is, and the component that they are known to belong to.
    inputs: {record: record}
    outputs: {subject: {type: string}, label: {type: [string, "null"]}}
    let: {id: id_of(record)}
    rules:
      - id: unlabelled
        says: An empty label names no component.
        when: record.label in [None, '']
        then: {subject: "${id}", label: null}
    otherwise:
      id: labelled
      says: Any other label is the id of a component, without the spaces around it.
      then: {subject: "${id}", label: "${strip(str(record.label))}"}
    examples:
      - {given: {record: {soldier_id: 7, label: ""}}, rule: unlabelled, then: {subject: "7", label: null}}
      - {given: {record: {subject_id: e1, label: " leeds"}}, rule: labelled, then: {subject: e1, label: leeds}}

  spellings:
    about: The phrases by which a resolver looks for a designator of a level, or for a term.
    inputs: {level: {type: [string, "null"]}, name: {type: string}}
    outputs: {phrases: {type: array, items: {type: string}}}
    rules:
      - id: term
        says: A term is looked for as it is.
        when: level is None
        then: {phrases: "${[name]}"}
      - id: long_number
        says: A number of three digits or more also stands alone. A shorter one could be anything.
        when: matches(name, '^[0-9]{3,}$')
        then: {phrases: "${beside(level, name, ordinal(name)) + [name]}"}
      - id: number
        says: A number follows its level, or comes before it as an ordinal.
        when: matches(name, '^[0-9]+$')
        then: {phrases: "${beside(level, name, ordinal(name))}"}
    otherwise:
      id: word
      says: Any other designator stands on either side of its level.
      then: {phrases: "${beside(level, name, name)}"}
    examples:
      - {given: {level: null, name: Rifles}, then: {phrases: [Rifles]}}
      - {given: {level: room, name: "112"}, then: {phrases: [room 112, 112th room, "112"]}}
      - {given: {level: bomb_group, name: "22"}, then: {phrases: [bomb group 22, 22nd bomb group]}}
      - {given: {level: company, name: E}, then: {phrases: [company E, E company]}}

  phrase_signal:
    about: What a resolver makes of a phrase that one of two rivals has.
    inputs: {rival_has_it: {type: boolean}, others_have_it: {type: boolean}}
    outputs: {then: {enum: [identifies, decrease_confidence, null]}, strength: {enum: [strong, moderate, null]}}
    rules:
      - id: unique
        says: A phrase that no other component has identifies its own.
        when: not rival_has_it and not others_have_it
        then: {then: identifies, strength: strong}
      - id: lacking
        says: One that only the rival lacks speaks against the rival.
        when: not rival_has_it
        then: {then: decrease_confidence, strength: strong}
    # Where a model gave no `ambiguous_when`, this sentence is its condition.
    otherwise: {id: shared, says: A record has only what both components have., then: {then: null, strength: null}}
    examples:
      - {given: {rival_has_it: false, others_have_it: false}, rule: unique}
      - {given: {rival_has_it: false, others_have_it: true}, rule: lacking}
      - {given: {rival_has_it: true, others_have_it: false}, rule: shared}

  phrase_provenance:
    about: What the records make of such a signal. One with no provenance is left out.
    inputs:
      then: {enum: [identifies, decrease_confidence]}
      # Whether the phrase is in any record, in one with the label of the signal's target, and in one with another.
      in_records: {type: boolean}
      in_target: {type: boolean}
      in_others: {type: boolean}
    outputs: {provenance: {enum: [observed, inferred, null]}}
    rules:
      - id: not_unique
        says: A phrase does not identify a component if the records of another have it.
        when: then == 'identifies' and in_others
        then: {provenance: null}
      - id: not_lacking
        says: A phrase does not speak against a component whose own records have it.
        when: then == 'decrease_confidence' and in_target
        then: {provenance: null}
      - id: seen
        says: A phrase that is in a record is observed.
        when: in_records
        then: {provenance: observed}
    otherwise: {id: unseen, says: A phrase that is only in the hierarchy is inferred., then: {provenance: inferred}}
    examples:
      - {given: &ours {then: identifies, in_records: true, in_target: true, in_others: false}, rule: seen}
      - {given: {<<: *ours, in_others: true}, rule: not_unique}
      - {given: {<<: *ours, then: decrease_confidence}, rule: not_lacking}
      - {given: {<<: *ours, in_records: false, in_target: false}, rule: unseen}

# Each check gives its rules first. The lists that they go through are its `views`, further down.
checks:
  assess:
    about: Computes the hard cases of some records from a hierarchy.
    schema: records
    inputs: {hierarchy: hierarchy}
    rules:
      - id: no_text
        says: A record has `text`, `path`, or a field that is named for a level.
        each: r in doc
        require: has_content(r, index)
        # If none has, the field is probably called something else.
        severity: ${'warning' if any(has_content(other, index) for other in doc) else 'error'}
        message: this record has no `text`, no `path` and no field that is named for a level
      - id: unknown_designator
        says: Every designator in a record is in the hierarchy.
        each: r in readings for designator in unknown_designators(r.reading)
        at: r
        severity: warning
        message: "${params.subject} ${r.id}: no component has `${designator}`"
        data: {soldier_id: "${r.id}", designator: "${designator}"}
      - id: conflicting_path
        says: Some component fits all the parts of one record's path.
        each: s in subjects if is_in_doubt(s.found) and s.layer is None for r in s.readings
        when: conflicts(r.reading, index)
        let: {alone: "locate(index, [r.reading])"}
        at: r
        severity: warning
        message: >-
          ${params.subject} ${s.id}: no component fits all of `${join([d.designator for d in alone.designators])}` in this
          record, so the case counts as not hard; a part of it may be clutter
        data: {soldier_id: "${s.id}"}
      - &hard
        id: structural_ambiguity
        says: ${terms.layer.structural_ambiguity.says}
        each: s in hard
        when: s.layer == 'structural_ambiguity'
        at: s.first
        severity: info
        message: "${params.subject} ${s.id}: ${reason(s)}"
        data: {soldier_id: "${s.id}", candidates: "${s.found.candidates}"}
      - <<: *hard
        id: complementarity
        says: ${terms.layer.complementarity.says}
        when: s.layer == 'complementarity'
      - <<: *hard
        # `collision_position`, and any layer that another pack adds.
        id: <layer>
        says: ${terms.layer['<layer>'].says}
        when: s.layer == '<layer>'
    summary:
      subjects: len(subjects)
      total_hard_cases: len(hard)
      by_layer: "{name: layers[name] or 0 for name in keys(terms.layer)}"
    views:
      # What each record says of a path. A `path` that is text is read with the rest of the text.
      readings:
        each: r in doc
        fields: &reading
          id: id_of(r)
          reading: >-
            read_path(index, r.path + '; ' + (r.text or ''), level_fields(index, r)) if is_string(r.path)
            else read_path(index, r.text or '', r.path or level_fields(index, r))
      # The records of one id are pooled.
      subjects:
        each: own in group(readings, by=['id'])
        fields: &subject
          id: own[0].id
          first: own[0]
          readings: own
          records: len(own)
          found: locate(index, [r.reading for r in own])
          layer: >-
            layer(records=len(own), paths=found.paths, designators=len(found.designators),
                  unplaced=len([d for d in found.designators if len(d.levels) > 1]),
                  candidates=len(found.candidates)).out.layer
    let:
      index: index_hierarchy(hierarchy, params.notation, params.path_reading)
      hard: "[s for s in subjects if s.layer is not None]"
      layers: counts(s.layer for s in hard)
    examples:
      - name: one of each
        given:
          hierarchy: &divisions
            components:
              82nd: {levels: {regiment: [3, 5], battalion: [1, 2, 3]}, terms: [82nd, Airborne]}
              101st: {levels: {regiment: [3, 6], battalion: [1, 2, 3]}, terms: [101st, Airborne]}
        doc: &records
          - {soldier_id: s1, text: "Adams, J. Regiment 3"}
          - {soldier_id: s2, text: Bell 3rd Regt}
          - {soldier_id: s2, text: Bell Rgt. 3}
          - {soldier_id: s3, text: Cruz 3rd}
          - {soldier_id: s4, text: Diaz 3rd Regt 101st}
          - {soldier_id: s5, text: Egan 9th Regt}
        finds: [collision_position, complementarity, structural_ambiguity, unknown_designator]
        summary:
          subjects: 5
          total_hard_cases: 3
      - {name: a misnamed field, given: {hierarchy: *divisions}, doc: [{soldier_id: s1, raw: 3rd Regt}], finds: [no_text]}
      - {name: at odds, given: {hierarchy: *divisions}, doc: [{soldier_id: s1, text: Regt 5 101st}], finds: [conflicting_path]}

  flags:
    about: Judges the hard cases that a model flagged. With the hierarchy and the records, it checks them too.
    schema: flags
    inputs:
      hierarchy: {schema: hierarchy, optional: true}
      records: {schema: {$ref: records, minItems: 1}, optional: true}
    rules:
      - id: unknown_layer
        says: Each flag names one of the layers ${join(keys(terms.layer))}.
        each: f in flags
        require: f.layer != 'unknown'
        at: f.flag if f.flag.layer is None else f.flag.layer
        severity: warning
        message: >-
          the flag on ${f.id} has ${'no layer' if f.flag.layer is None else 'the layer `' + str(f.flag.layer) + '`'},
          and counts as `unknown`
        data: &who {soldier_id: "${f.id}"}
      - id: repeated_flag
        says: Flag each ${params.subject} once.
        each: same in by_id for f in same[1:]
        at: f.flag
        severity: warning
        message: ${f.id} is flagged again, and counts once
        data: *who
      - id: transfer_flagged
        says: ${terms.not_hard.transfer}
        each: f in flags
        when: blames(f.flag.reason, params.transfer_words)
        at: f.flag.reason
        severity: warning
        message: ${f.id} is flagged for a transfer, which makes no case hard
        data: *who
      - id: quality_flagged
        says: ${terms.not_hard.record_quality}
        each: f in flags
        when: blames(f.flag.reason, params.quality_words)
        at: f.flag.reason
        severity: warning
        message: ${f.id} is flagged for the quality of a record, which makes no case hard
        data: *who
      - id: no_text
        says: The records have `text`, `path`, or fields that are named for levels.
        when: computed is not None
        require: computed
        message: the flags cannot be checked, since no record has `text`, `path` or a field that is named for a level
      - id: unknown_soldier
        says: Flag only ids that the records have.
        each: f in flags
        when: records is not None
        require: ids[f.id] is not None
        at: f.flag.soldier_id
        message: no record has the id `${f.id}`
        data: *who
        fix: [{remove: f.flag}]
      - id: not_hard
        says: Flag a ${params.subject} only if a designator was mentioned and two or more components fit.
        each: f in flags
        let: {s: "maybe(computed[f.id])"}
        when: s is not None and s.layer is None and not has_conflicting_path(s, index)
        at: f.flag
        message: "${f.id} is not hard: ${why_not_hard(s)}"
        data: &computed {soldier_id: "${f.id}", layer: "${s.layer}", candidates: "${s.found.candidates}"}
        fix: [{remove: f.flag}]
      - id: conflicting_path
        says: Base a flag on parts of a record that some component has together, and leave its clutter aside.
        each: f in flags
        let: {s: "maybe(computed[f.id])"}
        when: s is not None and s.layer is None and has_conflicting_path(s, index)
        at: f.flag
        severity: warning
        message: >-
          the flag on ${f.id} cannot be checked: no component fits all the parts of one of its records, and a part may be
          clutter
        data: *who
      - id: wrong_layer
        says: Give each ${params.subject} the first layer that holds.
        each: f in flags
        let: {s: "maybe(computed[f.id])"}
        when: s is not None and s.layer is not None and f.layer != 'unknown'
        require: f.layer == s.layer
        at: f.flag.layer
        message: "the layer of ${f.id} is ${s.layer}, not ${f.layer}: ${reason(s)}"
        data: *computed
        fix: [{set: f.flag.layer, to: "${s.layer}"}]
      - id: missed
        says: Flag every ${params.subject} that is hard.
        each: s in values(computed or {})
        when: s.layer is not None
        require: flagged[s.id] is not None
        at: doc.hard_cases
        severity: warning
        message: "${s.id} is hard (${s.layer}) and was not flagged: ${reason(s)}"
        data: {soldier_id: "${s.id}", layer: "${s.layer}", candidates: "${s.found.candidates}"}
    summary:
      total_hard_cases: len(cases)
      by_layer: "{name: len(ids_in(cases, name)) for name in keys(terms.layer) + ['unknown']}"
      <layer>_cases: ids_in(cases, '<layer>')
    views:
      flags:
        each: f in doc.hard_cases or []
        fields:
          id: strip(str(f.soldier_id))
          layer: layer_named(written=str(f.layer)).out.layer
          flag: f
      cases:
        each: same in by_id
        fields:
          id: same[0].id
          layer: counted_layer(layers=[f.layer for f in same]).out.layer
      # As in `assess`, if there are a hierarchy and records with something to read.
      readings: {each: "r in records or [] if index is not None and is_readable", fields: *reading}
      subjects: {each: "own in group(readings, by=['id']) if index is not None", fields: *subject}
    let:
      ids: counts(id_of(r) for r in records or [])
      index: >-
        None if hierarchy is None or records is None
        else index_hierarchy(hierarchy, params.notation, params.path_reading)
      is_readable: index is not None and any(has_content(r, index) for r in records or [])
      computed: "None if index is None else {s.id: s for s in subjects}"
      by_id: group(flags, by=['id'])
      flagged: counts(f.id for f in flags)
    examples:
      - name: on their own
        doc:
          hard_cases:
            - {soldier_id: s1, layer: collision_position, reason: Both have a Regiment 3; no transfer is shown.}
            - {soldier_id: s1, layer: complementarity, reason: Transferred in May.}
            - {soldier_id: s2, reason: The record is illegible.}
        finds: [unknown_layer, repeated_flag, transfer_flagged, quality_flagged]
        summary:
          total_hard_cases: 2
          collision_position_cases: [s1]
      - name: against the records
        given: {hierarchy: *divisions, records: *records}
        doc:
          hard_cases:
            - &right {soldier_id: s1, layer: collision_position, reason: Both have a Regiment 3.}
            - {<<: *right, soldier_id: s2}
            - {<<: *right, soldier_id: s4}
            - {<<: *right, soldier_id: s9}
        finds: [unknown_soldier, not_hard, wrong_layer, missed]
        fixed:
          hard_cases: [*right, {<<: *right, soldier_id: s2, layer: complementarity}]
      - name: at odds
        given: {hierarchy: *divisions, records: [{soldier_id: s1, text: Regt 5 101st}]}
        doc: {hard_cases: [*right]}
        finds: [conflicting_path]
      - name: a misnamed field
        given: {hierarchy: *divisions, records: [{soldier_id: s1, raw: 3rd Regt}]}
        doc: {hard_cases: [*right]}
        finds: [no_text]

  hierarchy:
    about: Lists where the components of a hierarchy collide.
    schema: hierarchy
    rules:
      - id: collision
        says: Components that have the same designator at one level cannot be told apart by it.
        each: same in collisions
        at: same[1]
        severity: info
        message: ${same[0].level} ${same[0].designator} is in ${listed([p.component for p in same])}
        data:
          level: ${same[0].level}
          designator: ${same[0].designator}
          components: ${[p.component for p in same]}
      - id: ambiguous_designator
        says: A designator that is used at several levels needs a level word.
        each: same in group(unique(places, by=['level_key', 'key']), by=['key'])
        when: len(same) > 1
        at: same[1]
        severity: info
        message: a bare ${same[0].designator} may be ${join([p.level for p in same], ' or ')}
        data: {designator: "${same[0].designator}", levels: "${[p.level for p in same]}"}
      - id: shared_term
        says: A term that several components have does not tell them apart.
        each: same in group(unique(names, by=['component', 'key']), by=['key'])
        when: len(same) > 1
        at: same[1]
        severity: info
        message: "`${same[0].term}` is a term of ${listed([n.component for n in same])}"
        data: {term: "${same[0].term}", components: "${[n.component for n in same]}"}
      - id: repeated_designator
        says: A level lists each designator once.
        each: same in group(places, by=['component', 'level_key', 'key']) for p in same[1:]
        severity: warning
        message: ${p.component} has ${p.level} `${p.designator}` already, as `${same[0].designator}`
      - id: unknown_level
        says: Abbreviations are for levels that some component has.
        each: owner in [doc] + values(doc.components) for level, words in items(owner.abbreviations or {})
        require: normal_form(index, level) in levels
        at: words
        severity: warning
        message: no component has the level `${level}`
    summary:
      components: len(doc.components)
      collisions: len(collisions)
    views:
      # Each designator of each level. The keys are the same for all the ways to write one.
      places:
        each: >-
          id, entry in items(doc.components) for name, designators in items(entry.levels) for written in designators
        fields:
          component: id
          level: name
          designator: str(written)
          level_key: normal_form(index, name)
          key: normal_form(index, written)
      names:
        each: id, entry in items(doc.components) for written in entry.terms or []
        fields:
          component: id
          term: str(written)
          key: normal_form(index, written)
    let:
      index: index_hierarchy(doc, params.notation, params.path_reading)
      distinct: unique(places, by=['component', 'level_key', 'key'])
      collisions: "[same for same in group(distinct, by=['level_key', 'key']) if len(same) > 1]"
      levels: "[p.level_key for p in unique(places, by=['level_key'])]"
    examples:
      - doc: *divisions
        finds: [collision, ambiguous_designator, shared_term]
        summary: {components: 2, collisions: 4}
      - doc: {components: {82nd: {levels: {regiment: [3, 3rd]}}}, abbreviations: {regimnet: [rt]}}
        finds: [repeated_designator, unknown_level]

prompts:
  patterns:
    about: Asks for the text patterns that mark one component, and for the hard cases.
    inputs: &discovery
      hierarchy: hierarchy
      # The id of the component to describe.
      target: {type: string, minLength: 1}
      records: texts
    system: hard_cases/patterns.system.j2
    user: hard_cases/records.user.j2
    reply: [grounding:patterns, flags]
    sample:
      given: &two_sites
        hierarchy:
          components:
            site_a: {levels: {wing: [7, 8]}, terms: [QZA]}
            site_b: {levels: {wing: [7, 9]}, terms: [QZB]}
        target: site_a
        records:
          - {soldier_id: example-1, label: site_a, text: &at_a Ames QZA wing 7}
          - {soldier_id: example-2, label: site_b, text: Boyd wing 7}
      reply:
        patterns: [{pattern: QZA, means: component=site_a, tier: robust, provenance: observed, example_records: [*at_a]}]
        ambiguous_patterns: [{pattern: wing 7, note: site_a and site_b both have it.}]
        hard_cases: &in_wing_7 [{soldier_id: example-2, layer: collision_position, reason: Both sites have a wing 7.}]
    examples: &airborne
      - {name: airborne, given: {hierarchy: *divisions, target: 101st, records: *records}}
  vocabulary:
    about: Asks for the words that go with one component, and for the hard cases.
    inputs: *discovery
    system: hard_cases/vocabulary.system.j2
    user: hard_cases/records.user.j2
    reply: [grounding:vocabulary, flags]
    sample:
      given: *two_sites
      reply:
        vocabulary: {observed: [{term: QZA, strength: strong, example_records: [*at_a]}], inferred: []}
        hard_cases: *in_wing_7
    examples: *airborne

schemas:
  hierarchy: hard_cases/hierarchy.json
  record: hard_cases/record.json
  records: {type: array, items: {$ref: record}}
  texts: {type: array, minItems: 1, items: {$ref: record, required: [text], properties: {text: {type: string}}}}
  hard_case: hard_cases/hard_case.json
  flags: hard_cases/flags.json
  count: {type: integer, minimum: 0}

define:
  id_of(record): strip(str(record.subject_id if record.soldier_id is None else record.soldier_id))
  has_content(record, index): record.text is not None or record.path is not None or level_fields(index, record)
  # Each part of a record is known, and no component has them all on one path.
  conflicts(reading, index): not unknown_designators(reading) and is_in_doubt(locate(index, [reading]))
  is_in_doubt(found): not found.candidates or found.may_be_clutter
  has_conflicting_path(s, index): >-
    index is not None and is_in_doubt(s.found) and any(conflicts(r.reading, index) for r in s.readings)
  ids_in(cases, name): "[c.id for c in cases if c.layer == name]"
  as_name(text): replace(replace(fold(text), ' ', '_'), '-', '_')

  # The wording of findings.
  listed(names): >-
    join(names) if len(names) <= 6 else join(names[:5]) + ' and ' + str(len(names) - 5) + ' more'
  with_levels(d): >-
    d.levels[0] + ' ' + d.designator if len(d.levels) == 1 else d.designator + ' (' + join(d.levels, ' or ') + ')'
  path_of(s): join([with_levels(d) for d in s.found.designators])
  reason(s): >-
    ('all ' + str(s.records) + ' records say only ' + path_of(s) + ', which' if s.layer == 'complementarity' else path_of(s))
    + ' fits ' + listed(s.found.candidates)
  why_not_hard(s): >-
    'no record has a designator' if not s.found.designators else
    'no component fits all that the records say' if not s.found.candidates else
    'only ' + listed(s.found.candidates) + ' fits'

  # A reason blames something if it has one of the words more often than it has one that is denied or in a name.
  blames(reason, words): >-
    len(find_all(as_words(reason), one_of(words)))
    > len(find_all(as_words(reason), when_denied(words) + '|' + when_in_a_name(words)))
  when_denied(words): one_of(params.denials) + '[ -](?:' + one_of(params.fillers) + ' )*' + one_of(words)
  when_in_a_name(words): one_of(words) + ' ' + one_of(params.name_endings)
  one_of(patterns): >-
    '\\b(?:' + join(patterns, '|') + ')'
  as_words(text): replace(fold(text), '_', ' ')

  # Spellings.
  ordinal(digits): >-
    digits + ('th' if digits[-2:-1] == '1' else {'1': 'st', '2': 'nd', '3': 'rd'}[digits[-1:]] or 'th')
  level_word(level): replace(level or '', '_', ' ')
  beside(level, after, before): "[level_word(level) + ' ' + after, before + ' ' + level_word(level)]"
