format: 1
pack: strict_grounding
version: 1.0.0
extends: grounding
params:
  citations: 1
  min_score: 3
  trust: {observed: 1, inferred: 0}
checks:
  claims:
    rules:
      - {id: ungrounded, severity: warning}
      - {id: one_claim, require: len(doc.claims) == 1, message: give one claim}
    examples:
      - name: our own
        doc:
          claims:
            - {claim: It closes early., provenance: observed, quote: The pool closes at six on Sundays}
            - {claim: It is free., provenance: observed, quote: Nobody has to pay for a swim}
        given: {records: [The pool closes at six on Sundays.]}
        finds: [ungrounded, one_claim]
prompts:
  own:
    reply: claims
    inputs: {records: {type: array, items: {type: string}}}
    system: {text: '{% include "grounding:principles.j2" %}'}
    user: {text: "{{ records | json }}"}
    examples:
      - {name: our own, given: {records: [The pool closes at six on Sundays.]}}
