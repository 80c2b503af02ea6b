"""Chooses the batch sizes that locate where a GPU overtakes a CPU."""

from collections.abc import Callable, Iterator, Sequence

Latency = Callable[[int], float | None]  # A batch size's seconds, or None if it has no time.

_CLEAR_LEAD = 2  # Once the GPU is this many times faster, the CPU will not catch up.
_LARGEST = 2**20
_WAKING_SECONDS = 0.001  # Threads that are slow to wake can add this to several runs in a row.


def _widening(grid: Sequence[int]) -> Iterator[int]:
    """The sizes of the grid, and then the doubles of its largest size."""
    yield from sorted({1, *grid})
    size = max(grid)
    while (size := 2 * size) <= _LARGEST:
        yield size


def bracket(cpu: Latency, gpu: Latency, grid: Sequence[int], cpu_threads: int = 1) -> list[int]:
    """Goes up the grid, and on by doubling, until the GPU leads. Returns the sizes it tried."""
    waking = _WAKING_SECONDS if cpu_threads > 1 else 0
    tried: list[int] = []
    leads: list[bool] = []
    for size in _widening(grid):
        tried.append(size)
        if (on_gpu := gpu(size)) is None or (on_cpu := cpu(size)) is None:
            break
        on_cpu -= waking
        leads.append(on_cpu > on_gpu)
        if on_cpu >= _CLEAR_LEAD * on_gpu or (size >= max(grid) and all(leads[-2:])):
            break
    return tried
