"""Estimates η, the smallest batch size from which the GPU is faster than a CPU engine."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

Samples = Mapping[int, Sequence[float]]  # Seconds, by batch size.

_DROPPED_SHARE = 0.1  # The interval leaves out this share of the rounds at each end.
DRIFT = (
    1.1  # It is then widened by this factor, for a host that is faster or slower in a later run.
)


@dataclass(frozen=True)
class Threshold:
    """An estimate of η with its interval. None means a value above the largest measured size."""

    eta: int | None
    low: int  # The interval's lower end, which is at most largest + 1.
    high: int | None
    crossings: int  # How often the lead changes between neighbouring sizes.
    largest: int
    on_grid: int | None  # The first size of the study at which the GPU leads, as GAPS takes it.


def _crossing(sizes: list[int], lead: Sequence[float]) -> float:
    """Returns the size from which `lead`, the CPU's latency minus the GPU's, stays positive.

    The lead is interpolated linearly between two measured sizes.
    """
    last = max((i for i, value in enumerate(lead) if value <= 0), default=-1)
    if last < 0:
        return sizes[0]
    if last == len(sizes) - 1:
        return math.inf
    share = lead[last] / (lead[last] - lead[last + 1])
    return min(sizes[last + 1], sizes[last] + int(share * (sizes[last + 1] - sizes[last])) + 1)


def estimate(cpu: Samples, gpu: Samples, grid: Sequence[int] = ()) -> Threshold | None:
    """Estimates η from the sizes that both have. Its interval spans the η of the single rounds."""
    sizes = sorted({*cpu} & {*gpu})
    if not sizes:
        return None
    leads = [np.median(cpu[n]) - np.median(gpu[n]) for n in sizes]
    eta = _crossing(sizes, leads)
    rounds = min(len(side[n]) for side in (cpu, gpu) for n in sizes)
    each = sorted(_crossing(sizes, [cpu[n][i] - gpu[n][i] for n in sizes]) for i in range(rounds))
    dropped = int(rounds * _DROPPED_SHARE)
    low, high = min(eta, each[dropped], sizes[-1] + 1), max(eta, each[-1 - dropped])
    return Threshold(
        eta=int(eta) if eta < math.inf else None,
        low=round(low / DRIFT),
        high=round(high * DRIFT) if high < math.inf else None,
        crossings=int(np.count_nonzero(np.diff(np.greater(leads, 0)))),
        largest=sizes[-1],
        on_grid=next(
            (n for n, lead in zip(sizes, leads, strict=True) if lead > 0 and n in grid), None
        ),
    )
