format: 1
pack: strict_evidence
version: 1.0.0
extends: evidence
params:
  witness_confidence: 0.4
  movement_devices: [door_sensor, turnstile]
  ranking: [-hard, -motive, name]
  injection: {type: CAMERA_SNAPSHOT, deviceType: camera, for: [weak]}
# A vocabulary as the release had it.
terms:
  event:
    NPC_MOVE: {says: walked into, semantic: presence}
    ACTIVITY_STARTED: {says: was busy in, semantic: presence, claimType: STAY}
    ITEM_TAKEN: {says: took something from, semantic: presence}
    MOTION_DETECTED: {says: set off a sensor in, semantic: presence, device: motion_sensor}
    CAMERA_SNAPSHOT: {says: was on camera in, semantic: presence, device: camera}
    DOOR_OPENED: {says: opened a door of, semantic: movement}
    DOOR_CLOSED: {says: closed a door of, semantic: movement}
decisions:
  compare:
    rules:
      - id: two_sure_witnesses
        before: witness_disagree
        when: is_sighting(a) and is_sighting(b) and is_credible(a) and is_credible(b)
        then: {level: HARD_CONTRADICTION}
      - {id: different_slice, drop: true}
    invariants:
      - {id: two_witnesses_never_hard, drop: true}
    examples: []
checks:
  case:
    rules:
      - {id: hard_contradiction, severity: error}
      - {id: unsure, each: f in facts, require: is_credible(f), severity: info, message: "${f.id} is unsure"}
    summary:
      disputed: "[[c.a.id, c.b.id, c.rule, c.level] for c in clashes]"
    examples:
      - name: our own
        doc:
          evidence:
            - {id: one, kind: testimony, witness: ada, subject: bo, window: W1, slice: W1.a, place: hall, confidence: 0.4}
            - {id: two, kind: testimony, witness: cy, subject: bo, window: W1, slice: W1.b, place: yard}
            - {id: far, kind: testimony, witness: cy, subject: ada, window: W2, place: yard, confidence: 0.2}
        finds: [hard_contradiction, unsure]
        summary: {accused: bo, disputed: [[one, two, two_sure_witnesses, HARD_CONTRADICTION]]}
