from groundrules.cli import run

run()
