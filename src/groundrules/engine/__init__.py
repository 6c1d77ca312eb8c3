"""The rules engine: expressions are parsed, typed against the schemas, and compiled to Python."""
