from finanomaly.cli import main

main()
