format: 1
pack: hard_employees
version: 1.0.0
extends: hard_cases
params:
  subject: employee
decisions:
  layer:
    rules:
      - {id: complementarity, says: Three records repeat one path., when: records >= 3 and paths == 1}
    examples: []
checks:
  assess:
    examples:
      - name: our own
        doc: [{subject_id: e1, text: floor 3}, {subject_id: e1, text: 3rd floor}]
        given: {hierarchy: {components: {leeds: {levels: {floor: [3]}}, porto: {levels: {floor: [3, 4]}}}}}
        finds: [collision_position]
  flags:
    examples: []
prompts:
  audit:
    reply: flags
    system: {text: '{% include "hard_cases:instructions.j2" %}'}
    examples:
      - {name: our own, given: {}}
