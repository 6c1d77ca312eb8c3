# yaml-language-server: $schema=../schemas/pack.schema.json
format: 1
pack: evidence
version: 1.0.0
about: Finds the contradictions between what people say and what witnesses and devices recorded.

params:
  # A witness at least this sure can break an alibi.
  witness_confidence: 0.5
  # Devices that see someone pass, not stay.
  movement_devices: [door_sensor]
  # Who is accused: the first in this order. `-` puts the most first.
  ranking: [-hard, -soft, -motive, name]
  # The kind of crime that a physical item's `methodTag` shows.
  methods:
    {pocketed: theft, grabbed: theft, smuggled: theft,
     broke: sabotage, reprogrammed: sabotage, unplugged: sabotage,
     disguised: prank, relocated: prank, swapped: prank,
     hid: disappearance, donated: disappearance, buried: disappearance}
  # A `motiveHint` that says only that someone has heard of the crime.
  not_motives: [crime_awareness]
  # How far a fact at or next to the scene implicates the culprit. Anyone may pass through a door.
  chain_confidence: {presence: 0.8, movement: 0.4}
  # The event that is added next to the scene, and the strengths of signal that call for it.
  injection: {type: MOTION_DETECTED, deviceType: motion_sensor, for: [medium, weak]}

  # The fields that hold each kind of name. Two names that differ only in case or spacing are a typo.
  name_fields:
    person: [culprit, witness, subject, actor, npc, suspect]
    window: [window]
    slice: [slice]
    place: [place, subjectPlace, hiddenPlace]
    device: [deviceType]
    item: [item]
    motive: [motiveHint]
  # The fields that may be left out, and that a typo would therefore hide. They go by the kind of item.
  optional_fields:
    case: [suspects, crime]
    crime: [type, hiddenPlace]
    device_log: [actor, slice, semantic, device, deviceType]
    testimony: [subject, place, subjectPlace, slice, semantic, claimType, confidence]
    presence: [slice, semantic]
    physical: [item, window, place, methodTag, found]
    motive: [motiveHint]
  # These are one slip from such a field, and are no typos.
  real_words:
    [factor, chime, crimp, grime, prime, devise, bound, fond, fund, hound, mound, pound, round, sound, wound, stem, lace,
     pace, palace, peace, placed, plane, plate, sliced, slick, slide, slime, sluice, spice, splice, tape, typed, typo, widow]

  # The first and last tick of each window, which is cut into equal slices.
  windows: {W1: [0, 15], W2: [16, 30], W3: [31, 45], W4: [46, 60], W5: [61, 75], W6: [76, 90]}
  slices: [a, b, c]
  # How sure an observer is, by the view they had.
  views: {record: 1, same_room: 0.9, next_room: 0.6, glimpse: 0.3}
  # Nobody is surer than this of the culprit at the scene.
  scene_confidence: 0.5

  # What cases are generated from. schemas/evidence/setting.json describes each field.
  house: {file: evidence/house.yaml}
  script: {file: evidence/script.yaml}
  tiers: {file: evidence/tiers.yaml}
  # No generated crime is done in these ways. A change to this list changes the case that a seed gives.
  unstaged_methods: [reprogrammed, unplugged, relocated, swapped, donated, buried]

terms:
  level:
    HARD_CONTRADICTION: The two facts cannot both be true.
    SOFT_TENSION: The two facts disagree in a way that honest people and working devices can.
    NO_CONTRADICTION: The two facts can both be true.
  semantic:
    presence: The person was at the place.
    movement: The person crossed a boundary of the place.
    claim: The fact is the person's own account of where they were.
  # What the words of the rules stand for, as the prompt explains them. The defines `is_alibi` and so on test for these.
  fact_kind:
    alibi: >-
      A person "claims to have stayed", in a STAY claim, if the fact's `claimType` is STAY, its `ownWord` is true and
      its `semantic` is not movement.
    device_presence: A "device has" a person in a place if the fact's `source` is device and its `semantic` is presence.
    sighting: >-
      A "witness has" a person in a place if the fact's `source` is testimony, its `semantic` is presence, and it is
      not a STAY claim.
    account: An "account" is any fact whose `source` is testimony.
    presence: A person is "present" in a place if the fact's `semantic` is presence.
    movement: A person is "on the move", in a "movement", if the fact's `semantic` is movement.
  signal:
    hard_claim_contradiction: The culprit's alibi is broken.
    hard_presence_conflict: The culprit is in two places at once.
    scene_presence: The culprit was at the scene.
    opportunity_only: Nothing points to the culprit.
  strength:
    strong: Proves a lie.
    medium: Raises a suspicion.
    weak: Gives nothing to go on.
  # Witnesses notice any event but those of a `device`. To see someone busy in a room is to see them STAY.
  event:
    NPC_MOVE: {says: came into, semantic: presence}
    ACTIVITY_STARTED: {says: was busy in, semantic: presence, claimType: STAY}
    ITEM_TAKEN: {says: took something from, semantic: presence}
    ITEM_HIDDEN: {says: hid something in, semantic: presence}
    ITEM_SWAPPED: {says: swapped something in, semantic: presence}
    ITEM_DROPPED: {says: left something in, semantic: presence}
    SUSPICIOUS_ACT: {says: acted oddly in, semantic: presence}
    DEVICE_TAMPERED: {says: tampered with a device in, semantic: presence}
    MOTION_DETECTED: {says: set off a sensor in, semantic: presence, device: motion_sensor}
    CAMERA_SNAPSHOT: {says: was on camera in, semantic: presence, device: camera}
    DOOR_OPENED: {says: opened a door of, semantic: movement}
    DOOR_CLOSED: {says: closed a door of, semantic: movement}

decisions:
  compare:
    about: How far two facts contradict each other.
    inputs: {a: fact, b: fact}
    outputs: {level: level}
    hit: first
    symmetric: [a, b]
    rules:
      - id: different_subject
        says: Facts about different people do not conflict.
        when: a.subject != b.subject
        then: {level: NO_CONTRADICTION}
      - id: different_window
        says: Facts about different time windows do not conflict.
        when: a.window != b.window
        then: {level: NO_CONTRADICTION}
      - id: same_place
        says: Facts that name the same place agree.
        when: a.place == b.place
        then: {level: NO_CONTRADICTION}
      - id: different_slice
        says: >-
          Facts about different slices of a window do not conflict, since a person can move between them. A fact with
          no slice covers its whole window.
        when: a.slice is not None and b.slice is not None and a.slice != b.slice
        then: {level: NO_CONTRADICTION}
      - id: movement_vs_movement
        says: Two movements do not conflict, since they are a person walking.
        when: is_movement(a) and is_movement(b)
        then: {level: NO_CONTRADICTION}
      - id: stay_vs_device_presence
        says: A person claims to have stayed in one place, and a device has them in another.
        when: is_alibi(a) and is_device_presence(b)
        then: {level: HARD_CONTRADICTION}
      - id: stay_vs_witness
        says: >-
          A person claims to have stayed in one place, and a witness with a confidence of at least
          ${params.witness_confidence} has them in another.
        when: is_alibi(a) and is_sighting(b) and is_credible(b)
        then: {level: HARD_CONTRADICTION}
      - id: device_presence_conflict
        says: Two devices have a person in two places at once.
        when: is_device_presence(a) and is_device_presence(b)
        then: {level: HARD_CONTRADICTION}
      - id: stay_vs_movement
        says: A person claims to have stayed in one place, and was on the move at another.
        when: is_alibi(a) and is_movement(b)
        then: {level: SOFT_TENSION}
      - id: witness_disagree
        says: Two accounts put a person in different places, which may be no more than two points of view.
        when: a.source == 'testimony' and b.source == 'testimony'
        then: {level: SOFT_TENSION}
      - id: testimony_vs_device
        says: An account that is no claim to have stayed differs from where a device has the person.
        when: a.source == 'testimony' and is_device_presence(b)
        then: {level: SOFT_TENSION}
      - id: presence_vs_movement
        says: A person is present in one place, and on the move at another.
        when: a.semantic == 'presence' and is_movement(b)
        then: {level: SOFT_TENSION}
    otherwise:
      id: no_rule
      says: Any other two facts do not conflict.
      then: {level: NO_CONTRADICTION}
    invariants:
      - id: two_witnesses_never_hard
        says: Two witnesses of someone else never make a hard contradiction.
        when: a.source == 'testimony' and b.source == 'testimony' and not is_self_report(a) and not is_self_report(b)
        always: out.level != 'HARD_CONTRADICTION'
      - id: movement_never_hard
        says: A movement is never part of a hard contradiction.
        when: a.semantic == 'movement' or b.semantic == 'movement'
        always: out.level != 'HARD_CONTRADICTION'
      - id: hard_needs_stay_or_devices
        says: A hard contradiction needs a STAY claim, or two devices.
        always: >-
          out.level != 'HARD_CONTRADICTION'
          or is_stay(a) or is_stay(b) or (a.source == 'device' and b.source == 'device')
    examples:
      - name: alibi against a camera
        given:
          a: &alibi {subject: theo, window: W3, place: library, source: testimony, semantic: claim, claimType: STAY}
          b: &camera {subject: theo, window: W3, slice: W3.b, place: kitchen, source: device, semantic: presence}
        rule: stay_vs_device_presence
        then: {level: HARD_CONTRADICTION}
      - name: alibi against a witness who is just sure enough
        given:
          a: *alibi
          b: &witness {subject: theo, window: W3, place: hall, source: testimony, semantic: presence, confidence: 0.5}
        rule: stay_vs_witness
        then: {level: HARD_CONTRADICTION}
      - name: alibi against a door
        given:
          a: *alibi
          b: &door {subject: theo, window: W3, slice: W3.b, place: garden, source: device, semantic: movement}
        rule: stay_vs_movement
        then: {level: SOFT_TENSION}
      - {name: unsure witness, given: {a: *alibi, b: {<<: *witness, confidence: 0.49}}, rule: witness_disagree}
      - {name: seen to stay, given: {a: *witness, b: {<<: *witness, place: garden, claimType: STAY}}, rule: witness_disagree}
      - {name: two cameras, given: {a: *camera, b: {<<: *camera, place: hall}}, rule: device_presence_conflict}
      - {name: two cameras in turn, given: {a: *camera, b: {<<: *camera, place: hall, slice: W3.c}}, rule: different_slice}
      - {name: witness against a camera, given: {a: *witness, b: *camera}, rule: testimony_vs_device}
      - {name: camera against a door, given: {a: *camera, b: *door}, rule: presence_vs_movement}
      - {name: two doors, given: {a: *door, b: {<<: *door, place: hall}}, rule: movement_vs_movement}
      - {name: someone else, given: {a: *alibi, b: {<<: *camera, subject: ines}}, rule: different_subject}
      - {name: another time, given: {a: {<<: *alibi, window: W2}, b: *camera}, rule: different_window}
      - {name: alibi confirmed, given: {a: *alibi, b: {<<: *camera, place: library}}, rule: same_place}
      - {name: passing through, given: {a: {<<: *alibi, claimType: PASSING}, b: *door}, rule: no_rule}

  signal:
    about: How clearly the evidence about the culprit, in the window of the crime, gives them away.
    inputs: {broken_alibi: {type: boolean}, in_two_places: {type: boolean}, at_scene: {type: boolean}}
    outputs: {type: signal, strength: strength}
    rules:
      - id: broken_alibi
        says: The culprit's STAY claim is in a hard contradiction.
        when: broken_alibi
        then: {type: hard_claim_contradiction, strength: strong}
      - id: in_two_places
        says: Two facts about the culprit, neither of them a STAY claim, are in a hard contradiction.
        when: in_two_places
        then: {type: hard_presence_conflict, strength: strong}
      - id: at_scene
        says: A witness or a device has the culprit present at the scene.
        when: at_scene
        then: {type: scene_presence, strength: medium}
    otherwise:
      id: no_signal
      says: The culprit had the opportunity, and no more can be shown.
      then: {type: opportunity_only, strength: weak}
    examples:
      - {given: {broken_alibi: true, in_two_places: true, at_scene: true}, rule: broken_alibi}
      - {given: {broken_alibi: false, in_two_places: true, at_scene: true}, rule: in_two_places}
      - {given: {broken_alibi: false, in_two_places: false, at_scene: true}, rule: at_scene}
      - {given: {broken_alibi: false, in_two_places: false, at_scene: false}, rule: no_signal}

  tick_slice:
    about: The slice of its window that a tick is in.
    inputs: {tick: {type: integer}, window: {type: string}}
    outputs: {slice: {type: [string, "null"]}}
    rules:
      - id: equal_parts
        says: A window is cut into equal parts. A tick outside it is in the nearest.
        when: params.windows[window] is not None
        let:
          ticks: params.windows[window]
          part: (tick - ticks[0]) * len(params.slices) // (ticks[1] - ticks[0] + 1)
          nearest: min(max(part, 0), len(params.slices) - 1)
        then: {slice: "${window}.${params.slices[nearest]}"}
    otherwise: {id: no_ticks, says: A window without ticks has no slices., then: {slice: null}}
    examples:
      - {given: {tick: 36, window: W3}, then: {slice: W3.b}}
      - {given: {tick: 36, window: lunch}, rule: no_ticks}

  tag:
    about: What an observation of an event may tell, as an item of evidence.
    inputs: {seen: observation, crime: crime}
    outputs:
      semantic: semantic
      subject: {type: [string, "null"]}
      claimType: {type: [string, "null"]}
      confidence: {type: number}
      detail: {type: string}
    rules:
      - id: culprit_at_scene
        says: >-
          Nothing names the culprit at the scene, and nobody is surer of it than ${params.scene_confidence},
          or one item would end the case.
        when: >-
          seen.actor == crime.culprit and seen.window == crime.window
          and crime.place in [seen.place, seen.reportedPlace]
        then:
          semantic: ${semantic_seen(seen)}
          subject: null
          claimType: null
          confidence: ${min(params.views[seen.view], params.scene_confidence)}
          detail: ${told('someone', seen)}
    otherwise:
      id: named
      says: Any other observation names the person.
      then:
        semantic: ${semantic_seen(seen)}
        subject: ${seen.actor}
        claimType: ${terms.event[seen.type].claimType}
        confidence: ${params.views[seen.view]}
        detail: ${told(seen.actor, seen)}
    examples:
      - given:
          crime: &crime {culprit: theo, place: kitchen, window: W3}
          seen: &theft
            {type: ITEM_TAKEN, actor: theo, window: W3, place: kitchen, reportedPlace: kitchen, view: same_room}
        then: {subject: null, confidence: 0.5, detail: someone took something from the kitchen}
      - given: {crime: *crime, seen: {<<: *theft, type: DOOR_OPENED, actor: ines}}
        then: {subject: ines, confidence: 0.9, semantic: movement}

checks:
  case:
    about: Compares every two facts about one person in one window.
    schema: case
    rules:
      - id: repeated_id
        says: Each item has an id of its own.
        each: same in group([item for item in doc.evidence if ids[item.id] != 1], by=['id']) for item in same[1:]
        at: item.id
        related: {the earlier item: "same[0].id"}
        message: an earlier item also has the id `${item.id}`
      - id: foreign_slice
        says: A slice is named for its window, as `W3.b` is for `W3`.
        each: item in doc.evidence
        when: places_someone(item) and item.slice is not None
        require: starts_with(item.slice, item.window + '.')
        at: item.slice
        message: the slice `${item.slice}` is not in the window `${item.window}`, whose slices start with `${item.window}.`
      - id: culprit_not_suspect
        says: The culprit is one of the suspects.
        when: doc.crime is not None and doc.suspects
        require: doc.crime.culprit in doc.suspects
        at: doc.crime.culprit
        message: the culprit `${doc.crime.culprit}` is not one of the suspects
      - id: misspelt_name
        says: Each person, window, slice, place, item, motive and type of device is spelt one way throughout.
        each: n in naming if n.typos for holder in name_holders for field, written in items(holder)
        let: {meant: "n.typos[written] if field in n.fields and is_string(written) else None"}
        when: meant is not None
        at: written
        message: "`${written}` differs from `${meant}` only in case or spacing"
        data: &typo {written: "${written}", meant: "${meant}"}
        fix: [{set: written, to: "${meant}"}]
      - id: misspelt_field
        says: No unknown field is one slip from a known one.
        each: k in object_kinds if k.typos for holder in k.holders for written, value in items(holder or {})
        let: {meant: "k.typos[written]"}
        when: meant is not None
        at: value
        # Beside the known field, it hides nothing. A plural may as well be a field of its own.
        severity: ${'warning' if meant in keys(holder or {}) or written == meant + 's' else 'error'}
        message: no rule reads the field `${written}`; is it meant to be `${meant}`?
        data: *typo
      - id: unknown_slice
        says: A window that has ticks has the slices ${join(params.slices)}.
        each: f in facts
        when: f.slice is not None and params.windows[f.window] is not None and starts_with(f.slice, f.window + '.')
        require: f.slice in known_slices or respellings([f.slice], known_slices)
        severity: warning
        message: ${f.window} has no slice `${f.slice}`, so this conflicts with nothing in the slices that it has
      - &unknown_method
        id: unknown_method
        says: A `methodTag` is one of the known methods.
        each: item in doc.evidence
        when: item.kind == 'physical' and item.methodTag is not None
        require: params.methods[item.methodTag] is not None
        at: item.methodTag
        severity: warning
        message: the method `${item.methodTag}` is not in the param `methods`, so it shows no kind of crime
      - id: hard_contradiction
        says: No two facts about a person contradict each other outright.
        each: c in hard_clashes
        at: c.b
        related: &other_item {the other item: c.a}
        severity: warning
        message: &clash >-
          ${c.subject} in ${c.a.window}: ${c.a.id} says ${c.a.place}, ${c.b.id} says ${c.b.place} (${c.rule})
        data: &pair {a: "${c.a.id}", b: "${c.b.id}", subject: "${c.subject}", rule: "${c.rule}"}
      - id: soft_tension
        says: Facts about a person agree on where they were.
        each: c in clashes
        when: c.level == 'SOFT_TENSION'
        at: c.b
        related: *other_item
        severity: info
        message: *clash
        data: *pair
    summary:
      suspects: "{s.id: {'hard': s.hard, 'soft': s.soft} for s in sorted(ranking, by=['name'])}"
      accused: first(s.id for s in ranking)
      signal:
        when: doc.crime is not None
        value: culprits_signal
      keystone:
        when: keystone is not None
        value: "[keystone.a.id, keystone.b.id]"
    views:
      clashes: &clashes
        each: a, b in pairs(facts, by=['subject', 'window'])
        when: verdict.out.level != 'NO_CONTRADICTION'
        fields:
          a: a
          b: b
          subject: a.subject
          verdict: compare(a=a, b=b)
          rule: verdict.rule
          level: verdict.out.level
      # What the param `ranking` can sort by.
      standings:
        each: suspect in sorted(doc.suspects or unique([f.subject for f in facts]))
        fields:
          id: suspect
          name: lower(suspect)
          hard: hard[suspect] or 0
          soft: soft[suspect] or 0
          motive: 1 if motives[suspect] else 0
      # Each kind of name, and each kind of object, with its typos and what they were meant to be.
      naming:
        each: kind, listed in items(params.name_fields)
        fields:
          fields: listed
          typos: respellings(field_values(name_holders, listed), known_names[kind] or [])
      object_kinds:
        each: kind, known in items(params.optional_fields)
        fields:
          holders: >-
            [doc] if kind == 'case' else [doc.crime] if kind == 'crime' else
            [item for item in doc.evidence if item.kind == kind]
          typos: slips(field_names(holders), known, params.real_words)
    let:
      facts: facts_of(doc.evidence)
      ids: counts(item.id for item in doc.evidence)
      hard_clashes: &hard_clashes "[c for c in clashes if c.level == 'HARD_CONTRADICTION']"
      # A contradiction counts against the person whom it is about.
      hard: counts(c.subject for c in hard_clashes)
      soft: counts(c.subject for c in clashes if c.level == 'SOFT_TENSION')
      motives: counts(item.suspect for item in doc.evidence if item.kind == 'motive')
      ranking: sorted(standings, by=params.ranking)
      # What gives the culprit away, if the case says who that is.
      caught: "[c for c in hard_clashes if is_about(doc.crime, c.a)]"
      broken_alibis: "[c for c in caught if breaks_alibi(c)]"
      double_sightings: "[c for c in caught if not breaks_alibi(c)]"
      culprits_signal: signal_of(doc.crime, facts, caught)
      # The pair behind that signal.
      keystone: >-
        first(broken_alibis) if culprits_signal.type == 'hard_claim_contradiction' else
        first(double_sightings) if culprits_signal.type == 'hard_presence_conflict' else None
      # Typos. A name that is not known takes its commonest spelling.
      known_slices: "[window + '.' + part for window in keys(params.windows) for part in params.slices]"
      known_names: >-
        {'person': doc.suspects, 'window': keys(params.windows), 'slice': known_slices,
         'device': params.movement_devices, 'motive': params.not_motives}
      name_holders: doc.evidence + ([] if doc.crime is None else [doc.crime])
    examples:
      - name: one lie outweighs any tension
        doc: &cake
          crime: *crime
          evidence:
            - {id: alibi, kind: testimony, witness: theo, claimType: STAY, window: W3, place: library}
            - {id: camera, kind: device_log, deviceType: camera, actor: theo, window: W3, place: hall}
            - {id: stayed, kind: testimony, witness: ines, claimType: STAY, window: W3, place: garden}
            - {id: door, kind: device_log, deviceType: door_sensor, actor: ines, window: W3, place: hall}
        finds: [hard_contradiction, soft_tension]
        summary:
          accused: theo
          suspects: {ines: {hard: 0, soft: 1}, theo: {hard: 1, soft: 0}}
          signal: {type: hard_claim_contradiction, strength: strong}
          keystone: [alibi, camera]
      - name: a muddled case
        doc:
          suspects: [ines]
          crime: *crime
          evidence:
            - {id: seen, kind: presence, npc: ines, window: W3, place: hall}
            - {id: seen, kind: presence, npc: ines, window: W4, slice: W3.a, place: hall}
        finds: [repeated_id, foreign_slice, culprit_not_suspect]
      - name: typed in haste
        doc:
          suspects: [theo]
          evidence:
            - {id: seen, kind: presence, npc: Theo, window: W3, slice: W3.d, place: hall}
            - {id: camera, kind: device_log, actr: theo, window: W3, place: attic}
            - {id: crumbs, kind: physical, methodTag: nibbled}
        finds: [misspelt_name, misspelt_field, unknown_slice, unknown_method]

  review:
    about: Checks the contradictions and the signal that a model found in a case against those that the rules find.
    schema: review
    inputs: {case: case}
    rules:
      - id: unknown_fact
        says: Each contradiction names two of the facts that you were given, by their ids.
        each: c in doc.contradictions for id in unique([c.a, c.b])
        require: ids[id] is not None
        at: c
        message: no fact has the id `${id}`
      - id: not_hard
        says: List a pair of facts only if its level is HARD_CONTRADICTION.
        each: c in reported
        when: ids[c.item.a] is not None and ids[c.item.b] is not None
        require: c.clash is not None
        at: c.item
        message: "`${c.item.a}` and `${c.item.b}` are not in a hard contradiction"
      - id: wrong_subject
        says: A contradiction's `subject` is the `subject` of its two facts.
        each: c in reported
        when: c.clash is not None
        require: c.item.subject == c.clash.subject
        at: c.item.subject
        message: these facts are about `${c.clash.subject}`, not `${c.item.subject}`
      - id: wrong_rule
        says: A contradiction's `rule` is the first rule that fits its two facts.
        each: c in reported
        when: c.clash is not None
        require: c.item.rule == c.clash.rule
        at: c.item.rule
        message: the first rule that fits is `${c.clash.rule}`, not `${c.item.rule}`
      - id: repeated_pair
        says: List each pair of facts once.
        each: same in group(reported, by=['key']) for c in same[1:]
        at: c.item
        message: "`${c.item.a}` and `${c.item.b}` are listed again"
        fix: [{remove: c.item}]
      - id: missed
        says: List every pair of facts whose level is HARD_CONTRADICTION.
        each: c in hard_clashes
        require: reported_keys[pair_key(c.a.id, c.b.id)] is not None
        at: doc.contradictions
        message: "`${c.a.id}` and `${c.b.id}` are in a hard contradiction (${c.rule}), and are not listed"
      - id: wrong_signal
        says: The `signal` is the first one that holds, or null if no crime is given.
        require: doc.signal == true_signal
        at: doc.signal
        message: the signal is ${true_signal or 'null'}, not ${doc.signal or 'null'}
    views:
      clashes: *clashes
      reported:
        each: c in doc.contradictions
        fields: {item: c, key: "pair_key(c.a, c.b)", clash: "by_key[key]"}
    let:
      facts: facts_of(case.evidence)
      ids: counts(f.id for f in facts)
      hard_clashes: *hard_clashes
      by_key: "{pair_key(c.a.id, c.b.id): c for c in hard_clashes}"
      reported_keys: counts(c.key for c in reported)
      caught: "[c for c in hard_clashes if is_about(case.crime, c.a)]"
      true_signal: None if case.crime is None else signal_of(case.crime, facts, caught).type
    examples:
      - name: the right reading
        given: {case: *cake}
        doc:
          contradictions: [&lie {a: camera, b: alibi, subject: theo, rule: stay_vs_device_presence}]
          signal: hard_claim_contradiction
      - name: a tension for a lie
        given: {case: *cake}
        doc: {contradictions: [{<<: *lie, a: stayed, b: door}, {<<: *lie, a: diary}], signal: null}
        finds: [not_hard, unknown_fact, missed, wrong_signal]
      - name: the right pair, badly told
        given: {case: *cake}
        doc: {contradictions: [*lie, {<<: *lie, subject: ines, rule: stay_vs_witness}], signal: hard_claim_contradiction}
        finds: [wrong_subject, wrong_rule, repeated_pair]

  pair:
    about: Compares two items of a case, by their ids.
    schema: case
    inputs: {a: {type: string}, b: {type: string}}
    rules:
      - id: same_item
        says: An item is compared with another.
        when: a == b
        message: cannot compare `${a}` with itself
      - id: unknown_item
        says: Each id names an item.
        each: id in unique([a, b])
        require: any(item.id == id for item in named)
        message: no item has the id `${id}`
      - id: places_nobody
        says: An item that places nobody conflicts with nothing.
        each: item in named
        require: facts_of([item])
        severity: info
    summary:
      level: maybe(verdict.out.level) or 'NO_CONTRADICTION'
      rule: maybe(verdict.rule) or 'places_nobody'
    let:
      named: "[item for item in doc.evidence if item.id in [a, b]]"
      verdict: first(compare(a=x, b=y) for x, y in pairs(facts_of(named)))
    examples:
      - {doc: *cake, given: {a: alibi, b: camera}, summary: {level: HARD_CONTRADICTION, rule: stay_vs_device_presence}}
      - {doc: *cake, given: {a: diary, b: diary}, finds: [same_item, unknown_item]}
      - doc: {evidence: [{id: crumbs, kind: physical}]}
        given: {a: crumbs, b: diary}
        finds: [unknown_item, places_nobody]

  clues:
    about: Reads what happened, when and where from physical items, and why from the accused's motives.
    schema: case
    inputs: {accused: {schema: {type: string}, optional: true}}
    rules:
      - id: no_clue
        says: A physical item with a `methodTag` shows what happened.
        require: marked
        severity: warning
        message: no physical item has a `methodTag`, so nothing shows what happened, when or where
      - *unknown_method
    summary:
      what: prevailing([params.methods[mark.methodTag] for mark in trail if mark.methodTag is not None])
      when: >-
        prevailing([mark.window for mark in left]) or prevailing([mark.window for mark in disturbed])
        or prevailing([mark.window for mark in trail])
      where: >-
        prevailing([mark.place for mark in left]) or prevailing([mark.place for mark in disturbed])
        or prevailing([mark.place for mark in overheard])
      why: first(sorted(commonest(motives)))
    let:
      marked: "[item for item in doc.evidence if item.kind == 'physical' and item.methodTag is not None]"
      # A planted clue stands alone. The real item leaves a mark where it was, and another where it ends up.
      trails: group(marked, by=['item'])
      trail: "[mark for marks in trails if len(marks) == max(len(each) for each in trails) for mark in marks]"
      # A mark that is not `found` may be at the scene. Of several, that is where devices logged someone unnamed.
      left: "[mark for mark in trail if not mark.found]"
      unnamed: "[item for item in doc.evidence if item.kind == 'device_log' and item.actor is None]"
      disturbed: >-
        [mark for mark in left for log in unnamed if log.place == mark.place and mark.window in [None, log.window]]
      # Failing that, it is where witnesses noticed someone whom they could not name.
      strangers: >-
        [item for item in doc.evidence if item.kind == 'testimony' and item.subject is None and not is_own_word(item)]
      overheard: >-
        [mark for mark in left for seen in strangers
         if stated_place(seen) == mark.place and mark.window in [None, seen.window]]
      motives: >-
        [item.motiveHint for item in doc.evidence
         if item.kind == 'motive' and item.suspect == accused and item.motiveHint not in params.not_motives]
    examples:
      - doc:
          evidence:
            - {id: planted, kind: physical, item: clock, methodTag: broke, place: hall, window: W1}
            - {id: crumbs, kind: physical, item: cake, methodTag: grabbed, place: attic, window: W3, found: true}
            - {id: plate, kind: physical, item: cake, methodTag: grabbed, place: kitchen}
            - {id: diet, kind: motive, suspect: theo, motiveHint: greed}
        given: {accused: theo}
        summary: {what: theft, when: W3, where: kitchen, why: greed}
      - {doc: *cake, finds: [no_clue]}
      - doc: {evidence: [{id: crumbs, kind: physical, methodTag: nibbled}]}
        finds: [unknown_method]
        summary: {what: null}

  scene:
    about: Lists the chains that tie the culprit to the scene, and the event that would break their alibi.
    schema:
      allOf: [{$ref: case}]
      required: [crime]
      properties:
        places: {$ref: "evidence/world.json#/properties/places"}
        devices: {$ref: "evidence/world.json#/properties/devices"}
    rules:
      - id: no_chain
        says: A credible witness or a device has the culprit at the scene, or next to it.
        require: chains
        at: doc.crime
        severity: warning
        message: nothing has `${doc.crime.culprit}` at or next to `${doc.crime.place}` in ${doc.crime.window}
    summary:
      chains: sorted(chains, by=['-confidence'])
      event: first([e for e in events if e.device] + events)
    views:
      chains:
        each: f in facts
        when: f.place in [doc.crime.place] + next_to_scene(doc) and f.semantic != 'claim' and is_credible(f)
        fields:
          items: "[f.id] + marks"
          semantic: f.semantic
          confidence: params.chain_confidence[f.semantic] or 0
      # The events that could be injected. One in a room that has the device comes first in the summary.
      events:
        each: room in sorted(next_to_scene(doc))
        when: room not in taken
        fields:
          type: params.injection.type
          deviceType: params.injection.deviceType
          place: room
          device: first(d.id for d in doc.devices or [] if d.place == room and d.type == deviceType)
          actor: doc.crime.culprit
          window: doc.crime.window
    let:
      facts: "[f for f in facts_of(doc.evidence) if is_about(doc.crime, f)]"
      marks: >-
        [item.id for item in doc.evidence
         if item.kind == 'physical' and item.place == doc.crime.place and item.window == doc.crime.window]
      # At the scene the event would lose its actor, and in the room of the alibi it would confirm the lie.
      taken: "[doc.crime.place] + [f.place for f in facts if is_alibi(f)]"
    examples:
      - doc: {<<: *cake, places: [{id: kitchen, adjacent: [hall]}]}
        summary: {chains: [{items: [camera], semantic: presence, confidence: 0.8}]}
      - {doc: *cake, finds: [no_chain], summary: {event: null}}

  events:
    about: Checks what really happened, and lists the rooms that the culprit may claim to have stayed in.
    schema: world
    rules:
      - id: unknown_window
        says: The crime and every event are in one of the windows.
        each: e in [doc.crime] + doc.events
        require: e.window in keys(params.windows)
        at: e.window
        message: there is no window `${e.window}`; expected ${join(keys(params.windows))}
      - id: unknown_place
        says: The crime, every event and every device are in one of the places.
        each: e in [doc.crime] + doc.events + (doc.devices or [])
        require: e.place in rooms
        at: e.place
        message: there is no place `${e.place}`; expected ${join(rooms)}
      - id: unknown_neighbour
        says: A place lies next to other places.
        each: p in doc.places for room in p.adjacent
        require: room in rooms and room != p.id
        message: "`${room}` is not another of the places"
    summary:
      # An alibi in the scene's only neighbour would leave no room for an injected event.
      alibis: "[room for room in clean if [room] != next_to_scene(doc)] or clean or away[:1] or rooms"
    let:
      rooms: "[p.id for p in doc.places]"
      away: "[room for room in rooms if room != doc.crime.place]"
      clean: "[room for room in away if room != doc.crime.hiddenPlace]"
    examples:
      - doc:
          suspects: [theo]
          places: [{id: kitchen, adjacent: [attic]}]
          crime: *crime
          events: [{type: NPC_MOVE, actor: ines, window: W7, place: moon}]
        finds: [unknown_window, unknown_place, unknown_neighbour]
      - doc: {suspects: [theo], places: [{id: kitchen, adjacent: []}], crime: *crime, events: []}
        finds: []

  tier:
    about: Gives what the cases of a tier are generated from. All tiers share one house.
    schema: {type: integer}
    rules:
      - id: unknown_tier
        says: A tier is one of ${join(keys(params.tiers))}.
        require: str(doc) in keys(params.tiers)
        message: there is no tier `${doc}`; expected ${join(keys(params.tiers))}
    summary:
      house: params.house
      windows: params.windows
      methods: "{tag: kind for tag, kind in items(params.methods) if tag not in params.unstaged_methods}"
      noise: params.tiers[str(doc)]
      script: params.script
    examples:
      - {doc: 0, finds: [unknown_tier]}

prompts:
  review:
    about: Asks for the hard contradictions of a case and for its signal, by the same rules.
    inputs: {case: case}
    let:
      facts: "[{name: value for name, value in items(f) if value is not None} for f in facts_of(case.evidence)]"
    reply: review
    system: evidence/review.system.j2
    user: evidence/review.user.j2
    sample:
      given:
        case:
          crime: {culprit: Ames, place: vault, window: noon}
          evidence:
            - {id: example-1, kind: testimony, witness: Ames, claimType: STAY, window: noon, place: porch}
            - {id: example-2, kind: device_log, deviceType: camera, actor: Ames, window: noon, place: stairs}
            - {id: example-3, kind: presence, npc: Boyd, window: noon, place: stairs}
      reply:
        contradictions: [{a: example-1, b: example-2, subject: Ames, rule: stay_vs_device_presence}]
        signal: hard_claim_contradiction
    examples:
      - {name: cake, given: {case: *cake}}

define:
  # The kinds of fact that `compare` tells apart.
  is_alibi(f): is_stay(f) and not is_movement(f)
  is_movement(f): f.semantic == 'movement'
  is_device_presence(f): f.source == 'device' and f.semantic == 'presence'
  is_sighting(f): f.source == 'testimony' and f.semantic == 'presence' and not is_stay(f)
  is_credible(f): (1 if f.confidence is None else f.confidence) >= params.witness_confidence
  # A STAY claim is a self-report. To have seen someone else stay is an observation like any other.
  is_stay(f): f.claimType == 'STAY' and is_self_report(f)
  is_self_report(f): f.semantic == 'claim' if f.ownWord is None else f.ownWord

  # Facts and rooms, as they bear on the crime.
  is_about(crime, f): crime is not None and f.subject == crime.culprit and f.window == crime.window
  has_culprit_at_scene(crime, f): is_about(crime, f) and f.place == crime.place and f.semantic == 'presence'
  breaks_alibi(clash): is_alibi(clash.a) or is_alibi(clash.b)
  # `caught` has the hard contradictions about the culprit in the window of the crime.
  signal_of(crime, facts, caught): >-
    signal(broken_alibi=any(breaks_alibi(c) for c in caught), in_two_places=any(not breaks_alibi(c) for c in caught),
           at_scene=any(has_culprit_at_scene(crime, f) for f in facts)).out
  pair_key(a, b): str(sorted([a, b]))
  next_to_scene(doc): "[room for p in doc.places or [] if p.id == doc.crime.place for room in p.adjacent]"

  # Reading items as facts. Three checks do so, and a view would belong to one.
  facts_of(items): "[f for f in [fact_of(item) for item in items if places_someone(item)] if f.subject is not None]"
  places_someone(item): item.kind in ['device_log', 'testimony', 'presence']
  fact_of(item): >-
    {'id': item.id, 'subject': person_of(item), 'place': stated_place(item), 'window': item.window,
     'slice': stated_slice(item), 'source': source_kind(item), 'semantic': semantic_of(item),
     'claimType': claim_type_of(item), 'ownWord': is_own_word(item), 'confidence': stated_confidence(item)}
  person_of(item): >-
    item.actor if item.kind == 'device_log' else
    item.npc if item.kind == 'presence' else
    item.subject or (item.witness if claims_stay(item) or item.semantic == 'claim' else None)
  stated_place(item): (item.kind == 'testimony' and item.subjectPlace) or item.place or ''
  # A STAY claim covers its whole window.
  stated_slice(item): None if claims_stay(item) else item.slice
  stated_confidence(item): item.confidence if item.kind == 'testimony' and item.confidence is not None else 1
  source_kind(item): "'device' if item.kind == 'device_log' else 'testimony'"
  semantic_of(item): >-
    item.semantic if item.semantic is not None else
    'claim' if claims_stay(item) else
    'movement' if item.kind == 'device_log' and item.deviceType in params.movement_devices else
    'presence'
  claim_type_of(item): >-
    item.claimType if item.kind == 'testimony' else
    'STAY' if is_own_word(item) else None
  claims_stay(item): is_own_word(item) and claim_type_of(item) == 'STAY'
  # Testimony with no subject that is marked as a sighting is of someone unnamed, not of the witness.
  is_own_word(item): >-
    (item.kind == 'testimony'
     and (item.subject == item.witness or (item.subject is None and item.semantic in [None, 'claim'])))
    or (item.kind == 'presence' and item.semantic == 'claim')

  # What an observer makes of an event.
  semantic_seen(o): >-
    terms.event[o.type].semantic if o.deviceType is None else
    'movement' if o.deviceType in params.movement_devices else 'presence'
  told(who, o): who + ' ' + terms.event[o.type].says + ' the ' + o.reportedPlace

  # The name that comes most often. A tie shows nothing, so the order of the items never decides.
  prevailing(names): sole_item(commonest(names))
  commonest(names): most_counted(counts(name for name in names if name is not None))
  most_counted(tally): with_count(tally, max(values(tally), default=0))
  with_count(tally, wanted): "[name for name, count in items(tally) if count == wanted]"
  sole_item(list): list[0] if len(list) == 1 else None

schemas:
  case: evidence/case.json
  item: evidence/item.json
  fact: evidence/fact.json
  crime: evidence/crime.json
  world: evidence/world.json
  observation: evidence/observation.json
  setting: evidence/setting.json
  review: evidence/review.json
