from gapsbench.cli.main import main

main()
