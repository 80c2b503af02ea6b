"""Chooses the batch sizes that locate where a GPU overtakes a CPU."""

from collections.abc import Callable, Iterator, Sequence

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


def search(cpu: Latency, gpu: Latency, grid: Sequence[int]) -> list[int]:
    """Brackets the crossing, narrows it down, and returns the sizes that were asked of the CPU.

    The same latencies give the same sizes, so a search can be replayed from stored times.
    """
    asked: list[int] = []
    times: dict[int, tuple[float, float]] = {}

    def visit(size: int) -> bool:
        """Asks for both latencies, and returns whether there are both."""
        if (on_gpu := gpu(size)) is None:
            return False
        asked.append(size)
        if (on_cpu := cpu(size)) is not None:
            times[size] = on_cpu, on_gpu
        return on_cpu is not None

    def gpu_lead(size: int) -> float:
        return times[size][0] - times[size][1]

    for size in _widening(grid):
        if not visit(size) or times[size][0] >= _CLEAR_LEAD * times[size][1]:
            break
        if size >= max(grid) and all(gpu_lead(other) > 0 for other in asked[-2:]):
            break

    while low := max((size for size in times if gpu_lead(size) <= 0), default=0):
        high = min((size for size in times if size > low), default=0)
        step = max(1, int(low * _RESOLUTION))
        if high - low <= step:
            break
        # Latencies are nearly linear, so interpolate. The guess stays a step away from each end,
        # which lets the next guess close the gap.
        guess = low + round((high - low) * gpu_lead(low) / (gpu_lead(low) - gpu_lead(high)))
        if not visit(max(low + min(step, (high - low) // 2), min(guess, high - step))):
            break
    return sorted(asked)
