"""The threshold η: the smallest batch from which on the GPU answers sooner than a CPU engine."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Samples = Mapping[int, Sequence[float]]  # Seconds, by batch size.

CONFIDENCE = 0.95
_RESAMPLES = 2000


@dataclass(frozen=True)
class Threshold:
    """None stands for "beyond `largest`"."""

    eta: int | None
    low: int  # At most largest + 1.
    high: int | None
    crossings: int  # How often the lead changes between neighbouring sizes.
    largest: int


def _crossing(sizes: list[int], lead: Sequence[float]) -> float:
    """`lead` is the CPU's latency less the GPU's, and is taken to be linear between two sizes."""
    last = max((i for i, value in enumerate(lead) if value <= 0), default=-1)
    if last < 0:
        return sizes[0]
    if last == len(sizes) - 1:
        return math.inf
    share = lead[last] / (lead[last] - lead[last + 1])
    return min(sizes[last + 1], sizes[last] + int(share * (sizes[last + 1] - sizes[last])) + 1)


def _medians(samples: Sequence[float], chance: np.random.Generator) -> NDArray[np.float64]:
    """The median, and then that of each resample."""
    drawn = np.median(chance.choice(samples, (_RESAMPLES, len(samples))), axis=1)
    return np.concatenate([[np.median(samples)], drawn])


def estimate(cpu: Samples, gpu: Samples) -> Threshold | None:
    """From the sizes that both have, with a percentile bootstrap over each cell's repetitions."""
    sizes = sorted({*cpu} & {*gpu})
    if not sizes:
        return None
    chance = np.random.default_rng(0)
    leads = np.array([_medians(cpu[n], chance) - _medians(gpu[n], chance) for n in sizes]).T
    eta, *resampled = (_crossing(sizes, lead) for lead in leads.tolist())
    resampled.sort()
    tail = int(_RESAMPLES * (1 - CONFIDENCE) / 2)
    low, high = min(eta, resampled[tail]), max(eta, resampled[-1 - tail])
    return Threshold(
        eta=int(eta) if eta < math.inf else None,
        low=int(min(low, sizes[-1] + 1)),
        high=int(high) if high < math.inf else None,
        crossings=int(np.count_nonzero(np.diff(leads[0] > 0))),
        largest=sizes[-1],
    )
