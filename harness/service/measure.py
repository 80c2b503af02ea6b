"""A timed job of the service: loads on the same inputs, each against a server of its own kind."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import groupby
from typing import cast

from gapsbench.errors import GapsbenchError
from gapsbench.harness import crossing, round_trip
from gapsbench.harness.clocks import Clocks
from gapsbench.harness.measure import Starting
from gapsbench.harness.oracle import Oracle
from gapsbench.harness.plan import Plan
from gapsbench.harness.service import process
from gapsbench.harness.service.generator import GRACE_SECONDS, CannotLoadError, Generator, Pool
from gapsbench.harness.service.server import FIXED_ETAS, NEVER, Offered, Options
from gapsbench.harness.session import Session
from gapsbench.harness.supply import Helpers, Supply
from gapsbench.harness.sweep import Sweep
from gapsbench.records import Cell, Load, Measured, Served, Skipped

_POOL = {"cuda": 2**17, "cpu": 2**8}
_SEARCH_GRID = [1, 4, 16, 64]
_SEARCH_SECONDS = 0.1


def _load_of(sweep: Sweep) -> Load:
    return cast(Load, sweep.conditions.load)


class _Trial:
    def __init__(self, plan: Plan, generator: Generator) -> None:
        self._plan, self._generator = plan, generator
        self._options = Options.on(plan.machine.cores)

    @contextmanager
    def server(self, sweep: Sweep, eta: int) -> Iterator[int]:
        """Gives its port."""
        builds, has_gpu = self._plan.builds, sweep.backend == "cuda"
        offered = Offered(
            sweep.operation,
            round_trip.base_of(sweep.inputs),
            eta,
            builds[sweep.cpu_unit].path if eta and sweep.cpu_unit else None,
            builds[sweep.unit].path if eta < NEVER and has_gpu else None,
        )
        with process.running(self._generator.program, self._options.orders([offered])) as running:
            yield running.port

    def eta(self, sweep: Sweep) -> int:
        """For the policy `measured`, the largest lone frame that the CPU answers first."""
        if (load := _load_of(sweep)).policy in FIXED_ETAS:
            return FIXED_ETAS[load.policy]
        alone = {"connections": 1, "rate": 0, "burst": 1, "seconds": _SEARCH_SECONDS}
        times: dict[tuple[int, int], float | None] = {}
        with self.server(sweep, NEVER) as cpu, self.server(sweep, 0) as gpu:

            def latency(port: int, size: int) -> float | None:
                with suppress(CannotLoadError):
                    one = load.model_copy(update=alone | {"packing": size})
                    times[port, size] = self._generator.run(port, one, 1).median or None
                return times.get((port, size))

            sizes = crossing.search(
                lambda n: latency(cpu, n), lambda n: latency(gpu, n), _SEARCH_GRID
            )
        pairs = ((n, times.get((cpu, n)), times.get((gpu, n))) for n in sizes)
        return max(
            (n for n, ours, theirs in pairs if ours and theirs and ours <= theirs), default=0
        )

    def result(self, sweep: Sweep, port: int, eta: int) -> Measured | Skipped:
        load, options = _load_of(sweep), self._options
        try:
            with Clocks(sweep.backend).watching() as readings:
                outcome = self._generator.run(port, load, sweep.conditions.repetitions)
        except CannotLoadError as error:
            return Skipped(reason=str(error))
        if not outcome.answered:
            reason = f"no frame of its {load.seconds:g} s was answered by {GRACE_SECONDS} s later"
            return Skipped(reason=reason, budget=sweep.budgets[load.packing])
        threads = f"c1 = {options.network_threads}, "
        threads += f"c2 = {options.gpu_threads}, g = {options.streams}, " * (
            sweep.backend == "cuda"
        )
        threads += (
            f"{options.cpu_threads} for a CPU's batch, {self._generator.threads} in the generator"
        )
        served = Served(
            rates=outcome.rates,
            median_seconds=outcome.median,
            p99_seconds=outcome.p99,
            planned=outcome.planned,
            answered=outcome.answered,
            on_gpu=outcome.on_gpu,
            eta=eta if eta < NEVER else None,
            threads=threads,
        )
        return Measured(
            seconds=outcome.medians,
            iterations=1,
            digest="",
            checked_items=outcome.checked_items,
            clock_mhz=readings.spread(),
            throttling=sorted(readings.throttling),
            device_bytes=0,
            table_bytes=0,
            table_seconds=0,
            served=served,
        )


def _leaves_work(result: Measured | Skipped) -> bool:
    served = result.served if isinstance(result, Measured) else None
    return not served or served.answered < served.planned


def _same_server(
    plan: Plan, trial: _Trial, sweeps: list[Sweep], starting: Starting
) -> Iterator[tuple[Sweep, list[Cell]]]:
    """A server that may still be busy with one load is replaced for the next."""
    eta = port = None
    with ExitStack() as stack:
        for sweep in sweeps:
            series, packing = plan.series(sweep), _load_of(sweep).packing
            if not sweep.open_batches(series):
                yield sweep, []
                continue
            starting(sweep, packing)
            try:
                eta = trial.eta(sweep) if eta is None else eta
                port = port or stack.enter_context(trial.server(sweep, eta))
                result = trial.result(sweep, port, eta)
            except GapsbenchError as error:
                raise type(error)(f"{sweep.label}: {error}") from error
            if _leaves_work(result):
                stack.close()
                port = None
            origin = plan.origin(sweep)
            cell = Cell(conditions=sweep.conditions, batch=packing, origin=origin, result=result)
            plan.results.add_cell(series, cell)
            yield sweep, [cell]


def measure(
    plan: Plan, names: Sequence[str], starting: Starting
) -> Iterator[tuple[Sweep, list[Cell]]]:
    """Yields each sweep with its new cell, which has passed its checks and is stored."""

    def kind(sweep: Sweep) -> tuple[str, ...]:
        return sweep.unit, sweep.cpu_unit or "", _load_of(sweep).policy

    sweeps = sorted((plan.sweeps[name] for name in names), key=kind)
    first, inputs = sweeps[0], sweeps[0].inputs
    units = {operation: plan.builds[name].path for operation, name in first.helpers.items()}
    with (
        Oracle(inputs, []) as oracle,
        Session(plan.builds[first.runner].path, [*units.values()]) as session,
    ):
        pool = Pool(Supply(inputs, Helpers(session, units)), oracle, _POOL[first.backend])
        program = plan.builds[cast(str, first.server)].path
        trial = _Trial(plan, Generator(program, pool, max(1, plan.machine.cores // 4), inputs.seed))
        for _, same in groupby(sweeps, kind):
            yield from _same_server(plan, trial, list(same), starting)
