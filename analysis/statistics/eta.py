"""Estimates η, the smallest batch size from which on the GPU is faster than a CPU engine."""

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
    """An estimate of η with its interval. None means a value above the largest measured size."""

    eta: int | None
    low: int  # The interval's lower end, which is at most largest + 1.
    high: int | None
    crossings: int  # How often the lead changes between neighbouring sizes.
    largest: int


def _crossing(sizes: list[int], lead: Sequence[float]) -> float:
    """Returns the size from which on `lead`, the CPU's latency minus the GPU's, stays positive.

    The lead is interpolated linearly between two measured sizes.
    """
    last = max((i for i, value in enumerate(lead) if value <= 0), default=-1)
    if last < 0:
        return sizes[0]
    if last == len(sizes) - 1:
        return math.inf
    share = lead[last] / (lead[last] - lead[last + 1])
    return min(sizes[last + 1], sizes[last] + int(share * (sizes[last + 1] - sizes[last])) + 1)


def _medians(samples: Sequence[float], generator: np.random.Generator) -> NDArray[np.float64]:
    """Returns the median of the samples, followed by the median of each resample."""
    drawn = np.median(generator.choice(samples, (_RESAMPLES, len(samples))), axis=1)
    return np.concatenate([[np.median(samples)], drawn])


def estimate(cpu: Samples, gpu: Samples) -> Threshold | None:
    """Estimates η from the sizes that both have, with a percentile bootstrap of the samples."""
    sizes = sorted({*cpu} & {*gpu})
    if not sizes:
        return None
    generator = np.random.default_rng(0)
    leads = np.array([_medians(cpu[n], generator) - _medians(gpu[n], generator) for n in sizes]).T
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
