"""Times one sweep: warm up, sample, check, store, one batch size after another."""

import math
import os
from collections.abc import Callable
from pathlib import Path

from gapsbench import paths
from gapsbench.harness import catalog
from gapsbench.harness.check import Checker, items_to_check
from gapsbench.harness.clocks import Clocks
from gapsbench.harness.inputs import Inputs
from gapsbench.harness.kinds import groups
from gapsbench.harness.oracle import Oracle
from gapsbench.harness.plan import Plan, Sweep
from gapsbench.harness.session import OutOfMemoryError, Session
from gapsbench.records import Cell, Measured, Origin, Skipped

_WARM_UP_SECONDS = 0.02
_MAX_RUNS = 100  # In a warm-up, and in one sample.
_SAMPLE_SECONDS = 0.001  # Shorter runs are repeated within a sample.
_RAMP = 4  # No batch runs before one of at least a quarter of its size has fitted the budget.
_HOST_COPIES = 4  # Of a batch, between this process and the runner.


class Bench:
    """An operation in a session, with as many of its inputs as have been needed so far."""

    def __init__(self, session: Session, plan: Plan, sweep: Sweep, unit: Path) -> None:
        operation = catalog.operations()[sweep.operation]
        self._conditions = sweep.conditions
        self._inputs = inputs_of(sweep)
        self._loaded = 0
        self._makers = {
            group: session.open(
                plan.units[sweep.input_units[group.fixed_base]].path,
                group.fixed_base,
                group.generator(),
            )
            for group in dict.fromkeys(groups(operation.input))
        }
        self._canonical = session.open(unit, operation.canonical) if operation.canonical else None
        self.kernel = session.open(unit, sweep.operation, self._inputs.base())

    def select(self, batch: int) -> None:
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        if _HOST_COPIES * batch * (self.kernel.input_bytes + self.kernel.output_bytes) > memory:
            raise OutOfMemoryError("out of memory (the batch does not fit the host)")
        if batch > self._loaded:
            packed = self._inputs.packed(self._loaded, batch, lambda g, k: self._makers[g](k))
            self.kernel.put_inputs(self._loaded, packed)
            self._loaded = batch
        self.kernel.select(batch, self._conditions.links, self._conditions.timing)

    def outputs(self) -> bytes:
        outputs = self.kernel.outputs()
        return self._canonical(outputs) if self._canonical else outputs


def inputs_of(sweep: Sweep) -> Inputs:
    return Inputs(sweep.conditions.seed, sweep.operation, sweep.conditions.workload)


def _session(plan: Plan, sweep: Sweep, unit: Path) -> Session:
    makers = [plan.units[name].path for name in sweep.input_units.values()]
    return Session(plan.runner.path, [unit, *makers])


class _Timer:
    def __init__(self, bench: Bench, checker: Checker, clocks: Clocks, repetitions: int) -> None:
        self._bench, self._checker, self._clocks = bench, checker, clocks
        self._repetitions = repetitions
        bench.select(1)
        bench.kernel.run()  # The first launch also loads the code.
        self._size, self._seconds = 1, bench.kernel.run()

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
            seconds, device_bytes = kernel.sample(self._repetitions, iterations)
        digest, checked_items = self._checker.check(self._bench.outputs())
        return Measured(
            seconds=seconds,
            iterations=iterations,
            digest=digest,
            checked_items=checked_items,
            clock_mhz=readings.spread(),
            throttling=sorted(readings.throttling),
            device_bytes=device_bytes,
            table_bytes=kernel.table_bytes,
            table_seconds=kernel.table_seconds,
        )


def measure(plan: Plan, sweep: Sweep, starting: Callable[[int], None]) -> list[Cell]:
    """Measures the sweep's open batch sizes, storing each once it has passed its check."""
    series = plan.series(sweep)
    batches = sweep.open_batches(series)
    if not batches:
        return []
    unit = plan.units[sweep.unit]
    origin = Origin(
        switches=unit.settings or {},
        unit=unit.name,
        compiler=plan.target.compiler,
        driver=plan.machine.gpu.driver if plan.machine.gpu else None,
        commit=plan.commit,
        run=plan.run_id,
    )
    cells: list[Cell] = []

    def store(batch: int, result: Measured | Skipped) -> None:
        cells.append(Cell(conditions=sweep.conditions, batch=batch, origin=origin, result=result))
        plan.results.add_cell(series, cells[-1])

    def rerun(other: Origin, batch: int) -> bytes | None:
        path = paths.cache() / other.unit / unit.product
        if not path.exists() or (other.driver and not plan.machine.gpu):
            return None
        with _session(plan, sweep, path) as session:
            bench = Bench(session, plan, sweep, path)
            bench.select(batch)
            bench.kernel.run()
            return bench.outputs()

    inputs = inputs_of(sweep)
    with Oracle(inputs, [i for batch in batches for i in items_to_check(inputs, batch)]) as oracle:
        checker = Checker(inputs, sweep.conditions, plan.results, oracle, rerun)
        try:
            with _session(plan, sweep, unit.path) as session:
                bench = Bench(session, plan, sweep, unit.path)
                timer = _Timer(bench, checker, Clocks(series.backend), sweep.conditions.repetitions)
                for batch in batches:
                    starting(batch)
                    store(batch, timer.cell(batch, sweep.budgets[batch]))
        except OutOfMemoryError as error:
            for batch in batches[len(cells) :]:
                store(batch, Skipped(reason=str(error)))
    return cells
