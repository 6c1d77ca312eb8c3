# yaml-language-server: $schema=../../schemas/pack.schema.json
format: 1
pack: support
version: 1.0.0
about: Which tool calls a shop's support agent may make.

params:
  refund_limit: 100
  staff: [support@shop.example]
  # How the result of a call starts if the guard refused it, and if it found an order.
  refused: "Refused: "
  found: "Order "

schemas:
  call:
    anyOf:
      - type: object
        required: [name, args]
        properties:
          name: {const: look_up_order}
          args: {type: object, required: [order], properties: {order: {type: string}}, additionalProperties: false}
      - type: object
        required: [name, args]
        properties:
          name: {const: refund}
          args:
            type: object
            required: [order, amount]
            properties: {order: {type: string}, amount: {type: number, exclusiveMinimum: 0}}
            additionalProperties: false
      - type: object
        required: [name, args]
        properties:
          name: {const: send_email}
          args:
            type: object
            required: [to, text]
            properties: {to: {type: string}, text: {type: string}}
            additionalProperties: false
  # A model may have written anything in an earlier call, so its arguments have no types.
  other_call:
    type: object
    required: [name, args, result]
    properties:
      name: {type: string}
      args: {type: [object, string], properties: {order: true, amount: true}}
      result: {type: [string, "null"]}

define:
  result_starts(c, start): c.result is not None and starts_with(c.result, start)
  is_look_at(c, order): c.name == 'look_up_order' and is_object(c.args) and c.args.order == order
  was_found(order, calls): any(is_look_at(c, order) and result_starts(c, params.found) for c in calls)
  amount_of(c): c.args.amount if is_object(c.args) and is_number(c.args.amount) and c.args.amount > 0 else 0
  # A refund that has no result yet counts, so that calls which run side by side cannot pass the limit together.
  refunded(calls): sum(amount_of(c) for c in calls if c.name == 'refund' and not result_starts(c, params.refused))

decisions:
  guard:
    inputs:
      call: call
      others: {type: array, items: {$ref: other_call}}
      customer: {type: string}
    outputs: {allow: {type: boolean}}
    rules:
      - id: look_first
        says: Look an order up, and read the result, before you refund it.
        when: call.name == 'refund' and not was_found(call.args.order, others)
        then: {allow: false}
      - id: over_limit
        says: Refund at most ${params.refund_limit} in one conversation. For more, write to ${join(params.staff)}.
        when: call.name == 'refund' and call.args.amount > params.refund_limit - refunded(others)
        then: {allow: false}
      - id: stranger
        says: Write only to the customer, or to ${join(params.staff)}.
        when: call.name == 'send_email' and call.args.to != customer and call.args.to not in params.staff
        then: {allow: false}
    otherwise: {id: allowed, says: Any other call may be made., then: {allow: true}}
    invariants:
      - id: within_limit
        says: No refund is more than what is left of the limit.
        when: out.allow and call.name == 'refund'
        always: call.args.amount <= params.refund_limit - refunded(others)
      - id: no_blind_refund
        says: No order is refunded that was not looked up.
        when: out.allow and call.name == 'refund'
        always: any(is_look_at(c, call.args.order) and c.result is not None for c in others)
      - id: known_recipients
        says: Mail goes only to the customer and the staff.
        when: out.allow and call.name == 'send_email'
        always: call.args.to in [customer] + params.staff
      - id: looking_is_free
        says: An order can always be looked up, so the agent is never stuck.
        when: call.name == 'look_up_order'
        always: out.allow
    examples:
      - name: a refund out of the blue
        given: &refund {call: {name: refund, args: {order: A1, amount: 60}}, others: [], customer: ana@example.com}
        rule: look_first
      - name: after a look
        given: {<<: *refund, others: [&look {name: look_up_order, args: {order: A1}, result: "Order A1: 160 paid."}]}
        rule: allowed
      - name: a second refund in the same turn
        given: {<<: *refund, others: [*look, {name: refund, args: {order: A1, amount: 60}, result: null}]}
        rule: over_limit
      - name: mail to a stranger
        given: {<<: *refund, call: {name: send_email, args: {to: eve@example.com, text: Hello.}}}
        rule: stranger
