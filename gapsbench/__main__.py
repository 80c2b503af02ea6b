from gapsbench.cli import main

main()
