format: 1
pack: title
version: 1.0.0
checks:
  title: {schema: {type: string, maxLength: 20}, rules: []}
prompts:
  title: {user: {text: Give a title.}, reply: title}
