- id: groundrules-lint
  name: groundrules lint
  description: Proves every pack in the repository. Give `args` to name only some packs or folders.
  entry: groundrules lint --recursive
  language: python
  files: (^|/)(rules|schemas|templates)/|\.(ya?ml|json|j2)$
  args: [.]
  pass_filenames: false
