# yaml-language-server: $schema=../schemas/pack.schema.json
format: 1
pack: reading
version: 1.0.0
about: Answers a question from a passage. `holding.py` asks it.

schemas:
  answer:
    type: object
    required: [answer, quote]
    properties:
      answer: {type: string}
      quote: {type: string}

checks:
  answer:
    schema: answer
    inputs: {passage: {type: string}}
    rules:
      - id: real_answer
        says: The answer is a few words, copied from the passage word for word.
        require: appears(doc.answer, passage)
        at: doc.answer
        message: the passage does not say `${doc.answer}`
      - id: real_quote
        says: The quote is the part of the passage that shows the answer, copied word for word.
        require: appears(doc.quote, passage)
        at: doc.quote
        message: the passage does not say `${doc.quote}`
    examples:
      - name: made up
        given: &pool {passage: The pool closes at six.}
        doc: {answer: five, quote: It closes at five.}
        finds: [real_answer, real_quote]

prompts:
  answer:
    about: Answer the question from the passage.
    inputs: {passage: {type: string}, question: {type: string}}
    reply: answer
    system:
      text: |
        You answer a question from a passage, as {"answer": "...", "quote": "..."}.
        {% for rule in checks.answer.rules %}
        - {{ rule.says }}
        {% endfor %}
    user:
      text: |
        Passage: {{ passage }}

        Question: {{ question }}
    examples:
      - {name: pool, given: {<<: *pool, question: "When does the pool close?"}}
