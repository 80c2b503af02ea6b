"""Times the service: sends each sweep's load to a server with that sweep's variant and policy."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import groupby
from typing import cast

from gapsbench.checks.reference_pool import ReferencePool
from gapsbench.common.errors import GapsbenchError, JobError
from gapsbench.host.clocks import Clocks, Readings, cpu_megahertz
from gapsbench.results.schema import Cell, Load, Measured, ServiceStatistics, Setup, Skipped
from gapsbench.service.load_generator import (
    GRACE_SECONDS,
    CannotLoadError,
    LateServerError,
    LoadGenerator,
    LoadResult,
    RequestPool,
)
from gapsbench.service.server import CPU_ONLY_ETA, FIXED_ETAS
from gapsbench.service.threshold import Threshold
from gapsbench.timing.sampler import DisturbedError, await_idle
from gapsbench.timing.shared_runner import SharedRunner
from gapsbench.timing.sweep import Sweep
from gapsbench.workflow.jobs.open_sweep import Announce
from gapsbench.workflow.jobs.server_pool import ServerKind, ServerPool, counters
from gapsbench.workflow.plan import Plan

_POOL = {"cuda": 2**17, "cpu": 2**8}  # How many distinct requests a load draws from.
_SEARCH_SECONDS = (0.24, 8)  # The longer load is sent if the shorter one gets no reply.
_SEARCH_TURNS = 8
_ATTEMPTS = 2
_MAX_SERVERS = 4  # Each running server holds its own tables on the card.
_NO_MEMORY = ("CUDA has no room", "bad_alloc")

_Result = Measured | Skipped


def _load_of(sweep: Sweep) -> Load:
    return cast(Load, sweep.conditions.load)


def _server_of(sweep: Sweep) -> tuple[str, str]:
    return sweep.variant, _load_of(sweep).policy


def _rounds(sweeps: list[Sweep]) -> list[list[Sweep]]:
    """Groups the sweeps into rounds. The sweeps of a round are timed in turns, to cancel drift.

    A round holds closed-loop loads that differ only in their server, and keeps a variant's policies
    together. Rounds that use the same servers follow each other, so that those keep running.
    """
    alike: dict[object, list[Sweep]] = defaultdict(list)
    for index, sweep in enumerate(sorted(sweeps, key=_server_of)):
        load = _load_of(sweep).model_copy(update={"policy": ""})
        alike[index if load.rate else (load, sweep.conditions.repetitions)].append(sweep)
    rounds: list[list[Sweep]] = []
    for same in alike.values():
        rounds.append([])
        for policies in ([*own] for _, own in groupby(same, lambda sweep: sweep.variant)):
            if len(rounds[-1]) + len(policies) > _MAX_SERVERS:
                rounds.append([])
            rounds[-1] += policies
    return sorted(filter(None, rounds), key=lambda sweeps: [*map(_server_of, sweeps)])


def _unanswered(sweep: Sweep, reason: str) -> Skipped:
    return Skipped(reason=reason, budget=sweep.budgets[_load_of(sweep).packing])


class _LoadTest:
    """Sends the loads of one round after another, and turns the replies into results."""

    def __init__(
        self, servers: ServerPool, generator: LoadGenerator, await_idle: Callable[[], None]
    ) -> None:
        self._servers, self._generator, self._await_idle = servers, generator, await_idle
        self._thresholds: dict[tuple[str, str | None], Threshold] = {}

    def undisturbed_results(self, sweeps: list[Sweep]) -> list[_Result]:
        """The machine must be idle before the loads and after them, or they are run again."""
        for _ in range(_ATTEMPTS):
            try:
                self._await_idle()
                results = self.results(sweeps)
                self._await_idle()
                break
            except DisturbedError as error:
                self._thresholds.clear()
                results = [error.as_result()] * len(sweeps)
        return results

    def results(self, sweeps: list[Sweep]) -> list[_Result]:
        """Times the sweeps in turns; or one by one, if their servers do not fit together."""
        kinds = [ServerKind.of(sweep, self._eta(sweep)) for sweep in sweeps]
        try:
            return self._together(sweeps, kinds)
        except LateServerError as late:
            self._servers.stop([kinds[late.index]])
            others = [*sweeps]
            reason = f"a frame was still unanswered {GRACE_SECONDS} s after its turn"
            skipped = _unanswered(others.pop(late.index), reason)
            results = self.results(others)
            return [*results[: late.index], skipped, *results[late.index :]]
        except CannotLoadError as error:
            if len(sweeps) == 1:
                return [Skipped(reason=str(error))]
        except JobError as error:
            cause = self._cause_of(error)
            if len(sweeps) == 1 or not any(words in str(cause) for words in _NO_MEMORY):
                raise cause from None
        return [self.results([sweep])[0] for sweep in sweeps]

    def _cause_of(self, error: JobError) -> JobError:
        """A server that has failed knows more than its clients do."""
        try:
            self._servers.close()
        except JobError as failure:
            return failure
        return error

    def _together(self, sweeps: list[Sweep], kinds: list[ServerKind]) -> list[_Result]:
        first, ports = sweeps[0], self._servers.ports(kinds)
        before = [*map(counters, ports)]
        with Clocks(first.backend).watching() as readings:
            checked = self._generator.send(ports, _load_of(first), first.conditions.repetitions)
        if first.backend != "cuda":
            readings.megahertz = cpu_megahertz()
        outcomes = checked()
        results: list[_Result] = []
        for sweep, kind, port, start, outcome in zip(
            sweeps, kinds, ports, before, outcomes, strict=True
        ):
            hit_rate = counters(port).hit_rate_since(start)
            served = self._served(sweep, kind, outcome, len(sweeps) > 1, hit_rate)
            if outcome.answered:
                results.append(_measured(outcome, served, readings))
            else:
                seconds = _load_of(sweep).seconds
                reason = f"no frame of its {seconds:g} s was answered, even {GRACE_SECONDS} s later"
                results.append(_unanswered(sweep, reason))
        # A server that may still be busy with this load is replaced for the next.
        pairs = zip(kinds, outcomes, strict=True)
        self._servers.stop(kind for kind, own in pairs if own.answered < max(own.planned, 1))
        return results

    def _served(
        self,
        sweep: Sweep,
        kind: ServerKind,
        outcome: LoadResult,
        in_turns: bool,
        hit_rate: float | None,
    ) -> ServiceStatistics:
        options = self._servers.options
        threads = [f"c1 = {options.network_threads}"]
        if sweep.backend == "cuda":
            threads += [f"c2 = {options.gpu_threads}", f"g = {options.streams}"]
        threads += [f"{options.cpu_threads} for a CPU's batch"]
        threads += [f"{self._generator.threads} in the generator"]
        return ServiceStatistics(
            rates=outcome.rates,
            median_seconds=outcome.median,
            p99_seconds=outcome.p99,
            planned=outcome.planned,
            answered=outcome.answered,
            on_gpu=outcome.on_gpu,
            eta=kind.eta if kind.eta < CPU_ONLY_ETA else None,
            threads=", ".join(threads),
            in_turns=in_turns,
            cache_hit_rate=hit_rate,
        )

    def _eta(self, sweep: Sweep) -> int:
        """The queue length from which the sweep's server uses the GPU."""
        load, units = _load_of(sweep), (sweep.unit, sweep.cpu_unit)
        if load.policy in FIXED_ETAS:
            return FIXED_ETAS[load.policy]
        cpu, gpu = ServerKind.of(sweep, CPU_ONLY_ETA), ServerKind.of(sweep, 0)

        def on_cpu(size: int) -> float:
            return self._lone_latencies([self._servers.port(cpu)], size)[0]

        def on_both(size: int) -> list[float]:
            return self._lone_latencies(self._servers.ports([cpu, gpu]), size)

        known = self._thresholds.get(units)
        if not (known and known.still_holds_for(load.packing, on_cpu)):
            self._thresholds[units] = Threshold.search(on_both)
        return self._thresholds[units].eta

    def _lone_latencies(self, ports: list[int], size: int) -> list[float]:
        """The median latency of a lone frame on each server, or zero if it did not answer."""
        try:
            return self._generator.lone_latencies(ports, size, _SEARCH_SECONDS, _SEARCH_TURNS)
        except (CannotLoadError, LateServerError):
            self._servers.close()
            return [0, 0]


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
    plan: Plan, test: _LoadTest, sweeps: list[Sweep], announce: Announce
) -> Iterator[tuple[Sweep, list[Cell]]]:
    packing = _load_of(sweeps[0]).packing
    announce(sweeps[0], packing)
    try:
        results = test.undisturbed_results(sweeps)
    except GapsbenchError as error:
        raise type(error)(f"{' or '.join(sweep.label for sweep in sweeps)}: {error}") from error
    for sweep, result in zip(sweeps, results, strict=True):
        cell = plan.cell(sweep, packing, result)
        plan.results.add_cell(plan.series(sweep), cell)
        yield sweep, [cell]


def measure(
    plan: Plan, names: Sequence[str], announce: Announce
) -> Iterator[tuple[Sweep, list[Cell]]]:
    """Yields each sweep with its new cell, which has passed its checks and is stored."""
    sweeps = [plan.sweeps[name] for name in names]
    first, inputs = sweeps[0], sweeps[0].inputs
    with (
        ReferencePool(inputs, []) as reference,
        SharedRunner(plan.builds[first.runner].path, [], plan.helpers(first), inputs) as runner,
        closing(ServerPool(plan, first)) as servers,
    ):
        pool = RequestPool(runner.input_cache, reference, _POOL[first.backend])
        program = plan.builds[cast(str, first.server)].path
        threads = max(1, plan.machine.cores // 4)
        idle = partial(await_idle, runner, cast(Setup, first.conditions.setup))
        test = _LoadTest(servers, LoadGenerator(program, pool, threads, inputs.seed), idle)
        for in_turns in _rounds(sweeps):
            yield from _measure_round(plan, test, in_turns, announce)
