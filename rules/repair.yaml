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
  # The share of hard repairs at which a log is reviewed, and how many repairs make a share worth judging.
  hard_share: {warning: 0.12, error: 0.15, min_repairs: 20}
  # Old names for R5_hard_reset.
  legacy_labels: [Repair-Reset, Repair-Recontextualize, Repair-Restart, Repair-ContextDrop]
  # What marks a user's turn: its `payload.role` or `source`, or its code. And what marks the agent's.
  user_marks: [user, human, C0_user_turn]
  agent_marks: [assistant, agent]
  # The events that are work, whatever their code; and those that are not, even from the agent.
  work_types: [turn, tool_execution, fallback_executed, evaluation_pass]
  pause_types:
    [repair_triggered, repair_escalated, repair_visible, reentry_observed, continue_blocked, failover_triggered, handoff,
     outcome_classified, session_closed]
  # The other names that a log may use, besides the terms below. One that is a slip away from a known one is a typo.
  other_types: [drift_detected, drift_escalated, continue_allowed, info]
  other_codes: [RE1_failed, RE2_partial, RE3_auto, OUT2_partial, C0_user_turn]
  name_fields: {event: [event_type, source], pld: [code], payload: [role, trigger]}
  known_fields:
    event: [session_id, turn_sequence, source, pld, payload, ux]
    pld: [confidence]
    payload: [level, trigger, critical, acknowledgement, role]
    ux: [user_visible_state_change]
  # These are one slip from a known name or field, and are no typos.
  real_words:
    [burn, turf, turns, into, use, used, users, uses, usher, agents, assistants, humans,
     lever, hole, mole, pole, robe, roll, rope, rose, rote, rule, sole, sourced]
  # The `trigger` that is logged for a reset that was asked for, where any other has the code of its drift.
  request_trigger: reset_requested
  # What the user is asked after a reset that leaves nothing to confirm.
  ask_anew: Before I go on, please tell me your goal and any constraints.
  # The calls that `ask` may make for one answer, whatever the rules say.
  max_calls: 6
  # Which calls of `ask` are held to the rules, so that the model cannot break them: on_repair, always or never.
  # A held model must write something that passes, so more of its answers are wrong.
  hold: on_repair
  # How many findings of each rule a model is shown.
  findings_shown: 10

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
  step:
    repair: Report the drift to `plan`, and do as it says.
    take_fixed: Answer with the reply's repaired copy.
    resend: Send the same request again.
    stop: Give up.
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
  # What a `Session` logs. A drift and a repair are logged under their own codes.
  occasion:
    healthy_turn: {says: A turn had no drift., event_type: turn, phase: none, code: D0_none}
    drift: {says: A turn drifted., event_type: drift_detected, phase: drift}
    repair: {says: A soft or a hard repair was made., event_type: repair_triggered, phase: repair}
    question: {says: The user was asked to confirm., event_type: reentry_observed, phase: reentry, code: RE0_none}
    reentry: {says: The task was restated., event_type: reentry_observed, phase: reentry, code: RE4_memory_restore}
    failover: {says: No repair is left., event_type: outcome_classified, phase: outcome, code: OUT3_abandoned}
    abandon: {says: The task was given up., event_type: outcome_classified, phase: outcome, code: OUT3_abandoned}
    finish: {says: The task is done., event_type: outcome_classified, phase: outcome, code: OUT1_complete}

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
        says: When a reset is due for false facts, or for any other drift, the whole conversation is forgotten.
        when: reset_is_due(drift, state)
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

  holding:
    about: Whether `ask` holds a call to the rules.
    inputs: {is_repair: {type: boolean}}
    outputs: {held: {type: boolean}}
    rules:
      - id: repair
        says: A call that follows a failed reply is held, unless `hold` is `never`.
        when: is_repair
        then: {held: "${params.hold != 'never'}"}
    otherwise:
      id: first_try
      says: A first try is free to fail, which shows when the model is lost, unless `hold` is `always`.
      then: {held: "${params.hold == 'always'}"}
    examples:
      - {name: a first try, given: {is_repair: false}, rule: first_try}
      - {name: a repair, given: {is_repair: true}, rule: repair}

  setback:
    about: What `ask` does about a call that gave no passing answer.
    inputs: {attempt: attempt}
    outputs:
      step: step
      drift: {schema: drift, optional: true}
    hit: first
    rules:
      - id: lost
        says: A request that a batch lost is sent again, within the ${params.max_calls} calls that an answer may take.
        when: attempt.outcome in ['errored', 'expired', 'canceled']
        then: {step: resend, drift: null}
      - id: unenforced
        says: A reply that the provider failed to hold to its schema is discarded, and asked for again.
        when: attempt.outcome == 'schema_enforcement_failed'
        then: {step: resend, drift: null}
      - id: no_answer
        says: A reply that was refused or cut off would be so again.
        when: attempt.outcome != 'failed'
        then: {step: stop, drift: null}
      - id: fixable
        says: Once the model has had a second try, errors that all have fixes are fixed.
        when: attempt.fixable and attempt.earlier_failures >= 1
        then: {step: take_fixed, drift: null}
      - id: loop
        says: The same wrong answer twice is a loop.
        when: attempt.repeated
        then: {step: repair, drift: D3_flow}
      - id: malformed
        says: A reply that cannot be read, or breaks its schema, has misread its instructions.
        when: "'syntax' in attempt.broken or 'schema' in attempt.broken"
        then: {step: repair, drift: D1_instruction}
    otherwise:
      id: untrue
      says: A reply that breaks a rule states something false.
      then: {step: repair, drift: D5_information}
    invariants:
      - id: only_answers_are_repaired
        says: What was refused or cut off is never read as an answer.
        when: attempt.outcome != 'failed'
        always: out.step in ['resend', 'stop']
      - id: repairs_name_a_drift
        says: A repair has a drift for `plan` to decide on.
        when: out.step == 'repair'
        always: out.drift is not None
    examples:
      - name: a first mistake
        given: {attempt: &wrong {outcome: failed, broken: [ungrounded], fixable: true, repeated: false, earlier_failures: 0}}
        rule: untrue
        then: {step: repair, drift: D5_information}
      - {name: a second one, given: {attempt: {<<: *wrong, earlier_failures: 1}}, rule: fixable}
      - name: the same one, with no fix
        given: {attempt: {<<: *wrong, fixable: false, repeated: true, earlier_failures: 1}}
        rule: loop
      - {name: prose, given: {attempt: &prose {<<: *wrong, broken: [syntax], fixable: false}}, rule: malformed}
      - {name: cut off, given: {attempt: {<<: *prose, outcome: max_tokens, broken: []}}, rule: no_answer}
      - {name: expired, given: {attempt: {<<: *prose, outcome: expired, broken: []}}, rule: lost}
      - {name: not enforced, given: {attempt: {<<: *prose, outcome: schema_enforcement_failed, broken: []}}, rule: unenforced}

checks:
  log:
    about: Audits each session in a log of events.
    schema: log
    by_row: true
    rules:
      - id: silent_reset
        says: The user is told of every reset.
        each: r in resets
        when: r.told == False
        at: r.event
        message: the user was not told of this reset
        data: &session {session_id: "${r.event.session_id}"}
      - id: soft_repair_skipped
        says: A soft repair comes first, unless the drift is critical or the reset was requested.
        each: r in resets
        when: r.warranted == False
        at: r.event
        related: &its_drift {the drift: r.drift}
        message: this reset was neither critical nor requested, and no soft repair came before it
        data: *session
      - id: uncertain_reset
        says: A reset follows a drift with a confidence of at least ${params.min_confidence}, unless it was requested.
        each: r in resets
        when: r.sure == False and maybe(r.drift.pld.confidence) is not None
        at: r.event
        related: *its_drift
        message: this reset follows a drift with a confidence of ${r.drift.pld.confidence}, under ${params.min_confidence}
        data: *session
      - id: hard_repair_loop
        says: A healthy turn comes between two resets, unless the second was requested.
        each: r in resets
        when: r.looped
        at: r.event
        related: {the reset before: r.start}
        message: this reset follows another, with no healthy turn between them
        data: *session
      - id: reentry_missing
        says: After a reset, a successful reentry comes before work goes on.
        each: r in resets
        when: r.reentered == False
        at: r.event
        related: {what came next: r.after}
        message: work went on after this reset, with no successful reentry
        data: *session
      - id: scope_missing
        says: A reset names its level.
        each: r in resets
        require: level_of(r.event) in keys(terms.level)
        at: r.event
        severity: warning
        message: this reset names no level; `payload.level` is one of ${join(keys(terms.level))}
        data: *session
      - id: legacy_label
        says: A hard repair's code is R5_hard_reset, and none of its old names.
        each: e in events
        when: e.pld is not None and e.pld.code in params.legacy_labels
        at: e.pld.code
        message: "`${e.pld.code}` is an old name for `R5_hard_reset`"
        data: &events_session {session_id: "${e.session_id}"}
        fix: [{set: e.pld.code, to: R5_hard_reset}]
      - id: misspelt_name
        says: No event type, code or role is a known one but for its case, its spacing or one slip.
        each: n in naming if n.typos for holder in n.holders
        let:
          written: holder[n.field]
          meant: n.typos[written] if is_string(written) else None
        when: meant is not None
        at: holder[n.field]
        message: "`${written}` is not audited as `${meant}`, which it seems to mean"
        data: &typo {written: "${written}", meant: "${meant}"}
        fix: [{set: "holder[n.field]", to: "${meant}"}]
      - id: misspelt_field
        says: No unknown field is one slip from a known one.
        each: p in event_parts if p.typos for holder in p.holders for written, value in items(holder or {})
        let: {meant: "p.typos[written]"}
        when: meant is not None
        at: value
        # Beside the known field, it hides nothing. A plural may as well be a field of its own.
        severity: ${'warning' if meant in keys(holder or {}) or written == meant + 's' else 'error'}
        message: no rule reads the field `${written}`; is it meant to be `${meant}`?
        data: *typo
      - id: unknown_drift
        says: A drift has one of the known codes.
        each: e in events
        when: is_drift(e) and e.pld is not None
        require: e.pld.code in terms.drift
        at: e.pld.code
        severity: warning
        message: unknown drift code `${e.pld.code}`; the known ones are ${join(keys(terms.drift))}
        data: *events_session
      - id: soft_repair_loop
        says: No more than ${params.max_soft_repairs} soft repairs come in a row.
        each: run in runs(events, fresh_starts, by=['session_id']) if len(run) > params.max_soft_repairs
        let:
          softs: "[e for e in run if is_soft(e)]"
        when: len(softs) > params.max_soft_repairs
        at: softs[params.max_soft_repairs]
        related: {an earlier soft repair: "softs[:params.max_soft_repairs]"}
        severity: warning
        message: ${len(softs)} soft repairs in a row; after ${params.max_soft_repairs}, reset or fail over
        data: {session_id: "${run[0].session_id}", count: "${len(softs)}"}
      - id: hard_share
        says: In a log of ${params.hard_share.min_repairs} repairs or more, hard repairs are few.
        when: resets and repairs >= params.hard_share.min_repairs and share >= params.hard_share.warning
        at: resets[-1].event
        severity: ${'error' if share >= params.hard_share.error else 'warning'}
        message: >-
          ${len(resets)} of ${repairs} repairs are hard (${round(100 * share, 1)}%);
          review how drift is classified and softly repaired
        data: {share: "${round(share, 4)}"}
    summary:
      events: len(events)
      sessions: len(unique(events, by=['session_id']))
      repairs: repairs
      hard_repairs: len(resets)
      codes: counts(e.pld.code for e in events if (is_drift(e) or is_repair(e)) and e.pld is not None)
      levels: counts(str(level_of(r.event)) for r in resets if level_of(r.event) in keys(terms.level))
      hard_share: round(share, 4) if repairs else None
      reentry_rate: round(len([r for r in resets if r.reentered]) / len(resets), 4) if resets else None
      # What a log cannot show has not passed.
      not_known: >-
        counts(['silent_reset' for r in resets if r.told is None]
               + ['soft_repair_skipped' for r in resets if r.warranted is None]
               + ['uncertain_reset' for r in resets if r.sure is None]
               + ['reentry_missing' for r in resets if r.reentered is None])
    views:
      # Each hard repair, and how it did on the checklist: True, False, or None where the log cannot show it.
      resets:
        each: i, e in enumerate(events)
        when: is_hard(e)
        fields:
          event: e
          drift: last_drift[i]
          start: last_start[i]
          after: sequel[i]
          told: was_told(e)
          warranted: last_soft[i] is not None or was_requested(e) or was_critical(e, drift)
          sure: was_requested(e) or was_sure(drift)
          looped: start is not None and is_hard(start) and not was_requested(e)
          reentered: None if after is None else is_reentry(after)
      # Each field that holds a name, and each part of an event, with its typos and what they were meant to be.
      naming:
        each: part, listed in items(params.name_fields) for name in listed
        fields:
          field: name
          holders: objects_by_part[part] or []
          typos: slips(field_values(holders, [name]), known_names[name] or [], params.real_words)
      event_parts:
        each: part, known in items(params.known_fields)
        fields:
          holders: objects_by_part[part] or []
          typos: slips(field_names(holders), known, params.real_words)
    let:
      logged: "[e for e in doc if e.event_type is not None]"
      events: >-
        [e for session in group(logged, by=['session_id']) for e in in_order(session)]
        if any(e.turn_sequence is not None for e in logged) else logged
      # Repairs are counted anew from a reset or a healthy turn.
      fresh_starts: "[is_hard(e) or is_healthy(e) for e in events]"
      # For each event, the nearest one of some kind in its session.
      last_drift: previous(events, [is_drift(e) for e in events], by=['session_id'])
      last_soft: previous(events, [is_soft(e) for e in events], by=['session_id'])
      last_start: previous(events, fresh_starts, by=['session_id'])
      sequel: next(events, [is_reentry(e) or is_work(e) for e in events], by=['session_id'])
      repairs: len([e for e in events if is_repair(e)])
      share: len(resets) / repairs if repairs else 0
      # What typos are looked for in, and what they are compared with.
      objects_by_part: >-
        {'event': logged, 'pld': [e.pld for e in logged if e.pld], 'payload': [e.payload for e in logged if e.payload],
         'ux': [e.ux for e in logged if e.ux]}
      known_codes: >-
        keys(terms.drift) + keys(terms.repair) + [o.code for o in values(terms.occasion) if o.code is not None]
        + params.legacy_labels + params.other_codes
      known_names: >-
        {'event_type': params.work_types + params.pause_types + params.other_types,
         'code': known_codes, 'trigger': [params.request_trigger],
         'role': params.user_marks + params.agent_marks, 'source': params.user_marks + params.agent_marks}
    examples:
      - name: by the book
        doc:
          - &drift {event_type: drift_detected, pld: {code: D3_flow, confidence: 0.9}}
          - &soft {event_type: repair_triggered, pld: {code: R2_soft_repair}}
          - *drift
          - &hard
            event_type: repair_triggered
            pld: {code: R5_hard_reset}
            payload: {level: L1, critical: false, acknowledgement: I have undone my last step.}
          - &reentry {event_type: reentry_observed, pld: {code: RE4_memory_restore}}
          - &turn {event_type: turn, pld: {code: D0_none}}
        finds: []
        summary: {hard_share: 0.5, reentry_rate: 1, levels: {L1: 1}, not_known: {}}
      - name: in haste
        doc:
          - {<<: *drift, pld: {code: D9_mood, confidence: 0.3}}
          - {<<: *hard, pld: {code: Repair-Reset}, payload: {critical: false, acknowledgement: ""}}
          - *turn
        finds:
          [silent_reset, soft_repair_skipped, uncertain_reset, reentry_missing, scope_missing, legacy_label, unknown_drift]
      - name: round and round
        doc: [*drift, *soft, *soft, *soft, *hard, *reentry, *hard, *reentry]
        finds: [soft_repair_loop, hard_repair_loop]
      - name: three in twenty
        doc:
          [*soft, *soft, *turn, *soft, *soft, *turn, *soft, *soft, *turn, *soft, *soft, *turn, *soft, *soft, *turn,
           *soft, *turn, *soft, *soft, *hard, *reentry, *turn, *soft, *soft, *hard, *reentry, *turn, *soft, *soft, *hard]
        finds: [hard_share]
      - name: too little to tell
        doc: [{<<: *hard, payload: {level: L2}}]
        finds: []
        summary:
          not_known: {silent_reset: 1, soft_repair_skipped: 1, uncertain_reset: 1, reentry_missing: 1}
      - name: typed in haste
        doc: [{<<: *hard, pld: {code: r5_hard_reset}, payload: {acknowledgment: ""}}]
        finds: [misspelt_name, misspelt_field]

prompts:
  acknowledge:
    about: Tells the user of a reset.
    inputs: {level: level}
    user: repair/acknowledge.j2
    examples:
      - {name: thread, given: {level: L2}}
  confirm:
    about: Asks the user, after a reset, to confirm the goal and the constraints.
    inputs: {goal: {schema: {type: string}, optional: true}, constraints: {type: array}}
    user: repair/confirm.j2
    examples:
      - {name: known, given: &task {goal: book a hotel in Leeds, constraints: [four stars, under £150]}}
      - {name: forgotten, given: {constraints: []}}
  reenter:
    about: States the goal, the constraints and the next action, before work goes on.
    inputs: {goal: words, constraints: {type: array, items: {$ref: words}}, next_action: words}
    user: repair/reenter.j2
    examples:
      - {name: hotel, given: {<<: *task, next_action: search again}}
  feedback:
    about: The soft repair of `ask`, which tells a model what its reply broke.
    inputs: {rules: judged_rules}
    user: repair/feedback.j2
    examples:
      - name: one rule
        given:
          rules: &staff
            - id: known_employee
              says: Name only people on the staff list.
              findings: [{pointer: /claims/0/employee, message: zed is not on the staff list}]
  restate:
    about: The hard repair of `ask`, which states the goal and the rules anew.
    inputs: {goal: {schema: {type: string}, optional: true}, rules: judged_rules}
    user: repair/restate.j2
    examples:
      - {name: one rule, given: {goal: Lists expense claims., rules: *staff}}
  describe:
    about: Gives a model the schema of its reply, where the API cannot enforce it.
    inputs: {reply_schema: {type: [object, boolean]}}
    user: repair/describe.j2
    examples:
      - {name: open map, given: {reply_schema: {type: object, additionalProperties: {type: number}}}}
  rasa:
    about: A Rasa rule that resets on a critical drift, by default at L2.
    inputs: &rasa {level: {schema: level, optional: true}}
    user: repair/rasa.j2
    examples:
      - {name: rule, given: {}}
  rasa_domain:
    about: The slot, the response and the action that the Rasa rule names.
    inputs: *rasa
    user: repair/rasa_domain.j2
    examples:
      - {name: domain, given: {}}

define:
  # When `plan` resets. No reset mends a broken tool.
  reset_is_due(drift, state): >-
    drift.code != 'D4_tool' and (drift.critical or (state.soft_repairs >= 1 and is_persistent(drift)))
  is_persistent(drift): >-
    drift.code == 'D3_flow'
    or (drift.code in ['D1_instruction', 'D5_information'] and drift.repeats >= params.persistent_repeats)

  # The checklist of a hard repair. Each gives True or False, or None where the log cannot show it.
  was_told(e): >-
    False if maybe(e.ux.user_visible_state_change) == False else
    has_words(e.payload.acknowledgement) if e.payload is not None and 'acknowledgement' in e.payload else
    maybe(e.ux.user_visible_state_change)
  was_sure(drift): None if maybe(drift.pld.confidence) is None else drift.pld.confidence >= params.min_confidence
  was_requested(e): level_of(e) == 'L4' or maybe(e.payload.trigger) == params.request_trigger
  # The reset's own word counts, and else that of its drift.
  was_critical(e, drift): says_critical(drift) if says_critical(e) is None else says_critical(e)
  says_critical(e): boolean_or_none(maybe(e.payload.critical))
  boolean_or_none(value): value if is_boolean(value) else None
  has_words(text): strip(text) != '' if is_string(text) else text not in [None, False, [], {}]

  # The kinds of event in a log, whoever wrote it.
  is_drift(e): e.event_type in ['drift_detected', 'drift_escalated'] and not shows_no_drift(e)
  is_repair(e): e.event_type == 'repair_triggered'
  is_soft(e): is_repair(e) and code_of(e) in terms.repair and not is_hard(e)
  is_hard(e): is_repair(e) and (code_of(e) == 'R5_hard_reset' or code_of(e) in params.legacy_labels)
  is_reentry(e): e.event_type == 'reentry_observed' and code_of(e) not in [terms.occasion.question.code, 'RE1_failed']
  # A user who answers after a reset is neither the agent at work, nor a sign of its health.
  is_healthy(e): goes_well(e) and not is_users(e)
  is_work(e): (goes_well(e) or is_drift(e) or is_act(e)) and not is_users(e)
  goes_well(e): >-
    e.event_type == 'continue_allowed'
    or (e.event_type == 'turn' and code_of(e) not in terms.drift)
    or (e.event_type == 'info' and shows_no_drift(e))
  is_act(e): >-
    e.event_type in params.work_types
    or code_of(e) in [terms.occasion.finish.code, 'OUT2_partial']
    or (is_marked(e, params.agent_marks) and e.event_type not in params.pause_types)
  is_users(e): is_marked(e, params.user_marks)
  is_marked(e, marks): maybe(e.payload.role) in marks or e.source in marks or code_of(e) in marks
  shows_no_drift(e): code_of(e) == terms.occasion.healthy_turn.code
  code_of(e): maybe(e.pld.code)
  level_of(e): maybe(e.payload.level)

  # Version 2.0 numbers its turns. In a session that is numbered throughout, that order outranks the file's.
  in_order(events): >-
    sorted([e for e in events if e.turn_sequence is not None], by=['turn_sequence'])
    if all(e.turn_sequence is not None for e in events) else events

schemas:
  attempt: repair/attempt.json
  judged_rules: repair/judged_rules.json
  event: repair/event.json
  log: repair/log.json
  session: repair/session.json
  signal: repair/signal.json
  state: repair/state.json
  words: {type: string, pattern: \S}
  # What a level can keep. None keeps the last step.
  terms.level:
    required: [keeps]
    properties:
      keeps: {type: array, items: {enum: [session_id, identity, constraints, goal, notes, earlier_steps]}}
