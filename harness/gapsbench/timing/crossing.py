"""Chooses the batch sizes that locate where a GPU overtakes a CPU."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

Latency = Callable[[int], float | None]  # A batch size's seconds, or None if it has no time.

_CLEAR_LEAD = 2  # Once the GPU is this many times faster, the CPU will not catch up.
_LARGEST = 2**20
_RESOLUTION = 0.05  # The crossing is located to within this share of its batch size.


def _widening(grid: Sequence[int]) -> Iterator[int]:
    """The sizes of the grid, and then the doubles of its largest size."""
    yield from sorted({1, *grid})
    size = max(grid)
    while (size := 2 * size) <= _LARGEST:
        yield size


def bracket(cpu: Latency, gpu: Latency, grid: Sequence[int]) -> list[int]:
    """Goes up the grid, and on by doubling, until the GPU leads. Returns the sizes it tried."""
    tried: list[int] = []
    leads: list[bool] = []
    for size in _widening(grid):
        tried.append(size)
        if (on_gpu := gpu(size)) is None or (on_cpu := cpu(size)) is None:
            break
        leads.append(on_cpu > on_gpu)
        if on_cpu >= _CLEAR_LEAD * on_gpu or (size >= max(grid) and all(leads[-2:])):
            break
    return tried


def search(cpu: Latency, gpu: Latency, grid: Sequence[int]) -> list[int]:
    """Brackets the crossing, narrows it down, and returns the sizes that have both latencies."""
    cpu, gpu = cache(cpu), cache(gpu)

    def gpu_lead(size: int) -> float | None:
        on_gpu = gpu(size)
        on_cpu = on_gpu and cpu(size)
        return None if on_gpu is None or on_cpu is None else on_cpu - on_gpu

    leads = {n: lead for n in bracket(cpu, gpu, grid) if (lead := gpu_lead(n)) is not None}
    while low := max((size for size in leads if leads[size] <= 0), default=0):
        high = min((size for size in leads if size > low), default=0)
        step = max(1, int(low * _RESOLUTION))
        if high - low <= step:
            break
        # Latencies are nearly linear, so interpolate. The guess stays a step away from each end,
        # which lets the next guess close the gap.
        guess = low + round((high - low) * leads[low] / (leads[low] - leads[high]))
        guess = max(low + min(step, (high - low) // 2), min(guess, high - step))
        if (lead := gpu_lead(guess)) is None:
            break
        leads[guess] = lead
    return sorted(leads)
