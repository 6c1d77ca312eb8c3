# yaml-language-server: $schema=../schemas/pack.schema.json
format: 1
pack: "library"
version: 0.1.0
about: Reads a support ticket out of a message, and decides who takes it.

params:
  many_users: 50

terms:
  queue:
    on_call: Wake someone.
    support: Answer within the day.

schemas:
  ticket: ticket.json

decisions:
  route:
    inputs: {ticket: ticket}
    outputs: {queue: queue}
    rules:
      - id: wide_outage
        says: An outage for ${params.many_users} users or more goes to whoever is on call.
        when: ticket.kind == 'outage' and ticket.users >= params.many_users
        then: {queue: on_call}
    otherwise: {id: routine, says: Any other ticket goes to support., then: {queue: support}}
    invariants:
      - id: questions_wait
        says: A question never wakes anyone.
        when: ticket.kind == 'question'
        always: out.queue != 'on_call'
    examples:
      - {name: wide, given: {ticket: {kind: outage, users: 50, quote: It is down}}, rule: wide_outage}
      - {name: narrow, given: {ticket: {kind: outage, users: 49, quote: It is down}}, rule: routine}

checks:
  ticket:
    schema: ticket
    inputs: {message: {type: string}}
    rules:
      - id: real_quote
        says: Copy the quote from the message, word for word.
        require: doc.quote in message
        at: doc.quote
        message: the message does not say `${doc.quote}`
    summary:
      queue: route(ticket=doc).out.queue
    examples:
      - name: invented
        doc: {kind: outage, users: 1, quote: Nothing works}
        given: {message: I cannot log in.}
        finds: [real_quote]

prompts:
  read:
    inputs: {message: {type: string}}
    reply: ticket
    system: read.j2
    user: {text: "<message>{{ message }}</message>"}
    examples:
      - {name: login, given: {message: I cannot log in.}}
