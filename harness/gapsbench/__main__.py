"""Lets `python -m gapsbench` run the command line."""

from gapsbench.cli.main import main

main()
