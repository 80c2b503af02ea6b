"""Describes the machine that gapsbench runs on: its processor, card, clocks and compilers."""
