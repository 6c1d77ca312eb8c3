from groundrules.cli import main

main()
