"""Times the service: sends each sweep's load to a server with that sweep's variant and policy."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import cast

from gapsbench.checks.input_cache import Helpers, InputCache
from gapsbench.checks.reference_pool import ReferencePool
from gapsbench.common.errors import GapsbenchError, JobError
from gapsbench.host import machine
from gapsbench.host.clocks import Clocks, Readings, cpu_megahertz
from gapsbench.results.schema import ECHO, Cell, Measured, ServiceStatistics, Setup, Skipped
from gapsbench.runner.client import Session
from gapsbench.service.load_generator import (
    GRACE_SECONDS,
    CannotLoadError,
    LateServerError,
    LoadGenerator,
    LoadResult,
    RequestPool,
)
from gapsbench.service.server import ETAS
from gapsbench.timing.sampler import DisturbedError, await_idle
from gapsbench.timing.sweep import Sweep
from gapsbench.workflow.jobs.open_sweep import Announce
from gapsbench.workflow.jobs.server_loads import ServerLoad, pending_loads, rounds
from gapsbench.workflow.jobs.server_pool import ServerKind, ServerPool
from gapsbench.workflow.plan import Plan

_POOL = {"cuda": 2**17, "cpu": 2**8}  # How many distinct requests a load draws from, in all.
_ATTEMPTS = 2
_NO_MEMORY = ("CUDA has no room", "bad_alloc")

_Results = Sequence[Measured | Skipped]  # One load's results, in the order of its sweeps.


def _unanswered(sweep: Sweep, reason: str) -> Skipped:
    return Skipped(reason=reason, budget=max(sweep.budgets.values()))


class _LoadTest:
    """Sends the loads of one round after another, and turns the replies into results."""

    def __init__(
        self, servers: ServerPool, generator: LoadGenerator, await_idle: Callable[[], None]
    ) -> None:
        self._servers, self._generator, self._await_idle = servers, generator, await_idle

    def undisturbed_results(self, loads: list[ServerLoad]) -> list[_Results]:
        """The machine must be idle before the loads and after them, or they are run again."""
        for _ in range(_ATTEMPTS):
            try:
                self._await_idle()
                results = self.results(loads)
                self._await_idle()
                break
            except DisturbedError as error:
                results = [[error.as_result()] * len(load.sweeps) for load in loads]
        return results

    def results(self, loads: list[ServerLoad]) -> list[_Results]:
        """Times the loads in turns; or one by one, if their servers do not fit together."""
        kinds = [ServerKind.of(load.sweeps, load.settings.policy) for load in loads]
        try:
            return self._in_turns(loads, kinds)
        except LateServerError as late:
            self._servers.stop([kinds[late.index]])
            others = [*loads]
            reason = f"a frame was still unanswered {GRACE_SECONDS} s after its turn"
            skipped = [_unanswered(sweep, reason) for sweep in others.pop(late.index).sweeps]
            results = self.results(others)
            return [*results[: late.index], skipped, *results[late.index :]]
        except CannotLoadError as error:
            if len(loads) == 1:
                return [[Skipped(reason=str(error))] * len(loads[0].sweeps)]
        except JobError as error:
            cause = self._cause_of(error)
            if not any(words in str(cause) for words in _NO_MEMORY):
                raise cause from None
            if len(loads) == 1:
                return [[Skipped(reason=f"out of memory ({cause})")] * len(loads[0].sweeps)]
        return [self.results([load])[0] for load in loads]

    def _cause_of(self, error: JobError) -> JobError:
        """A server that has failed knows more than its clients do."""
        try:
            self._servers.close()
        except JobError as failure:
            return failure
        return error

    def _in_turns(self, loads: list[ServerLoad], kinds: list[ServerKind]) -> list[_Results]:
        first, settings, ports = loads[0].sweeps[0], loads[0].settings, self._servers.ports(kinds)
        before = [*map(self._servers.counters, kinds)]
        echoes = [port for port, kind in zip(ports, kinds, strict=True) if kind.policy == ECHO]
        with Clocks(first.backend).watching() as readings:
            checked = self._generator.send(ports, settings, first.conditions.repetitions, echoes)
        if first.backend != "cuda":
            readings.megahertz = cpu_megahertz()
        outcomes = iter(checked())
        silent = (
            f"no frame of its {settings.seconds:g} s was answered, even {GRACE_SECONDS} s later"
        )
        results: list[_Results] = []
        still_busy = []  # A server that may still be busy with this load is replaced for the next.
        for load, kind, starts in zip(loads, kinds, before, strict=True):
            own: list[Measured | Skipped] = []
            ends = self._servers.counters(kind)
            for sweep, start, end in zip(load.sweeps, starts, ends, strict=True):
                outcome = next(outcomes)
                if outcome.answered < max(outcome.planned, 1):
                    still_busy.append(kind)
                if outcome.answered:
                    hit_rate = end.hit_rate_since(start)
                    served = self._served(sweep, kind.policy, outcome, len(loads) > 1, hit_rate)
                    own.append(_measured(outcome, served, readings))
                else:
                    own.append(_unanswered(sweep, silent))
            results.append(own)
        self._servers.stop(still_busy)
        return results

    def _served(
        self, sweep: Sweep, policy: str, outcome: LoadResult, in_turns: bool, hit_rate: float | None
    ) -> ServiceStatistics:
        options, generator = self._servers.options, self._generator
        threads = [f"c1 = {options.network_threads}"]
        if sweep.backend == "cuda":
            threads += [f"c2 = {options.gpu_threads}", f"g = {options.streams}"]
        threads += [f"{options.cpu_threads} for a CPU's batch"]
        threads += [f"{generator.threads_per_operation * len(generator.pools)} in the generator"]
        return ServiceStatistics(
            rates=outcome.rates,
            median_seconds=outcome.median,
            p99_seconds=outcome.p99,
            planned=outcome.planned,
            answered=outcome.answered,
            on_gpu=outcome.on_gpu,
            eta=None if policy == "cpu" else ETAS.get(policy),
            threads=", ".join(threads),
            in_turns=in_turns,
            cache_hit_rate=hit_rate,
            kernel=machine.operating_system(),
        )


def _measured(outcome: LoadResult, served: ServiceStatistics, readings: Readings) -> Measured:
    return Measured(
        seconds=outcome.medians,
        iterations=1,
        digest="",
        checked_items=[],
        clock_mhz=readings.spread(),
        throttling=sorted(readings.throttling),
        device_bytes=0,
        table_bytes=0,
        table_seconds=0,
        served=served,
    )


def _measure_round(
    plan: Plan, test: _LoadTest, loads: list[ServerLoad], announce: Announce
) -> Iterator[tuple[Sweep, list[Cell]]]:
    packing = loads[0].settings.packing
    announce(loads[0].sweeps[0], packing)
    try:
        results = test.undisturbed_results(loads)
    except GapsbenchError as error:
        labels = " or ".join(load.sweeps[0].label for load in loads)
        raise type(error)(f"{labels}: {error}") from error
    for load, own in zip(loads, results, strict=True):
        for sweep, result in zip(load.sweeps, own, strict=True):
            cell = plan.cell(sweep, packing, result)
            plan.results.add_cell(plan.series(sweep), cell)
            yield sweep, [cell]


def _request_pool(plan: Plan, runner: Session, sweep: Sweep, size: int) -> RequestPool:
    """The reference's workers inherit the runner's socket, but they end before this returns."""
    input_cache = InputCache(sweep.inputs, Helpers(runner, plan.helpers(sweep)))
    with ReferencePool(sweep.inputs, []) as reference:
        return RequestPool(input_cache, reference, size)


def measure(
    plan: Plan, names: Sequence[str], announce: Announce
) -> Iterator[tuple[Sweep, list[Cell]]]:
    """Yields each sweep with its new cell, which has passed its checks and is stored."""
    loads = pending_loads(plan, names)
    sweeps = loads[0].sweeps  # All the loads of a job have these operations and inputs.
    first = sweeps[0]
    helpers = [unit for sweep in sweeps for unit in plan.helpers(sweep).values()]
    with Session(plan.builds[first.runner].path, helpers) as runner:
        size = _POOL[first.backend] // len(sweeps)
        pools = [_request_pool(plan, runner, sweep, size) for sweep in sweeps]
        program = plan.builds[cast(str, first.server)].path
        threads = max(1, plan.machine.cores // 4)
        generator = LoadGenerator(program, pools, threads, first.conditions.seed)
        idle = partial(await_idle, runner, cast(Setup, first.conditions.setup))
        with closing(ServerPool(plan, sweeps, pools)) as servers:
            test = _LoadTest(servers, generator, idle)
            for in_turns in rounds(loads):
                yield from _measure_round(plan, test, in_turns, announce)
