"""The class that measures, checks and stores the cells of one sweep."""

import math
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager
from typing import cast

from gapsbench.checks.stored_runs import StoredRuns
from gapsbench.common.errors import GapsbenchError, JobError
from gapsbench.common.number_parsing import AUTO_BATCH
from gapsbench.inputs.record_layout import Column
from gapsbench.results.schema import Cell, Measured, Skipped
from gapsbench.runner.client import BatchTooLargeError, WatchdogError
from gapsbench.timing.loaded_kernel import LoadedKernel
from gapsbench.timing.sampler import Sampler
from gapsbench.timing.sweep import Sweep
from gapsbench.timing.timer import Timer
from gapsbench.workflow.jobs.runners import Runners
from gapsbench.workflow.plan import Plan

Announce = Callable[[Sweep, int], None]  # Is called before a sweep's batch size is timed.


class OpenSweep(ExitStack):
    """Loads a sweep's kernel when its first cell needs it, and keeps it loaded until `close`."""

    def __init__(
        self, plan: Plan, sweep: Sweep, stored: StoredRuns, runners: Runners, announce: Announce
    ) -> None:
        super().__init__()
        self._plan, self.sweep, self._stored, self._announce = plan, sweep, stored, announce
        self._runners = runners
        self._loaded_timer: Timer | None = None
        self._too_large: tuple[int, Skipped] | None = None  # The first size that could not run.
        self.new_cells: list[Cell] = []

    def steps(self, batch: int, budget: float) -> Iterator[None]:
        """Measures and stores a cell, unless it is stored already. Yields between its samples."""
        plan, sweep = self._plan, self.sweep
        if sweep.is_settled(plan.series(sweep), batch, budget):
            return
        with self._naming_errors():
            if batch == AUTO_BATCH:
                self._announce(sweep, 1)
                with self._timer() as timer:
                    batch, budget = timer.automatic_batch(), math.inf
            result = yield from self._measure(batch, budget)
        cell = plan.cell(sweep, batch, result)
        # The series is read anew, since another sweep of the same code may have added cells.
        self._stored.remember(plan.results.add_cell(plan.series(sweep), cell), cell)
        self.new_cells.append(cell)

    def rough_seconds(self, budget: float, batch: int) -> float | None:
        self._announce(self.sweep, batch)
        with self._naming_errors(), self._timer() as timer:
            return timer.rough_seconds(batch, budget)

    def close(self) -> None:
        with self._naming_errors():
            super().close()

    @contextmanager
    def _naming_errors(self) -> Iterator[None]:
        try:
            yield
        except GapsbenchError as error:
            is_verdict = isinstance(error, JobError) and self._plan.has_users_code(self.sweep)
            verdict = f" is wrong ({cast(JobError, error).cause})" if is_verdict else ""
            raise type(error)(f"{self.sweep.label}{verdict}: {error}") from error

    @contextmanager
    def _timer(self) -> Iterator[Timer]:
        """Gives the kernel's timer. A failure ends its runner, and the next use starts one."""
        try:
            if self._loaded_timer is None:
                loaded = self.enter_context(self._runners.load(self.sweep))
                sampler = Sampler(loaded.kernel, self.sweep.backend, self.sweep.conditions)
                self._loaded_timer = Timer(loaded, sampler, self._check, self.sweep)
            yield self._loaded_timer
        except GapsbenchError:
            self._loaded_timer = None
            with self:
                raise

    def _measure(self, batch: int, budget: float) -> Generator[None, None, Measured | Skipped]:
        if self._too_large and batch >= self._too_large[0]:
            return self._too_large[1]
        self._announce(self.sweep, batch)
        try:
            with self._timer() as timer:
                return (yield from timer.cell(batch, budget))
        except BatchTooLargeError as error:
            if self.sweep.conditions.interleaved:  # Other cells were using the runner that ended.
                raise
            # A timeout freezes the display, so later runs do not try again. Memory may become free.
            settled = budget if isinstance(error, WatchdogError) else None
            self._too_large = batch, Skipped(reason=str(error), budget=settled)
            return self._too_large[1]

    def _check(self, loaded: LoadedKernel, outputs: Column) -> tuple[str, list[int]]:
        items = loaded.check(self._stored.reference, outputs)
        return self._stored.agreed_digest(outputs, self._plan.has_users_code(self.sweep)), items
