"""A timed job: the sweeps of the same inputs, and the searches between them."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

from gapsbench.checks.check import items_to_check
from gapsbench.checks.reference_pool import ReferencePool
from gapsbench.checks.stored_runs import StoredRuns
from gapsbench.common.errors import GapsbenchError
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

Starting = Callable[[Sweep, int], None]

_MAX_IN_TURNS = 10  # Each holds its tables and its batch.


def _in_turns(tasks: list[Iterator[None]]) -> None:
    while tasks:
        tasks = [task for task in tasks if next(task, True) is None]


def _shared_runner(plan: Plan, sweep: Sweep, units: Sequence[Path]) -> SharedRunner:
    helpers = {operation: plan.builds[name].path for operation, name in sweep.helpers.items()}
    same = (other for other in plan.sweeps.values() if other.operation == sweep.operation)
    budget = max((seconds for other in same for seconds in other.budgets.values()), default=0)
    return SharedRunner(plan.builds[sweep.runner].path, units, helpers, sweep.inputs, budget)


class _SharedRunners:
    """A job's sweeps on the GPU hand one station on. Each on a CPU has its own."""

    def __init__(self, plan: Plan, names: Sequence[str]) -> None:
        searched = [search.gpu for search in plan.searches if search.cpu in names]
        sweeps = [plan.sweeps[name] for name in (*names, *searched)]
        self._units = [plan.builds[sweep.unit].path for sweep in sweeps if sweep.backend == "cuda"]
        self._plan, self._idle = plan, list[tuple[SharedRunner, ExitStack]]()

    @contextmanager
    def load(self, sweep: Sweep) -> Iterator[LoadedKernel]:
        unit, shared = self._plan.builds[sweep.unit].path, sweep.backend == "cuda"
        with ExitStack() as stack:  # A failure ends the station.
            if shared and self._idle:
                runner, its_end = self._idle.pop()
                stack.push(its_end)
            else:
                units = self._units if shared else [unit]
                runner = stack.enter_context(_shared_runner(self._plan, sweep, units))
            with runner.load(unit, sweep.conditions) as loaded:
                yield loaded
            if shared:
                self._idle.append((runner, stack.pop_all()))

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[1].close()


class _Meter:
    """Gives a sweep's cells, from the store or else by measuring. Its bench lasts till close()."""

    def __init__(
        self,
        plan: Plan,
        sweep: Sweep,
        checker: StoredRuns,
        runners: _SharedRunners,
        starting: Starting,
    ) -> None:
        self._plan, self._sweep, self._checker, self._starting = plan, sweep, checker, starting
        self._runners = runners
        self._series, self._stack = plan.series(sweep), ExitStack()
        self._timer: Timer | None = None
        self._too_large: tuple[int, Skipped] | None = None
        self.new_cells: list[Cell] = []

    def steps(self, batch: int, budget: float) -> Iterator[None]:
        """Measures and stores a cell, unless it is settled."""
        sweep, results = self._sweep, self._plan.results
        if sweep.settled(self._series, batch, budget):
            return
        with self._naming_errors():
            result = yield from self._measure(batch, budget)
        cell = Cell(
            conditions=sweep.conditions, batch=batch, origin=self._plan.origin(sweep), result=result
        )
        self._series = self._plan.series(sweep)  # Another sweep of the same code may have added.
        self._checker.remember(results.add_cell(self._series, cell), cell)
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
            raise type(error)(f"{self._sweep.label}: {error}") from error

    def _measure(self, batch: int, budget: float) -> Generator[None, None, Measured | Skipped]:
        if self._too_large and batch >= self._too_large[0]:
            return self._too_large[1]
        self._starting(self._sweep, batch)
        try:
            with self._stack as stack:  # A failure ends the runner.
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
        items = loaded.check(self._checker.reference, outputs)
        return self._checker.agreed_digest(outputs), items


def measure(
    plan: Plan, names: Sequence[str], starting: Starting
) -> Iterator[tuple[Sweep, list[Cell]]]:
    """Yields each sweep with its new cells, which have passed their checks and are stored."""
    inputs = plan.sweeps[names[0]].inputs
    sizes = sorted({size for name in names for size in plan.sweeps[name].budgets})
    upcoming = [item for size in sizes for item in items_to_check(inputs, size)]
    with ReferencePool(inputs, upcoming) as reference, ExitStack() as stack:
        checker, meters = StoredRuns(plan.results, reference), dict[str, _Meter]()
        runners = stack.enter_context(closing(_SharedRunners(plan, names)))

        def meter(name: str) -> _Meter:
            if name not in meters:
                meters[name] = _Meter(plan, plan.sweeps[name], checker, runners, starting)
                stack.callback(meters[name].close)
            return meters[name]

        for search in plan.searches:
            if search.cpu in names and not plan.obstacle(plan.sweeps[search.cpu]):
                cpu, gpu = (
                    partial(meter(n).latency, search.budget) for n in (search.cpu, search.gpu)
                )
                crossing.search(cpu, gpu, search.grid)
                meter(search.cpu).close()

        yield from ((plan.sweeps[name], []) for name in names if plan.obstacle(plan.sweeps[name]))
        for group in _groups(plan, names, already_open=set(meters)):
            budgets = {name: plan.sweeps[name].budgets for name in group}
            for n in sizes:
                _in_turns(
                    [meter(name).steps(n, own[n]) for name, own in budgets.items() if n in own]
                )
            for name in group:
                meter(name).close()
                yield plan.sweeps[name], meter(name).new_cells


def _groups(plan: Plan, names: Sequence[str], already_open: set[str]) -> list[list[str]]:
    """A GPU's sweep is alone. CPU sweeps take turns, so that a host's slow spell hits all alike."""
    gpu = [name for name in names if plan.sweeps[name].backend == "cuda"]
    cpu = [name for name in names if name not in gpu and not plan.obstacle(plan.sweeps[name])]
    alone = [[name] for name in sorted(gpu, key=lambda name: name not in already_open)]
    return alone + [cpu[i : i + _MAX_IN_TURNS] for i in range(0, len(cpu), _MAX_IN_TURNS)]
