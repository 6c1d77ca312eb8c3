# yaml-language-server: $schema=../schemas/pack.schema.json
# Compatible with the hard repair of Phase Loop Dynamics (PLD), by Kiyoshi Sasano, CC BY 4.0.
format: 1
pack: repair
version: 1.0.0
about: Decides when an agent that has drifted is reset, and audits the log of its repairs.

params:
  # A drift is acted on from this confidence.
  min_confidence: 0.55
  # A drift seen this often since the last healthy turn is persistent.
  persistent_repeats: 2
  # Soft repairs that may be tried between two healthy turns.
  max_soft_repairs: 2

terms:
  drift:
    D1_instruction: The agent misreads what it was asked to do.
    D2_context: The agent's memory contradicts itself, or has lost a constraint.
    D3_flow: The agent loops, or takes its steps out of order.
    D4_tool: A tool failed.
    D5_information: The agent states something false.
  action:
    none: Carry on.
    soft: Correct the agent, and keep its memory.
    hard: Reset the agent, tell the user, and confirm the task before going on.
    failover: Stop, and hand the task to a person or another system.
  repair:
    R1_clarify: Ask what was meant.
    R2_soft_repair: Point out the fault, and try again.
    R5_hard_reset: Clear the corrupted state, and agree on the task anew.
  # A reset clears all that it does not keep. `notice` is what the user is told.
  level:
    L1:
      says: A local reset undoes the last step.
      keeps: [session_id, identity, constraints, goal, notes, earlier_steps]
      notice: My last step went wrong, so I have undone it.
    L2:
      says: A thread reset forgets the task, and keeps who the user is and their constraints.
      keeps: [session_id, identity, constraints]
      notice: I lost track of the task, so I have cleared my work on it.
    L3:
      says: A full reset forgets the whole conversation.
      keeps: [session_id]
      notice: What I remembered was not reliable, so I have cleared all of it.
    L4:
      says: A cold start begins a new session.
      keeps: []
      notice: I have started a new session, with nothing from the last one.

schemas:
  event: repair/event.json
  session: repair/session.json
  signal: repair/signal.json
  state: repair/state.json
  words: {type: string, pattern: \S}
  constraints: {type: array, items: {$ref: words}}

define:
  is_persistent(drift): >-
    drift.code == 'D3_flow'
    or (drift.code in ['D1_instruction', 'D5_information'] and drift.repeats >= params.persistent_repeats)
  # No reset mends a broken tool.
  reset_is_due(drift, state): >-
    drift.code != 'D4_tool' and (drift.critical or (state.soft_repairs >= 1 and is_persistent(drift)))

decisions:
  plan:
    about: What to do about a drift. A reset is due if the drift is critical, or persists after a soft repair.
    inputs: {drift: signal, state: state}
    outputs:
      action: action
      code: {schema: repair, optional: true}
      level: {schema: level, optional: true}
    hit: first
    rules:
      - id: requested
        says: A request for a reset gets a cold start.
        when: state.reset_requested
        then: {action: hard, code: R5_hard_reset, level: L4}
      - id: uncertain
        says: A drift with a confidence under ${params.min_confidence} is left alone.
        when: drift.confidence < params.min_confidence
        then: {action: none, code: null, level: null}
      - id: reset_failed
        says: When a reset is due and one was already tried, another will not help.
        when: reset_is_due(drift, state) and state.hard_repairs >= 1
        then: {action: failover, code: null, level: null}
      - id: reset_step
        says: When a reset is due for a loop, the last step is undone.
        when: reset_is_due(drift, state) and drift.code == 'D3_flow'
        then: {action: hard, code: R5_hard_reset, level: L1}
      - id: reset_thread
        says: When a reset is due for a misread instruction or a corrupted context, the task is forgotten.
        when: reset_is_due(drift, state) and drift.code in ['D1_instruction', 'D2_context']
        then: {action: hard, code: R5_hard_reset, level: L2}
      - id: reset_context
        says: When a reset is due for false facts, the whole conversation is forgotten.
        when: reset_is_due(drift, state) and drift.code == 'D5_information'
        then: {action: hard, code: R5_hard_reset, level: L3}
      - id: soft_exhausted
        says: After ${params.max_soft_repairs} soft repairs, another will not help.
        when: state.soft_repairs >= params.max_soft_repairs
        then: {action: failover, code: null, level: null}
      - id: clarify
        says: A misread instruction is clarified.
        when: drift.code == 'D1_instruction'
        then: {action: soft, code: R1_clarify, level: null}
    otherwise:
      id: correct
      says: Any other drift is corrected in place.
      then: {action: soft, code: R2_soft_repair, level: null}
    invariants:
      - id: no_reset_on_uncertainty
        says: Unless one was requested, there is no reset on an uncertain drift.
        when: not state.reset_requested and drift.confidence < params.min_confidence
        always: out.action != 'hard'
      - id: soft_repair_first
        says: Unless one was requested or the drift is critical, there is no reset before a soft repair.
        when: not state.reset_requested and not drift.critical and state.soft_repairs == 0
        always: out.action != 'hard'
      - id: never_two_resets
        says: Unless one was requested, there are never two resets in a row.
        when: not state.reset_requested and state.hard_repairs >= 1
        always: out.action != 'hard'
      - id: one_hard_code
        says: A hard repair's code is always R5_hard_reset, and it has a level.
        when: out.action == 'hard'
        always: out.code == 'R5_hard_reset' and out.level is not None
    examples:
      - name: a first loop
        given:
          drift: &loop {code: D3_flow, confidence: 0.55, critical: false, repeats: 1}
          state: &fresh {soft_repairs: 0, hard_repairs: 0, reset_requested: false}
        rule: correct
        then: {action: soft, code: R2_soft_repair}
      - name: a loop after a soft repair
        given: {drift: *loop, state: &corrected {<<: *fresh, soft_repairs: 1}}
        rule: reset_step
        then: {action: hard, code: R5_hard_reset, level: L1}
      - {name: a loop after a reset, given: {drift: *loop, state: {<<: *corrected, hard_repairs: 1}}, rule: reset_failed}
      - {name: perhaps a loop, given: {drift: {<<: *loop, confidence: 0.54}, state: *corrected}, rule: uncertain}
      - {name: misread once, given: {drift: {<<: *loop, code: D1_instruction}, state: *corrected}, rule: clarify}
      - name: misread twice
        given: {drift: {<<: *loop, code: D1_instruction, repeats: 2}, state: *corrected}
        rule: reset_thread
      - name: a constraint overwritten
        given: {drift: {<<: *loop, code: D2_context, critical: true}, state: *fresh}
        rule: reset_thread
      - name: wrong despite a correction
        given: {drift: {<<: *loop, code: D5_information, repeats: 2}, state: *corrected}
        rule: reset_context
      - name: a tool that stays down
        given: {drift: {<<: *loop, code: D4_tool, critical: true, repeats: 3}, state: {<<: *fresh, soft_repairs: 2}}
        rule: soft_exhausted
      - name: start over
        given: {drift: {<<: *loop, confidence: 0}, state: {<<: *fresh, hard_repairs: 1, reset_requested: true}}
        rule: requested

prompts:
  acknowledge:
    about: Tells the user of a reset.
    inputs: {level: level}
    user: repair/acknowledge.j2
    examples:
      - {name: thread, given: {level: L2}}
  confirm:
    about: Asks the user, after a reset, to confirm the goal and the constraints.
    inputs: {goal: {schema: words, optional: true}, constraints: constraints}
    user: repair/confirm.j2
    examples:
      - {name: known, given: &task {goal: book a hotel in Leeds, constraints: [four stars, under £150]}}
      - {name: forgotten, given: {constraints: []}}
  reenter:
    about: States the goal, the constraints and the next action, before work goes on.
    inputs: {goal: words, constraints: constraints, next_action: words}
    user: repair/reenter.j2
    examples:
      - {name: hotel, given: {<<: *task, next_action: search again}}
