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

terms:
  level:
    HARD_CONTRADICTION: Both cannot be true.
    SOFT_TENSION: They disagree in a way that honest people and working devices can.
    NO_CONTRADICTION: Both can be true.
  semantic:
    presence: The person was at the place.
    movement: The person crossed a boundary of the place.
    claim: The person's own account of where they were.

schemas:
  case: evidence/case.json
  item: evidence/item.json
  fact: evidence/fact.json

define:
  # Reading an item as a fact.
  places_someone(item): item.kind in ['device_log', 'testimony', 'presence']
  is_own_word(item): item.kind == 'testimony' and item.subject in [None, item.witness]
  claims_stay(item): >-
    (is_own_word(item) and item.claimType == 'STAY')
    or (item.kind == 'presence' and item.semantic == 'claim')
  semantic_of(item): >-
    item.semantic or (
      'claim' if claims_stay(item) else
      'movement' if item.kind == 'device_log' and item.deviceType in params.movement_devices else
      'presence')
  person_of(item): >-
    item.actor if item.kind == 'device_log' else
    item.npc if item.kind == 'presence' else
    item.subject or (item.witness if claims_stay(item) or item.semantic == 'claim' else None)
  fact_of(item): >-
    {
      'id': item.id,
      'subject': person_of(item),
      'place': (item.kind == 'testimony' and item.subjectPlace) or item.place,
      'window': item.window,
      'slice': None if claims_stay(item) else item.slice,
      'source': 'device' if item.kind == 'device_log' else 'testimony',
      'semantic': semantic_of(item),
      'stay': claims_stay(item),
      'confidence': item.confidence if item.kind == 'testimony' and item.confidence is not None else 1,
    }

  # The kinds of fact that the matrix tells apart.
  is_movement(f): f.semantic == 'movement'
  is_stay(f): f.stay and not is_movement(f)
  is_device_presence(f): f.source == 'device' and f.semantic == 'presence'
  is_sighting(f): f.source == 'testimony' and f.semantic == 'presence' and not f.stay
  is_credible(f): (1 if f.confidence is None else f.confidence) >= params.witness_confidence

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
        says: Between two slices of a window a person can move. A fact with no slice covers its whole window.
        when: a.slice is not None and b.slice is not None and a.slice != b.slice
        then: {level: NO_CONTRADICTION}
      - id: movement_vs_movement
        says: Two movements are a person walking.
        when: is_movement(a) and is_movement(b)
        then: {level: NO_CONTRADICTION}
      - id: stay_vs_device_presence
        says: A person claims to have stayed in one place, and a device has them in another.
        when: is_stay(a) and is_device_presence(b)
        then: {level: HARD_CONTRADICTION}
      - id: stay_vs_witness
        says: >-
          A person claims to have stayed in one place, and a witness with a confidence of at least
          ${params.witness_confidence} has them in another.
        when: is_stay(a) and is_sighting(b) and is_credible(b)
        then: {level: HARD_CONTRADICTION}
      - id: device_presence_conflict
        says: Two devices have a person in two places at once.
        when: is_device_presence(a) and is_device_presence(b)
        then: {level: HARD_CONTRADICTION}
      - id: stay_vs_movement
        says: A person claims to have stayed in one place, and was on the move at another.
        when: is_stay(a) and is_movement(b)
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

checks:
  case:
    about: Compares every two facts about one person in one window.
    schema: case
    let:
      read: "[fact_of(item) for item in doc.evidence if places_someone(item)]"
      facts: "[f for f in read if f.subject is not None]"
      clashes: >-
        [{'a': a, 'b': b, 'subject': a.subject, 'rule': verdict.rule, 'level': verdict.out.level}
         for a, b in pairs(facts, by=['subject', 'window'])
         for verdict in [compare(a=a, b=b)]
         if verdict.out.level != 'NO_CONTRADICTION']
      hard: counts(c.subject for c in clashes if c.level == 'HARD_CONTRADICTION')
      soft: counts(c.subject for c in clashes if c.level == 'SOFT_TENSION')
      ranking: >-
        sorted(
          [{'name': name, 'hard': hard[name] or 0, 'soft': soft[name] or 0,
            'motive': 1 if name in [item.suspect for item in doc.evidence if item.kind == 'motive'] else 0}
           for name in doc.suspects or unique([f.subject for f in facts])],
          by=['-hard', '-soft', '-motive', 'name'])
    rules:
      - id: hard_contradiction
        says: No two facts about a person contradict each other outright.
        each: c in clashes
        when: c.level == 'HARD_CONTRADICTION'
        at: c.b
        severity: warning
        message: &clash >-
          ${c.subject} in ${c.a.window}: ${c.a.id} says ${c.a.place}, ${c.b.id} says ${c.b.place} (${c.rule})
        data: &pair {a: "${c.a.id}", b: "${c.b.id}", subject: "${c.subject}", rule: "${c.rule}"}
      - id: soft_tension
        says: Facts about a person agree on where they were.
        each: c in clashes
        when: c.level == 'SOFT_TENSION'
        at: c.b
        severity: info
        message: *clash
        data: *pair
    summary:
      suspects: "{s.name: {'hard': s.hard, 'soft': s.soft} for s in sorted(ranking, by=['name'])}"
      accused: first(s.name for s in ranking)

prompts:
  review:
    about: Asks a model to read a case by the same matrix.
    inputs: {case: case}
    system: evidence/review.system.j2
    user: evidence/review.user.j2
