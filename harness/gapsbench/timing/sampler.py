"""Takes a kernel's samples, and takes them again if other work or a slower clock disturbed them."""

import math
import statistics
import time
from collections import deque
from collections.abc import Callable, Iterator
from itertools import count
from typing import TypeVar, cast

from gapsbench.host.clocks import PERIOD_SECONDS, SUDDEN_SLOWDOWNS, Clocks, Readings
from gapsbench.results.schema import Conditions, Setup, Skipped
from gapsbench.runner.client import Kernel, Samples, Session, Usage

MAX_RUNS = 100  # The most runs in one sample, or in a warm-up.
_SAMPLE_SECONDS = 0.001  # A shorter run is repeated within a sample.
_GROUP_SECONDS = 0.05  # Grouped samples share one probe of the card for about this long.

# Sampling gives up once a disturbance has outlasted both of these limits.
_ATTEMPTS = 3
_PATIENCE_SECONDS = 1.0

_CLOCK_HISTORY = 16  # Readings that are remembered. A clock that holds for half of them is steady.
_CLOCK_DROP = 0.1  # The share by which a clock must drop. Under a power cap it wanders by less.

Taken = tuple[Samples, Readings]  # Samples, and the clock's readings while they were taken.
_T = TypeVar("_T")


class DisturbedError(Exception):
    """Every attempt was disturbed. The text names the cause."""

    def as_result(self) -> Skipped:
        return Skipped(reason=f"it stayed disturbed: {self}", disturbed=True)


def _until_undisturbed(attempt: Callable[[], tuple[_T, str | None]]) -> _T:
    """Repeats `attempt`, which returns a result and what disturbed it, until nothing did."""
    give_up = time.monotonic() + _PATIENCE_SECONDS
    for attempts in count(1):
        result, cause = attempt()
        if cause is None:
            break
        if attempts >= _ATTEMPTS and time.monotonic() > give_up:
            raise DisturbedError(cause)
    return result


def lost_on_cpu(usage: Usage, threads: int) -> float:
    """The share of their time that `threads`, each with a core of its own, lost to other work.

    Once the first thread has run out of items, only one thread is sure to have work.
    """
    expected = usage.wall + (threads - 1) * usage.all_busy
    return 1 - (usage.cpu + threads * usage.cpu_tick) / expected


def lost_before_gpu(usage: Usage) -> float:
    """The share of its time that the thread which feeds a GPU lost to other work.

    Time in which that thread sleeps, or yields to its own helper threads, is not lost.
    """
    return min(usage.waiting, usage.wall - usage.cpu) / usage.wall


def _other_work(on_cores: float, on_card: float, tolerance: float) -> str | None:
    """Describes the disturbance, if either share of lost time is above the tolerance."""
    if on_card > tolerance:
        return f"other work took {on_card:.0%} of the card's time"
    if on_cores > tolerance:
        return f"other work took {on_cores:.0%} of the processor's time"
    return None


def await_idle(session: Session, setup: Setup) -> None:
    """Waits until no other work runs, or raises DisturbedError.

    A load on the service needs this: its own processes compete, so its samples cannot show that.
    """

    def probe() -> tuple[None, str | None]:
        usage = session.probe(setup.cores, on_card=setup.gpu is not None)
        return None, _other_work(lost_on_cpu(usage, setup.cores), usage.card_lost, setup.tolerance)

    _until_undisturbed(probe)


class ClockHistory:
    """Tells a sudden drop of a card's clock from a steady cap."""

    def __init__(self) -> None:
        self._megahertz: deque[int] = deque(maxlen=_CLOCK_HISTORY)
        self._updated = -PERIOD_SECONDS

    def drop(self, readings: Readings, now: float, tolerance: float) -> str | None:
        """Describes a drop of the clock during a sample, if there was one.

        The mean clock counts, since under a power cap the clock differs between a sample's kernels.
        """
        if tolerance >= 1 or not readings.megahertz:
            return None
        clock = round(statistics.mean(readings.megahertz))
        usual = statistics.median_high(self._megahertz or [clock])
        if now - self._updated >= PERIOD_SECONDS:  # Short samples must not crowd out the past.
            self._megahertz.extend([clock] * len(readings.megahertz))
            self._updated = now
        if slowdowns := readings.throttling & SUDDEN_SLOWDOWNS:
            return f"the card slowed itself ({', '.join(sorted(slowdowns))})"
        if clock < (1 - max(_CLOCK_DROP, tolerance)) * usual:
            return f"the card's clock dropped from {usual} to {clock} MHz"
        return None


def iterations_for(run_seconds: float) -> int:
    """How many runs of this length make one sample."""
    return min(MAX_RUNS, math.ceil(_SAMPLE_SECONDS / run_seconds))


class Sampler:
    """The sampling loop of `reproduce`, `compare` and `tune`, for one open kernel."""

    def __init__(self, kernel: Kernel, backend: str, conditions: Conditions) -> None:
        setup = cast(Setup, conditions.setup)
        self._kernel, self._on_gpu, self._tolerance = kernel, backend == "cuda", setup.tolerance
        self._end_to_end = conditions.timing == "end_to_end"
        self._threads = min(conditions.threads, setup.cores)
        self._clocks, self._history = Clocks(backend), ClockHistory()

    def samples(
        self, repetitions: int, run_seconds: float, grouped: bool = False, refill: bool = False
    ) -> Iterator[Taken]:
        """Yields undisturbed samples of the selected batch, which takes about `run_seconds`.

        The caller may let other kernels take their turns between two samples. With `refill`, an
        untimed run before each sample then refills the caches. With `grouped`, short samples are
        taken, and yielded, several at a time. The outputs are poisoned after the last untimed run,
        so the outputs that remain come from a timed one.
        """
        iterations = iterations_for(run_seconds)
        group = math.ceil(_GROUP_SECONDS / (iterations * run_seconds)) if grouped else 1
        starts = range(0, repetitions, group)
        for start in starts:
            if refill:
                self._kernel.run()
            if start == (starts[-1] if refill else 0):
                self._kernel.poison()
            yield self.take(min(group, repetitions - start), iterations)

    def take(self, repetitions: int, iterations: int) -> Taken:
        """Takes samples of `iterations` runs each. If one is disturbed, all are taken again."""

        def attempt() -> tuple[Taken, str | None]:
            with self._clocks.watching() as readings:
                samples = self._kernel.sample(repetitions, iterations)
            drop = self._history.drop(readings, time.monotonic(), self._tolerance)
            return (samples, readings), drop or self._other_work(samples.usage)

        return _until_undisturbed(attempt)

    def _other_work(self, usage: Usage) -> str | None:
        if self._on_gpu:
            on_cores = lost_before_gpu(usage) if self._end_to_end else 0
        else:
            on_cores = lost_on_cpu(usage, min(self._threads, int(usage.threads)))
        return _other_work(on_cores, usage.card_lost, self._tolerance)
