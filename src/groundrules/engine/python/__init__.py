"""The back end that gives verdicts and findings: it compiles the Program to Python."""
