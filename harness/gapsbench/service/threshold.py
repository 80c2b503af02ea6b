"""Finds η for the policy `measured`: the largest lone frame that the CPU answers first."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Self

from gapsbench.timing import crossing

_FIRST_SIZES = [1, 4, 16, 64]
_ALLOWED_DRIFT = 1.15  # If the CPU's latency changes by more than this factor, η is outdated.
_MAX_ETA_CHANGE = 3  # No change of a host's speed moves η by more than this factor.


@dataclass(frozen=True)
class Threshold:
    eta: int
    cpu_seconds: float  # The CPU's latency for η items, at the time of the search.

    @classmethod
    def search(cls, latencies: Callable[[int], list[float]]) -> Self:
        """Finds η. `latencies(size)` is the CPU's and the GPU's latency, each 0 if unanswered."""
        both = cache(latencies)
        cpu, gpu = (lambda size: both(size)[0] or None), (lambda size: both(size)[1] or None)
        sizes = crossing.search(cpu, gpu, _FIRST_SIZES)
        eta = max((size for size in sizes if 0 < both(size)[0] <= both(size)[1]), default=0)
        return cls(eta, both(eta)[0] if eta else 0)

    def still_holds_for(self, packing: int, cpu_latency: Callable[[int], float]) -> bool:
        """False if frames of `packing` items are near η, and the CPU's speed has changed."""
        if not self.eta / _MAX_ETA_CHANGE <= packing <= self.eta * _MAX_ETA_CHANGE:
            return True
        return 1 / _ALLOWED_DRIFT <= cpu_latency(self.eta) / self.cpu_seconds <= _ALLOWED_DRIFT
