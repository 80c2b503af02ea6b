"""Computes the speed-up, interval and verdict of `compare` (docs/explanation/measurement.md)."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Verdict = Literal["faster", "slower", "same", "undecided", "wrong"]

BAND = 0.02  # A speed-up within this much of 1 counts as `same`.
CONFIDENCE = 0.95
_RISK_PER_LOOK = 0.01  # `compare` looks at the interval up to four times, and the risks add up.
_SETTLED_WIDTH = 1.04  # Timing may stop once the interval's ends are within this factor.


def median_interval(values: Sequence[float], risk: float) -> tuple[float, float]:
    """Returns the sign test's confidence interval for the median, which assumes no distribution.

    If there are too few values to reach this risk, the interval is their range.
    """
    ordered, n = sorted(values), len(values)
    dropped, tail = 0, 1 + n
    while 2 * tail / 2**n <= risk:
        dropped += 1
        tail += math.comb(n, dropped + 1)
    return ordered[dropped], ordered[-1 - dropped]


@dataclass(frozen=True)
class Speedup:
    """The speed-up of side B over side A, with its confidence interval."""

    value: float
    low: float
    high: float
    noise: float  # The apparent speed-up of a second process of A over the first.

    @classmethod
    def of(cls, a: Sequence[float], again: Sequence[float], b: Sequence[float]) -> "Speedup":
        """Takes the seconds of each round for A, for a second process of A, and for B.

        The interval is widened by the difference between the two processes of A.
        """
        ratios = [x / y for x, y in zip(a, b, strict=True)]
        noise = statistics.median(x / y for x, y in zip(a, again, strict=True))
        low, high = median_interval(ratios, _RISK_PER_LOOK)
        slack = max(noise, 1 / noise)
        return cls(statistics.median(ratios), low / slack, high * slack, noise)

    @property
    def verdict(self) -> Verdict:
        if self.low > 1 + BAND:
            return "faster"
        if self.high < 1 - BAND:
            return "slower"
        return "same" if self.low >= 1 - BAND and self.high <= 1 + BAND else "undecided"

    @property
    def is_settled(self) -> bool:
        return self.verdict != "undecided" and self.high / self.low <= _SETTLED_WIDTH
