- id: groundrules-lint
  name: groundrules lint
  description: Proves the packs under rules/. Give `args` to name other packs or folders.
  entry: groundrules lint
  language: python
  files: (^|/)(rules|schemas|templates)/
  args: [.]
  pass_filenames: false
