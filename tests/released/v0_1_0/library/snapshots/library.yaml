# Written by `groundrules test --update`.
format: 1
snapshots:
  checks.ticket.invented: 'error real_quote at `/quote`: the message does not say
    `Nothing works`'
  decisions.route.narrow: |-
    wide_outage: does not hold
      ticket.users >= params.many_users is false: ticket.users = 49, params.many_users = 50
    routine: holds
    verdict: routine {"queue":"support"}
  decisions.route.wide: |-
    wide_outage: holds
      ticket.kind == 'outage' is true: ticket.kind = "outage"
      ticket.users >= params.many_users is true: ticket.users = 50, params.many_users = 50
    verdict: wide_outage {"queue":"on_call"}
  prompts.read.login: |-
    --- system ---
    Read the message as a support ticket.
    - Copy the quote from the message, word for word.

    The ticket is routed like this, so count the users with care:
    - An outage for 50 users or more goes to whoever is on call.

    --- user ---
    <message>I cannot log in.</message>
