- id: ngram-tui-spell
  name: ngram-tui spell
  description: Find confused words and typos in prose, comments and docstrings.
  entry: ngram-tui spell --skip-data
  args: [--project, .]
  language: python
  types: [text]
  require_serial: true

- id: ngram-tui-spell-fix
  name: ngram-tui spell --fix
  description: The same, and apply the findings that are sure.
  entry: ngram-tui spell --skip-data --fix
  args: [--project, .]
  language: python
  types: [text]
  require_serial: true
