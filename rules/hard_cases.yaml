# yaml-language-server: $schema=../schemas/pack.schema.json
format: 1
pack: hard_cases
version: 1.0.0
about: Finds who cannot be placed in a hierarchy from their records, and at which of three layers that fails.

params:
  # The word for whoever, or whatever, the records are about.
  subject: soldier

  # How clerks write a path. Letter case and full stops never matter.
  notation:
    # Other words for a level, where a hierarchy has that level. It can add its own.
    abbreviations:
      regiment: [regt, rgt, reg, rgmt]
      battalion: [bn, btn, batt, bat]
      company: [co, coy, comp, cmpy]
      squadron: [sqn, sqdn, sq]
      division: [div]
      brigade: [bde]
      platoon: [plt, pl]
      department: [dept]
      building: [bldg]
      floor: [fl, flr]
      room: [rm]
    # Words that name the level of the number before them, unless a level word follows: `3rd Inf`.
    implied:
      regiment: [inf, infantry, marines, mar, pir, gir]
    ordinal_endings: [st, nd, rd, th, 2d, 3d]
    ordinals: {
      first: 1, second: 2, third: 3, fourth: 4, fifth: 5, sixth: 6, seventh: 7, eighth: 8, ninth: 9, tenth: 10,
      eleventh: 11, twelfth: 12, thirteenth: 13, fourteenth: 14, fifteenth: 15, sixteenth: 16, seventeenth: 17,
      eighteenth: 18, nineteenth: 19, twentieth: 20, thirtieth: 30, fortieth: 40, fiftieth: 50, sixtieth: 60,
      seventieth: 70, eightieth: 80, ninetieth: 90, hundredth: 100}
    numbers: {
      one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10, eleven: 11,
      twelve: 12, thirteen: 13, fourteen: 14, fifteen: 15, sixteen: 16, seventeen: 17, eighteen: 18, nineteen: 19,
      twenty: 20, thirty: 30, forty: 40, fifty: 50, sixty: 60, seventy: 70, eighty: 80, ninety: 90, hundred: 100,
      II: 2, III: 3, IV: 4, VI: 6, VII: 7, VIII: 8, IX: 9, XI: 11, XII: 12}
    # These stand for a designator only beside a level word: `Easy Company`, `I Bn`.
    code_words: {
      A: [able, alpha, alfa], B: [baker, bravo], C: [charlie], D: [dog, delta], E: [easy, echo], F: [fox, foxtrot],
      G: [george, golf], H: [how, hotel], I: [item, india], K: [king, kilo], L: [love, lima], M: [mike],
      1: [I], 5: [V], 10: [X]}
    # Passed over before a number: `Regiment No. 3`.
    number_signs: [no, nr, num, number]
    # The number before a `counted` word, or after a `numbered` one, is no designator, unless the word is a level.
    counted: [
      army, corps, division, div, brigade, bde, platoon, plt, squad, class, cl, day, days, weeks, months, years, yrs]
    numbered: [
      platoon, plt, squad, age, aged, page, pg, line, sheet, roll, serial, asn, grade, tec, ward, bed, deck,
      qty, quantity, size, ext, tel, rev, version]
    # Nor are the numbers around a month.
    months: [
      jan, january, feb, february, mar, march, apr, april, may, jun, june, jul, july, aug, august,
      sep, sept, september, oct, october, nov, november, dec, december]
    # Never part of a path.
    ignored: [
      1st Lt, 2nd Lt, 1st Lieut, 2nd Lieut, 1st Lieutenant, 2nd Lieutenant, 1st Sgt, 1st Sergeant, 1/Lt, 2/Lt, 1/Sgt,
      S/Sgt, T/Sgt, M/Sgt, F/Sgt, L/Cpl, T/3, T/4, T/5, Pvt, Cpl, Sgt, Lt, Capt, Col, Dr, Mr, Sr,
      N/A, unknown, unk, illegible, none]

  # What gives away a flag that was raised for something which makes no case hard. Each is a pattern that
  # starts a word.
  transfer_words: [
    'transfer(s|r?ed|r?ing|ee)?\b', 'x?tr?(ans)?fr?d?\b', xfer, 're-?assign', unit change,
    '(moved|posted|detached|seconded) (to|from|between)', '(chang|switch)\w* (of )?units?\b']
  quality_words: [
    'quality\b', illegib, unreadab, (not|barely|hardly) (legible|readable), 'typos?\b', 'mis-?spel', 'ocr\b', smudg,
    garbl, corrupt, blurr, faded, damaged, noisy, handwriting, transcription error,
    '(poor|bad)(ly)? (scan|cop|writ|transcri|typed|recorded)']
  # Such a word is not blamed after a denial and any fillers ("no sign of a transfer"), or in a name
  # ("Quality Assurance").
  denials: [no, not, nor, '\w+n.t', without, rather than, despite, regardless of, ^high,
            'are (of )?(high|good)']
  fillers: [a, an, any, the, of, to, due, by, for, sign, evidence, indication, matter, record, data, unit]
  name_endings: [assurance, control, department, dept, team, office, station, pricing]

terms:
  layer:
    collision_position:
      says: The partial path is not unique, so that path alone cannot name the component.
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
    transfer: Records that point to different components show a transfer. That is a change of state, not a doubt.
    record_quality: A record of low quality is not hard for that. A clean one can be hard, and a garbled one easy.
    missing_data: Missing data alone is not hard. With no designator at all, there is nothing to be ambiguous.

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
  read(records, index): >-
    [{'id': id_of(r),
      'reading': read_path(index, r.path + '; ' + (r.text or ''), level_fields(index, r)) if is_string(r.path)
                 else read_path(index, r.text or '', r.path or level_fields(index, r))}
     for r in records]
  # The records of one id are pooled.
  assessed(readings, index): >-
    [{'id': own[0].id, 'first': own[0], 'records': len(own), 'found': found, 'layer': verdict.out.layer}
     for own in group(readings, by=['id'])
     for found in [locate(index, [r.reading for r in own])]
     for verdict in [layer(
       designators=len(found.designators), candidates=len(found.candidates), records=len(own), paths=found.paths,
       unplaced=len([d for d in found.designators if len(d.levels) > 1]))]]

  listed(names): >-
    join(names) if len(names) <= 6 else join(names[:5]) + ' and ' + str(len(names) - 5) + ' more'
  path_of(s): >-
    join([(d.levels[0] + ' ' + d.designator) if len(d.levels) == 1 else d.designator + ' (' + join(d.levels, ' or ') + ')'
          for d in s.found.designators])
  reason(s): >-
    ('all ' + str(s.records) + ' records say only ' + path_of(s) + ', which' if s.layer == 'complementarity' else path_of(s))
    + ' fits ' + listed(s.found.candidates)

  as_words(text): replace(fold(text), '_', ' ')
  as_name(text): replace(replace(fold(text), ' ', '_'), '-', '_')
  one_of(patterns): >-
    '\\b(?:' + join(patterns, '|') + ')'
  blames(reason, words): >-
    len(find_all(as_words(reason), one_of(words)))
    > len(find_all(as_words(reason), one_of(params.denials) + '[ -](?:' + one_of(params.fillers) + ' )*' + one_of(words)
                                     + '|' + one_of(words) + ' ' + one_of(params.name_endings)))
  ids_in(cases, name): "[c.id for c in cases if c.layer == name]"
  ordinal(digits): >-
    digits + ('th' if digits[-2:-1] == '1' else {'1': 'st', '2': 'nd', '3': 'rd'}[digits[-1:]] or 'th')
  beside(level, after, before): >-
    [phrase for word in [replace(level or '', '_', ' ')] for phrase in [word + ' ' + after, before + ' ' + word]]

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
    rules:
      - id: known
        says: Letter case, and spaces for underscores, do not matter.
        when: as_name(written) in keys(terms.layer)
        then: {layer: "${as_name(written)}"}
    otherwise: {id: unknown, says: Anything else is counted apart., then: {layer: unknown}}
    examples:
      - {given: {written: Collision Position}, rule: known, then: {layer: collision_position}}
      - {given: {written: transfer}, rule: unknown}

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

checks:
  assess:
    about: Computes the hard cases of some records from a hierarchy.
    schema: records
    inputs: {hierarchy: hierarchy}
    let:
      index: index_hierarchy(hierarchy, params.notation)
      readings: read(doc, index)
      subjects: assessed(readings, index)
      hard: "[s for s in subjects if s.layer is not None]"
      layers: counts(s.layer for s in hard)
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
      - &hard
        id: structural_ambiguity
        says: ${terms.layer.structural_ambiguity.says}
        when: s.layer == 'structural_ambiguity'
        each: s in hard
        at: s.first
        severity: info
        message: "${params.subject} ${s.id}: ${reason(s)}"
        data: {soldier_id: "${s.id}", candidates: "${s.found.candidates}"}
      - <<: *hard
        id: complementarity
        says: ${terms.layer.complementarity.says}
        when: s.layer == 'complementarity'
      - <<: *hard
        id: collision_position
        says: ${terms.layer.collision_position.says}
        when: s.layer == 'collision_position'
    summary:
      subjects: len(subjects)
      total_hard_cases: len(hard)
      by_layer: "{name: layers[name] or 0 for name in keys(terms.layer)}"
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
          by_layer: {collision_position: 1, complementarity: 1, structural_ambiguity: 1}
      - {name: a misnamed field, given: {hierarchy: *divisions}, doc: [{soldier_id: s1, raw: 3rd Regt}], finds: [no_text]}

  flags:
    about: Judges the hard cases that a model flagged. With the hierarchy and the records, it checks them too.
    schema: flags
    inputs:
      hierarchy: {schema: hierarchy, optional: true}
      records: {schema: {$ref: records, minItems: 1}, optional: true}
    let:
      ids: counts(id_of(r) for r in records or [])
      computed: >-
        None if hierarchy is None or records is None else
        {s.id: s for index in [index_hierarchy(hierarchy, params.notation)] if any(has_content(r, index) for r in records)
         for s in assessed(read(records, index), index)}
      flags: >-
        [{'id': strip(str(f.soldier_id)), 'layer': layer_named(written=str(f.layer)).out.layer, 'flag': f}
         for f in doc.hard_cases or []]
      by_id: group(flags, by=['id'])
      flagged: counts(f.id for f in flags)
      # Each subject counts once, under the first layer that it was given.
      cases: "[first(f for f in same if f.layer != 'unknown') or same[0] for same in by_id]"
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
        let: {s: "None if computed is None else computed[f.id]"}
        when: s is not None and s.layer is None
        at: f.flag
        message: >-
          ${f.id} is not hard:
          ${'no record has a designator' if not s.found.designators else
            'no component fits all that the records say' if not s.found.candidates else
            'only ' + listed(s.found.candidates) + ' fits'}
        data: &computed {soldier_id: "${f.id}", layer: "${s.layer}", candidates: "${s.found.candidates}"}
        fix: [{remove: f.flag}]
      - id: wrong_layer
        says: Give each ${params.subject} the first layer that holds.
        each: f in flags
        let: {s: "None if computed is None else computed[f.id]"}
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
      collision_position_cases: ids_in(cases, 'collision_position')
      complementarity_cases: ids_in(cases, 'complementarity')
      structural_ambiguity_cases: ids_in(cases, 'structural_ambiguity')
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
          by_layer: {collision_position: 1, complementarity: 0, structural_ambiguity: 0, unknown: 1}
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
      - name: a misnamed field
        given: {hierarchy: *divisions, records: [{soldier_id: s1, raw: 3rd Regt}]}
        doc: {hard_cases: [*right]}
        finds: [no_text]

  hierarchy:
    about: Lists where the components of a hierarchy collide.
    schema: hierarchy
    let:
      index: index_hierarchy(doc, params.notation)
      places: >-
        [{'component': id, 'level': level, 'designator': str(designator),
          'level_key': normal_form(index, level), 'key': normal_form(index, designator)}
         for id, component in items(doc.components)
         for level, designators in items(component.levels)
         for designator in designators]
      distinct: unique(places, by=['component', 'level_key', 'key'])
      collisions: "[same for same in group(distinct, by=['level_key', 'key']) if len(same) > 1]"
      levels: "[p.level_key for p in unique(places, by=['level_key'])]"
      names: >-
        [{'component': id, 'term': str(term), 'key': normal_form(index, term)}
         for id, component in items(doc.components) for term in component.terms or []]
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
    examples: &airborne
      - {name: airborne, given: {hierarchy: *divisions, target: 101st, records: *records}}
  vocabulary:
    about: Asks for the words that go with one component, and for the hard cases.
    inputs: *discovery
    system: hard_cases/vocabulary.system.j2
    user: hard_cases/records.user.j2
    reply: [grounding:vocabulary, flags]
    examples: *airborne
