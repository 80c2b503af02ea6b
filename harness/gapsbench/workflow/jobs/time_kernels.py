"""Times the kernels of a `measure` job: first its searches for a threshold, and then its sweeps."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import cast

from gapsbench.checks import known_answers
from gapsbench.checks.check import items_to_check
from gapsbench.checks.reference_pool import ReferencePool
from gapsbench.checks.stored_runs import StoredRuns
from gapsbench.common.errors import GapsbenchError, JobError
from gapsbench.results.schema import Cell, Measured, Skipped
from gapsbench.runner.client import OutOfMemoryError
from gapsbench.timing import crossing
from gapsbench.timing.loaded_kernel import LoadedKernel
from gapsbench.timing.sampler import Sampler
from gapsbench.timing.shared_runner import SharedRunner
from gapsbench.timing.sweep import Sweep
from gapsbench.timing.timer import Timer
from gapsbench.workflow.plan import Plan
from gapsbench.workflow.study_runs import latency

Announce = Callable[[Sweep, int], None]  # Is called before a sweep's batch size is timed.

_MAX_IN_TURNS = 10  # Each sweep that takes turns holds its tables and its batch in memory.


def _in_turns(tasks: list[Iterator[None]]) -> None:
    """Advances each task by one step at a time, until all have ended."""
    while tasks:
        tasks = [task for task in tasks if next(task, True) is None]


class _Runners:
    """Starts a job's runners. Our sweeps on the GPU reuse one, and each other gets its own."""

    def __init__(self, plan: Plan, names: Sequence[str]) -> None:
        searched = [search.gpu for search in plan.searches if search.cpu in names]
        sweeps = [plan.sweeps[name] for name in (*names, *searched)]
        self._plan, self._idle = plan, list[tuple[SharedRunner, ExitStack]]()
        self._shared_units = [plan.builds[s.unit].path for s in sweeps if self._shares(s)]

    def _shares(self, sweep: Sweep) -> bool:
        """A user's code gets a process of its own, in which it can harm no other sweep."""
        return sweep.backend == "cuda" and not self._plan.has_users_code(sweep)

    @contextmanager
    def load(self, sweep: Sweep) -> Iterator[LoadedKernel]:
        plan, shares = self._plan, self._shares(sweep)
        program, unit = plan.builds[sweep.runner].path, plan.builds[sweep.unit].path
        if plan.has_users_code(sweep):
            answers = known_answers.edge_case_answers(sweep.operation)
            known_answers.require_of_users_code(program, unit, sweep.operation, answers)
        with ExitStack() as stack:  # A failure ends the runner.
            if shares and self._idle:
                runner, cleanup = self._idle.pop()
                stack.push(cleanup)
            else:
                alike = (s for s in plan.sweeps.values() if s.operation == sweep.operation)
                budget = max((seconds for s in alike for seconds in s.budgets.values()), default=0)
                units = self._shared_units if shares else [unit]
                runner = SharedRunner(program, units, plan.helpers(sweep), sweep.inputs, budget)
                stack.enter_context(runner)
            with runner.load(unit, sweep.conditions) as loaded:
                yield loaded
            if shares:
                self._idle.append((runner, stack.pop_all()))

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[1].close()


class _OpenSweep:
    """Measures the cells that a sweep lacks. Its kernel stays loaded until `close`."""

    def __init__(
        self, plan: Plan, sweep: Sweep, stored: StoredRuns, runners: _Runners, announce: Announce
    ) -> None:
        self._plan, self._sweep, self._stored, self._announce = plan, sweep, stored, announce
        self._runners, self._series, self._stack = runners, plan.series(sweep), ExitStack()
        self._timer: Timer | None = None
        self._too_large: tuple[int, Skipped] | None = None  # The first size that had no room.
        self.new_cells: list[Cell] = []

    def steps(self, batch: int, budget: float) -> Iterator[None]:
        """Measures and stores a cell, unless it is stored already. Yields between its samples."""
        plan, sweep = self._plan, self._sweep
        if sweep.settled(self._series, batch, budget):
            return
        with self._naming_errors():
            result = yield from self._measure(batch, budget)
        cell = plan.cell(sweep, batch, result)
        self._series = plan.series(sweep)  # Another sweep of the same code may have added cells.
        self._stored.remember(plan.results.add_cell(self._series, cell), cell)
        self.new_cells.append(cell)

    def latency(self, budget: float, batch: int) -> float | None:
        _in_turns([self.steps(batch, budget)])
        return latency(self._series.cell(self._sweep.conditions, batch))

    def close(self) -> None:
        self._timer = None
        with self._naming_errors():
            self._stack.close()

    @contextmanager
    def _naming_errors(self) -> Iterator[None]:
        try:
            yield
        except GapsbenchError as error:
            is_verdict = isinstance(error, JobError) and self._plan.has_users_code(self._sweep)
            verdict = f" is wrong ({cast(JobError, error).cause})" if is_verdict else ""
            raise type(error)(f"{self._sweep.label}{verdict}: {error}") from error

    def _measure(self, batch: int, budget: float) -> Generator[None, None, Measured | Skipped]:
        if self._too_large and batch >= self._too_large[0]:
            return self._too_large[1]
        self._announce(self._sweep, batch)
        try:
            with self._stack as stack:  # A failure ends the runner, and the next size starts one.
                timer, self._timer = self._timer, None
                if timer is None:
                    loaded = stack.enter_context(self._runners.load(self._sweep))
                    sampler = Sampler(loaded.kernel, self._sweep.backend, self._sweep.conditions)
                    timer = Timer(loaded, sampler, self._check, self._sweep)
                result = yield from timer.cell(batch, budget)
                self._timer, self._stack = timer, stack.pop_all()
                return result
        except OutOfMemoryError as error:
            self._too_large = batch, Skipped(reason=str(error))
            return self._too_large[1]

    def _check(self, loaded: LoadedKernel) -> tuple[str, list[int]]:
        outputs = loaded.outputs()
        items = loaded.check(self._stored.reference, outputs)
        return self._stored.agreed_digest(outputs, self._plan.has_users_code(self._sweep)), items


def measure(
    plan: Plan, names: Sequence[str], announce: Announce
) -> Iterator[tuple[Sweep, list[Cell]]]:
    """Yields each sweep with its new cells, which have passed their checks and are stored."""
    inputs = plan.sweeps[names[0]].inputs
    sizes = sorted({size for name in names for size in plan.sweeps[name].budgets})
    upcoming = [item for size in sizes for item in items_to_check(inputs, size)]
    with ReferencePool(inputs, upcoming) as reference, ExitStack() as stack:
        stored, sweeps = StoredRuns(plan.results, reference), dict[str, _OpenSweep]()
        runners = stack.enter_context(closing(_Runners(plan, names)))

        def opened(name: str) -> _OpenSweep:
            if name not in sweeps:
                sweeps[name] = _OpenSweep(plan, plan.sweeps[name], stored, runners, announce)
                stack.callback(sweeps[name].close)
            return sweeps[name]

        for search in (search for search in plan.searches if search.cpu in names):
            cpu, gpu = (partial(opened(n).latency, search.budget) for n in (search.cpu, search.gpu))
            crossing.search(cpu, gpu, search.grid)
            opened(search.cpu).close()

        for group in _groups(plan, names, already_open=set(sweeps)):
            budgets = [(opened(name), plan.sweeps[name].budgets) for name in group]
            for n in sizes:
                _in_turns([sweep.steps(n, own[n]) for sweep, own in budgets if n in own])
            for name in group:
                opened(name).close()
                yield plan.sweeps[name], opened(name).new_cells


def _groups(plan: Plan, names: Sequence[str], already_open: set[str]) -> list[list[str]]:
    """A sweep on the GPU runs alone. Those on CPUs take turns, so a slow spell hits all alike."""
    gpu = [name for name in names if plan.sweeps[name].backend == "cuda"]
    cpu = [name for name in names if name not in gpu]
    gpu.sort(key=lambda name: (name not in already_open, plan.has_users_code(plan.sweeps[name])))
    alone = [[name] for name in gpu]
    return alone + [cpu[i : i + _MAX_IN_TURNS] for i in range(0, len(cpu), _MAX_IN_TURNS)]
