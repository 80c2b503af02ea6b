"""Prints the tables and hints that several commands share."""

import sys

from rich import box
from rich.console import Console
from rich.table import Table

from gapsbench.common.progress import console


def print_table(rows: list[list[str]], pipe_width: int) -> None:
    """Wraps the cells to the terminal's width, or in a pipe to `pipe_width`."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for i, heading in enumerate(rows[0]):
        table.add_column(heading, no_wrap=i == 0, overflow="fold")
    for row in rows[1:]:
        table.add_row(*row)
    width = None if sys.stdout.isatty() else pipe_width
    output = Console(markup=False, highlight=False, emoji=False, width=width)
    with output.capture() as captured:
        output.print(table)
    print(*(line.rstrip() for line in captured.get().splitlines()), sep="\n")


def report_missing_fonts(names: str) -> None:
    """Tells the user which characters of the variants' names the figures had to leave out."""
    if not names.isascii():
        from gapsbench.analysis.figures import fonts  # Slow to import.

        if advice := fonts.advice(names):
            console.print(advice)
