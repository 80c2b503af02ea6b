"""Takes a kernel's samples, and again if other work or a drop of the clock has spoiled them."""

import statistics
import time
from collections import deque
from collections.abc import Callable
from itertools import count
from typing import TypeVar, cast

from gapsbench.host.clocks import PERIOD_SECONDS, SUDDEN_SLOWDOWNS, Clocks, Readings
from gapsbench.results.schema import Conditions, Setup, Skipped
from gapsbench.runner.client import Kernel, Samples, Session, Usage

# A disturbance has stayed once it has outlasted both of these.
_ATTEMPTS = 3
_PATIENCE_SECONDS = 1.0

_CLOCK_HISTORY = 16  # Readings. A clock that has held for half of them is steady.
_CLOCK_DROP = 0.1  # Under a power cap the clock wanders by less.

_T = TypeVar("_T")


class DisturbedError(Exception):
    """Every attempt was disturbed. The text names the cause."""

    def as_result(self) -> Skipped:
        return Skipped(reason=f"it stayed disturbed: {self}", disturbed=True)


def _repeated(attempt: Callable[[], tuple[_T, str | None]]) -> _T:
    """`attempt` gives a result, and what disturbed it, if anything."""
    give_up = time.monotonic() + _PATIENCE_SECONDS
    for attempts in count(1):
        result, cause = attempt()
        if cause is None:
            break
        if attempts >= _ATTEMPTS and time.monotonic() > give_up:
            raise DisturbedError(cause)
    return result


def lost_on_cpu(usage: Usage, threads: int) -> float:
    """The share of their time for which `threads` that could all run at once did not.

    Once the first of them has run out of items, only one is sure to have work.
    """
    due = usage.wall + (threads - 1) * usage.all_busy
    return 1 - (usage.cpu + threads * usage.cpu_tick) / due


def lost_before_gpu(usage: Usage) -> float:
    """The same for the thread that feeds a GPU. It may also sleep, or yield to its own helpers."""
    return min(usage.waiting, usage.wall - usage.cpu) / usage.wall


def _other_work(on_cores: float, on_card: float, tolerance: float) -> str | None:
    if on_card > tolerance:
        return f"other work took {on_card:.0%} of the card's time"
    if on_cores > tolerance:
        return f"other work took {on_cores:.0%} of the processor's time"
    return None


def await_idle(session: Session, setup: Setup) -> None:
    """For a load on the service, whose own processes compete, so that their samples say nothing."""

    def probe() -> tuple[None, str | None]:
        usage = session.probe(setup.cores, on_card=setup.gpu is not None)
        return None, _other_work(lost_on_cpu(usage, setup.cores), usage.card_lost, setup.tolerance)

    _repeated(probe)


class ClockHistory:
    """Tells a sudden drop of a card's clock from a steady cap."""

    def __init__(self) -> None:
        self._megahertz: deque[int] = deque(maxlen=_CLOCK_HISTORY)
        self._updated = -PERIOD_SECONDS

    def drop(self, readings: Readings, now: float, tolerance: float) -> str | None:
        """Judges a sample's mean clock, since under a cap the clock differs between its kernels."""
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


class Sampler:
    def __init__(self, kernel: Kernel, backend: str, conditions: Conditions) -> None:
        setup = cast(Setup, conditions.setup)
        self._kernel, self._on_gpu, self._tolerance = kernel, backend == "cuda", setup.tolerance
        self._end_to_end = conditions.timing == "end_to_end"
        self._threads = min(conditions.threads, setup.cores)
        self._clocks, self._history = Clocks(backend), ClockHistory()

    def take(self, repetitions: int, iterations: int) -> tuple[Samples, Readings]:
        """The repetitions are judged, and taken again, together."""

        def attempt() -> tuple[tuple[Samples, Readings], str | None]:
            with self._clocks.watching() as readings:
                samples = self._kernel.sample(repetitions, iterations)
            drop = self._history.drop(readings, time.monotonic(), self._tolerance)
            return (samples, readings), drop or self._other_work(samples.usage)

        return _repeated(attempt)

    def _other_work(self, usage: Usage) -> str | None:
        if not usage.wall:  # The runner of a git revision may report none.
            return None
        if self._on_gpu:
            on_cores = lost_before_gpu(usage) if self._end_to_end else 0
        else:
            on_cores = lost_on_cpu(usage, min(self._threads, int(usage.threads)))
        return _other_work(on_cores, usage.card_lost, self._tolerance)
