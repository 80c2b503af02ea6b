"""Measures the energy of a batch on a GPU, from the counter that NVML keeps for the whole board."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from gapsbench.host.clocks import Clocks
from gapsbench.runner.client import Kernel

_SETTLING_SECONDS = 0.3  # The board's power needs this long to follow the load.
_WINDOW_SECONDS = 1.3  # The counter moves every 100 ms, so its steps span at least a second.
_POLL_SECONDS = 0.002
_LEAST_BUSY_SHARE = 0.9


class NoEnergyError(Exception):
    """The energy cannot be measured. The text says why."""


def mean_watts(read_joules: Callable[[], float], seconds: float) -> float:
    """The mean power between the counter's first and last step within the next `seconds`.

    Times are taken at the steps, since between two of them the counter lags by up to 100 ms.
    """
    steps, last, end = [], read_joules(), time.monotonic() + seconds
    while time.monotonic() < end:
        time.sleep(_POLL_SECONDS)
        if (joules := read_joules()) != last:
            steps.append((time.monotonic(), last := joules))
    if len(steps) < 3:
        raise NoEnergyError("the card's energy counter does not move")
    (start, before), (stop, after) = steps[0], steps[-1]
    return (after - before) / (stop - start)


def why_no_counter(backend: str) -> str | None:
    if backend != "cuda":
        return "only a GPU has a counter of energy that gapsbench reads"
    return (
        "NVML has no counter of energy for this card" if Clocks(backend).joules() is None else None
    )


def joules_per_batch(kernel: Kernel, backend: str) -> float:
    """Repeats the selected batch without pauses, and returns the board's energy for one run."""
    if why := why_no_counter(backend):
        raise NoEnergyError(why)
    clocks = Clocks(backend)
    with ThreadPoolExecutor(1) as pool:
        # A whole kernel first runs its decoy, so the window starts only once the batch does.
        kernel.start_repeats()
        repeats = pool.submit(kernel.repeat, _SETTLING_SECONDS + _WINDOW_SECONDS + 0.1)
        time.sleep(_SETTLING_SECONDS)
        watts = mean_watts(lambda: clocks.joules() or 0, _WINDOW_SECONDS)
        runs, seconds, timed_seconds = repeats.result()
    kernel.run()  # This run's outputs can be checked.
    if (busy := timed_seconds / seconds) < _LEAST_BUSY_SHARE:
        raise NoEnergyError(f"the batch kept the card busy for only {busy:.0%} of the time")
    return watts * seconds / runs
