"""Shows progress on stderr: a line for each finished job, and in a terminal also a bar."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console

if TYPE_CHECKING:
    from rich.progress import Progress

console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


class Steps:
    """Counts the finished steps of a run, and shows the one that is in progress."""

    def __init__(self, bar: "Progress", total: int) -> None:
        self._bar, self.total, self._finished = bar, total, 0
        self._task = bar.add_task("", total=total)

    def doing(self, text: str) -> None:
        self._bar.update(self._task, description=text, total=self.total, refresh=True)

    def done(self, *outcomes: str) -> None:
        self._finished += 1
        self._bar.update(self._task, advance=1, refresh=True)
        for outcome in outcomes:
            console.print(f"[{self._finished}/{self.total}] {outcome}")


@contextmanager
def steps(total: int) -> Iterator[Steps]:
    """Shows a bar during the block. No thread redraws it, so it cannot disturb a timing."""
    from rich import progress  # Slow to import, and most processes show no bar.

    bar = progress.Progress(
        progress.BarColumn(20),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=console,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    with bar:
        yield Steps(bar, total)
