"""The η of the policy `measured`: the largest lone frame that the CPU answers first."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Self

from gapsbench.timing import crossing

_GRID = [1, 4, 16, 64]
_DRIFT = 1.15
_NEAR = 3  # No change of a host's speed moves η by more than this factor.


@dataclass(frozen=True)
class Threshold:
    eta: int
    cpu_seconds: float  # At η, when it was found.

    @classmethod
    def search(cls, latencies: Callable[[int], list[float]]) -> Self:
        """`latencies` gives the CPU's and the GPU's at a size, and zero where there is none."""
        at = cache(latencies)
        sizes = crossing.search(lambda n: at(n)[0] or None, lambda n: at(n)[1] or None, _GRID)
        eta = max((n for n in sizes if 0 < at(n)[0] <= at(n)[1]), default=0)
        return cls(eta, at(eta)[0] if eta else 0)

    def still_holds_for(self, packing: int, cpu_latency: Callable[[int], float]) -> bool:
        """False if frames of that size could go either way, and the CPU's speed has changed."""
        if not self.eta / _NEAR <= packing <= self.eta * _NEAR:
            return True
        return self.cpu_seconds / _DRIFT <= cpu_latency(self.eta) <= self.cpu_seconds * _DRIFT
