"""Chooses the batch sizes that locate where a GPU overtakes a CPU."""

from collections.abc import Callable, Iterator, Sequence

Latency = Callable[[int], float | None]  # None: that size cannot be measured.

_CLEAR_LEAD = 2  # With the CPU this many times slower, it does not come back.
_LARGEST = 2**20
_RESOLUTION = 0.05


def _widening(grid: Sequence[int]) -> Iterator[int]:
    yield from sorted({1, *grid})
    size = max(grid)
    while (size := 2 * size) <= _LARGEST:
        yield size


def search(cpu: Latency, gpu: Latency, grid: Sequence[int]) -> list[int]:
    """The sizes that it asked of the CPU. The same latencies give the same sizes."""
    asked: list[int] = []
    times: dict[int, tuple[float, float]] = {}

    def visit(size: int) -> bool:
        if (on_gpu := gpu(size)) is None:
            return False
        asked.append(size)
        if (on_cpu := cpu(size)) is not None:
            times[size] = on_cpu, on_gpu
        return on_cpu is not None

    def lead(size: int) -> float:
        return times[size][0] - times[size][1]

    for size in _widening(grid):
        if not visit(size) or times[size][0] >= _CLEAR_LEAD * times[size][1]:
            break
        if size >= max(grid) and all(lead(other) > 0 for other in asked[-2:]):
            break

    while low := max((size for size in times if lead(size) <= 0), default=0):
        high = min((size for size in times if size > low), default=0)
        step = max(1, int(low * _RESOLUTION))
        if high - low <= step:
            break
        # Latencies are nearly linear. A step away from each end, the next guess closes the gap.
        guess = low + round((high - low) * lead(low) / (lead(low) - lead(high)))
        if not visit(max(low + min(step, (high - low) // 2), min(guess, high - step))):
            break
    return sorted(asked)
