"""The machine that gapsbench runs on: its processor, its card, their clocks and its compilers."""
