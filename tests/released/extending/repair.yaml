format: 1
pack: thrifty_repair
version: 1.0.0
extends: repair
params:
  max_calls: 2
  findings_shown: 3
  hard_share: {warning: 0.5, error: 0.9, min_repairs: 1}
decisions:
  setback:
    rules:
      - {id: fixable, says: Errors that all have fixes are fixed., when: attempt.fixable}
    examples:
      - name: our own
        given: {attempt: {outcome: failed, broken: [uncited], fixable: true, repeated: false, earlier_failures: 0}}
        then: {step: take_fixed}
  plan:
    rules:
      - id: no_false_facts
        before: reset_failed
        when: reset_is_due(drift, state) and drift.code == 'D5_information'
        then: {action: failover, code: null, level: null}
    examples:
      - name: our own
        given:
          drift: {code: D5_information, confidence: 1, critical: true, repeats: 1}
          state: {soft_repairs: 0, hard_repairs: 0, reset_requested: false}
        rule: no_false_facts
checks:
  log:
    rules:
      - {id: scope_missing, drop: true}
      - {id: unannounced, each: r in resets, when: r.told is None and is_hard(r.event), at: r.event, message: unsaid}
    examples:
      - name: our own
        doc: [{event_type: repair_triggered, pld: {code: R5_hard_reset}}]
        finds: [unannounced, hard_share]
