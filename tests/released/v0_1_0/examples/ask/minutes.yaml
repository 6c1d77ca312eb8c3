# yaml-language-server: $schema=../../schemas/pack.schema.json
format: 1
pack: minutes
version: 1.0.0
about: Reads who promised what out of the notes of a meeting.

params:
  longest_days: 30

schemas:
  names: {type: array, items: {type: string}}
  actions:
    type: object
    required: [actions]
    properties:
      actions:
        type: array
        items:
          type: object
          required: [owner, quote]
          properties:
            owner: {type: string}
            quote: {type: string, minLength: 1}
            days: {description: How many days it may take, type: integer, minimum: 0}

checks:
  actions:
    schema: actions
    inputs: {notes: {type: string}, team: names}
    rules:
      - id: known_owner
        says: An owner is one of the team, spelt as it is there.
        each: a in doc.actions
        require: a.owner in team
        at: a.owner
        message: "`${a.owner}` is not in the team"
      - id: real_quote
        says: Copy each quote from the notes, word for word.
        each: a in doc.actions
        require: appears(a.quote, notes)
        at: a.quote
        message: the notes do not say `${a.quote}`
      - id: listed_once
        says: List each action once.
        each: a, b in pairs(doc.actions, by=['owner', 'quote'])
        at: b
        message: this action of ${b.owner} is listed twice
        fix: [{remove: b}]
      - id: soon
        says: An action takes ${params.longest_days} days at most.
        each: a in doc.actions
        require: (a.days or 0) <= params.longest_days
        severity: warning
        message: ${a.owner} has ${a.days} days
    examples:
      - name: every fault
        given: &monday {notes: Ana will send the budget in 3 days., team: [Ana, Bo]}
        doc: {actions: [{owner: Anna, quote: sends a budget, days: 90}, &budget {owner: Ana, quote: send the budget}, *budget]}
        finds: [known_owner, real_quote, listed_once, soon]

prompts:
  actions:
    about: List the actions in the notes, each with its owner.
    inputs: {notes: {type: string}, team: names}
    reply: actions
    system:
      text: |
        You list the actions in the notes of a meeting, as {"actions": [{"owner": "…", "quote": "…"}]}.
        {% for rule in checks.actions.rules %}
        - {{ rule.says }}
        {% endfor %}
    user:
      text: |
        Team: {{ team | json }}
        <notes>{{ notes }}</notes>
    examples:
      - {name: monday, given: *monday}
