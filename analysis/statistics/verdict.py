"""From times to a speed-up with its interval, and a verdict (docs/compare.md)."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Verdict = Literal["faster", "slower", "same", "undecided", "wrong"]

BAND = 0.02
CONFIDENCE = 0.95
_RISK_PER_LOOK = 0.01  # There are at most four looks.
_NARROW = 1.04


def median_interval(values: Sequence[float], risk: float) -> tuple[float, float]:
    """The sign test's, which assumes no distribution. Of too few values, it is their range."""
    ordered, n = sorted(values), len(values)
    dropped, tail = 0, 1 + n
    while 2 * tail / 2**n <= risk:
        dropped += 1
        tail += math.comb(n, dropped + 1)
    return ordered[dropped], ordered[-1 - dropped]


@dataclass(frozen=True)
class Speedup:
    value: float
    low: float
    high: float
    noise: float  # What A's second process seemed to gain over its first.

    @classmethod
    def of(cls, a: Sequence[float], again: Sequence[float], b: Sequence[float]) -> "Speedup":
        """From rounds of seconds. The interval is widened by what A differs from itself."""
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
        return self.verdict != "undecided" and self.high / self.low <= _NARROW
