"""Times one sweep: warm up, sample, check, store, one batch size after another."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from gapsbench import paths
from gapsbench.harness.bench import Bench
from gapsbench.harness.check import Checker, items_to_check
from gapsbench.harness.clocks import Clocks
from gapsbench.harness.layout import Column
from gapsbench.harness.oracle import Oracle
from gapsbench.harness.plan import Plan, Sweep
from gapsbench.harness.session import OutOfMemoryError, Session
from gapsbench.records import Cell, Measured, Origin, Skipped

_WARM_UP_SECONDS = 0.02
_MAX_RUNS = 100  # In a warm-up, and in one sample.
_SAMPLE_SECONDS = 0.001  # Shorter runs are repeated within a sample.
_RAMP = 4  # No batch runs before one of at least a quarter of its size has fitted the budget.


@contextmanager
def _bench(plan: Plan, sweep: Sweep, runner: Path, unit: Path) -> Iterator[Bench]:
    helpers = {operation: plan.builds[name].path for operation, name in sweep.helpers.items()}
    with Session(runner, [unit, *helpers.values()]) as session:
        yield Bench(session, sweep, unit, helpers)


class _Timer:
    def __init__(self, bench: Bench, checker: Checker, sweep: Sweep) -> None:
        self._bench, self._checker, self._clocks = bench, checker, Clocks(sweep.backend)
        self._repetitions, timing = sweep.conditions.repetitions, sweep.conditions.timing
        self._has_parts = timing == "end_to_end" and sweep.backend == "cuda"
        self._size = min(sweep.budgets) if timing == "table" else 1
        bench.select(self._size)
        bench.kernel.run()  # The first launch also loads the code.
        self._seconds = bench.kernel.run()

    def cell(self, batch: int, budget: float) -> Measured | Skipped:
        kernel = self._bench.kernel
        while self._size < batch and self._seconds * self._repetitions <= budget:
            self._size = min(batch, self._size * _RAMP)
            self._bench.select(self._size)
            self._seconds = kernel.run()
        if self._seconds * self._repetitions > budget:
            return Skipped(
                reason=f"over the budget of {budget:g} s for {self._repetitions} repetitions: "
                f"one batch of {self._size} took {self._seconds:.3g} s",
                budget=budget,
            )

        for _ in range(min(_MAX_RUNS, int(_WARM_UP_SECONDS / self._seconds))):
            self._seconds = kernel.run()
        iterations = min(_MAX_RUNS, math.ceil(_SAMPLE_SECONDS / self._seconds))
        self._bench.select(batch)  # Poisons the outputs: those checked below are the timed runs'.
        with self._clocks.watching() as readings:
            samples = kernel.sample(self._repetitions, iterations)
        outputs = self._bench.outputs()
        digest, checked_items = self._checker.check(outputs)
        self._bench.finish_round_trips(outputs)
        return Measured(
            seconds=samples.seconds,
            allocation_seconds=samples.allocation_seconds if self._has_parts else [],
            kernel_seconds=samples.kernel_seconds if self._has_parts else [],
            iterations=iterations,
            digest=digest,
            checked_items=checked_items,
            clock_mhz=readings.spread(),
            throttling=sorted(readings.throttling),
            device_bytes=samples.device_bytes,
            table_bytes=kernel.table_bytes,
            table_seconds=kernel.table_seconds,
            cache_hits=samples.cache_hits if kernel.cache_bytes else None,
        )


def measure(plan: Plan, sweep: Sweep, starting: Callable[[int], None]) -> list[Cell]:
    """Measures the sweep's open batch sizes, storing each once it has passed its check."""
    series = plan.series(sweep)
    batches = sweep.open_batches(series)
    if not batches:
        return []
    runner, unit = plan.builds[sweep.runner], plan.builds[sweep.unit]
    gpu = plan.machine.gpu if sweep.backend == "cuda" else None
    origin = Origin(
        switches=unit.settings or {},
        unit=unit.name,
        compiler=unit.target.compiler,
        driver=gpu.driver if gpu else None,
        commit=plan.commit,
        run=plan.run_id,
    )
    cells: list[Cell] = []

    def store(batch: int, result: Measured | Skipped) -> None:
        cells.append(Cell(conditions=sweep.conditions, batch=batch, origin=origin, result=result))
        plan.results.add_cell(series, cells[-1])

    def rerun(other: Origin, batch: int) -> Column | None:
        path = paths.cache() / other.unit / unit.product
        if not path.exists() or (other.driver and not gpu):
            return None
        with _bench(plan, sweep, runner.path, path) as bench:
            bench.select(batch)
            bench.kernel.run()
            return bench.outputs()

    inputs = sweep.inputs
    with Oracle(inputs, [i for batch in batches for i in items_to_check(inputs, batch)]) as oracle:
        checker = Checker(inputs, sweep.conditions, plan.results, oracle, rerun)
        try:
            with _bench(plan, sweep, runner.path, unit.path) as bench:
                timer = _Timer(bench, checker, sweep)
                for batch in batches:
                    starting(batch)
                    store(batch, timer.cell(batch, sweep.budgets[batch]))
        except OutOfMemoryError as error:
            for batch in batches[len(cells) :]:
                store(batch, Skipped(reason=str(error)))
    return cells
