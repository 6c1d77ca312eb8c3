# yaml-language-server: $schema=../../schemas/pack.schema.json
format: 1
pack: invoice
version: 1.0.0
about: Reads an invoice into fields that add up, and that are all in the document.

checks:
  invoice:
    schema: invoice
    inputs: {document: {type: string}}
    rules:
      - id: line_adds_up
        says: The `amount` of a line is its `quantity` times its `price`.
        each: line in doc.lines
        require: line.amount == round(line.quantity * line.price, 2)
        at: line.amount
        message: ${line.quantity} at ${line.price} is ${round(line.quantity * line.price, 2)}, not ${line.amount}
      - id: total_adds_up
        says: The `total` is the sum of the lines and the `tax`.
        let: {due: sum(line.amount for line in doc.lines) + doc.tax}
        require: doc.total == due
        at: doc.total
        message: the lines and the tax come to ${due}, not ${doc.total}
      - id: amount_in_document
        says: Give each amount as the document gives it, and work none out.
        each: name, amount in items(doc)
        when: is_number(amount)
        require: mentions_number(document, amount)
        message: the document does not give ${amount}
      - id: line_in_document
        says: The same holds for the figures of each line.
        each: line in doc.lines for name, figure in items(line)
        when: is_number(figure)
        require: mentions_number(document, figure)
        message: the document does not give ${figure}
      - id: date_in_document
        says: Give only dates that the document gives.
        each: name, day in items(doc.dates)
        require: mentions_date(document, day)
        message: the document does not give the date ${day}
    examples:
      - name: as written
        given: &paper {document: "3 March 2025. 3 pens at $0.10: $0.30. Tax $0.03. Total $0.33"}
        doc: &read
          dates: {issued: 2025-03-03}
          lines: [{item: pens, quantity: 3, price: 0.1, amount: 0.3}]
          tax: 0.03
          total: 0.33
        finds: []
      - name: misread
        given: *paper
        doc: {<<: *read, dates: {issued: 2025-03-08}, lines: [{item: pens, quantity: 8, price: 0.1, amount: 0.3}], total: 0.38}
        finds: [line_adds_up, total_adds_up, amount_in_document, line_in_document, date_in_document]

prompts:
  read:
    inputs: {document: {type: string}}
    reply: invoice
    system:
      text: |
        Read the invoice into JSON. Your answer is checked:
        {% for rule in checks.invoice.rules %}
        - {{ rule.says }}
        {% endfor %}
    user: {text: "<invoice>\n{{ document }}\n</invoice>"}

schemas:
  invoice:
    type: object
    required: [dates, lines, tax, total]
    properties:
      dates:
        type: object
        required: [issued]
        additionalProperties: false
        properties:
          issued: {type: string, format: date}
          due: {type: string, format: date}
      lines:
        type: array
        items:
          type: object
          required: [item, quantity, price, amount]
          properties:
            item: {type: string}
            quantity: {type: number}
            price: {type: number}
            amount: {type: number}
      tax: {type: number}
      total: {type: number}
