"""Estimates the ratio that a paper's claim is about, and gives the claim its verdict."""

import math
import statistics
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import pandas as pd

from gapsbench.analysis.statistics.verdict import median_interval
from gapsbench.results.schema import Claim, ClaimPoint

VERDICTS = ("as claimed", "same direction, other size", "contradicted", "not testable")
AS_CLAIMED, OTHER_SIZE, CONTRADICTED, NOT_TESTABLE = VERDICTS

_RISK = 0.05  # The chance that the interval of the samples misses their true median.
# A second run differs by more than the samples of one run do, so each interval is widened by this
# factor. An end-to-end time depends on the host, which drifts more than a card.
DRIFT = {"kernel": 1.02, "end_to_end": 1.1}
_WIDEST = 2  # An interval whose ends are further apart than this factor shows no size.

Cells = Mapping[ClaimPoint, pd.Series]


@dataclass(frozen=True)
class Estimate:
    """A ratio, with the interval of its samples and the factor by which a later run may differ."""

    value: float
    sampled_low: float
    sampled_high: float
    drift: float

    @classmethod
    def of(cls, samples: list[float], drift: float) -> Self:
        return cls(statistics.median(samples), *median_interval(samples, _RISK), drift)

    @property
    def low(self) -> float:
        return self.sampled_low / self.drift

    @property
    def high(self) -> float:
        return self.sampled_high * self.drift

    def is_above(self, level: float) -> bool:
        """Whether neither the scatter of the samples nor a drift explains the difference."""
        return min(self.sampled_low, self.value / self.drift) > level

    def is_below(self, level: float) -> bool:
        return max(self.sampled_high, self.value * self.drift) < level


def cells_of(claim: Claim, operation: str, cells: pd.DataFrame) -> Cells:
    """Returns the measured cell of each point of a claim, and leaves out skipped ones."""
    has_gpu, found = any(cells.backend == "cuda"), {}
    for point in claim.points():
        wanted = {"operation": point.operation or operation, "timing": claim.timing}
        wanted |= {"variant": point.variant, "workload": point.workload}
        wanted["backend"] = "cuda" if has_gpu and not point.on_cpu else "cpu"
        here = cells[(cells[[*wanted]] == [*wanted.values()]).all(axis=1) & cells.skipped.isna()]
        if len(here := here[here.batch == point.batch] if point.batch else here):
            found[point] = here.iloc[-1]
    return found


def estimate(claim: Claim, found: Cells) -> Estimate | None:
    """Estimates a claim's ratio, or returns None if one of its cells was not measured.

    The ratio is formed for each repetition, since cells on a CPU take turns and so share a spell.
    """
    if found.keys() != set(claim.points()):
        return None
    if claim.over is None:
        shares = found[claim.of].kernel_shares
        return Estimate.of(shares, DRIFT[claim.timing]) if isinstance(shares, list) else None

    def ratio(repetition: int) -> float:
        rate = {p: c.batch * c.links / c.samples[repetition] for p, c in found.items()}
        divisor = max(rate[point] for point in filter(None, [claim.over, *claim.rivals]))
        to_beat = max((rate[of] / rate[over] for of, over in claim.beats), default=1)
        return float(rate[claim.of] / divisor / to_beat)

    repetitions = min(len(cell.samples) for cell in found.values())
    return Estimate.of([*map(ratio, range(repetitions))], DRIFT[claim.timing])


def verdict(claim: Claim, found: Estimate | None) -> str:
    """Judges one operation. The median gives the size, and the interval says if that is known."""
    if found is None:
        return NOT_TESTABLE
    least, most = claim.at_least or 0, math.inf if claim.at_most is None else claim.at_most
    no_effect = 0.5 if claim.over is None else 1  # Over a half, the kernel is the largest part.
    reaches_bounds = least <= found.high and found.low <= most
    is_within = least <= found.low and found.high <= most
    if reaches_bounds and not is_within and found.high > _WIDEST * found.low:
        return NOT_TESTABLE
    if least <= no_effect <= most:  # A claim such as "none is faster" is met by a tie.
        return AS_CLAIMED if reaches_bounds else CONTRADICTED
    if found.is_above(no_effect) if least > no_effect else found.is_below(no_effect):
        return AS_CLAIMED if least <= found.value <= most else OTHER_SIZE
    return NOT_TESTABLE if reaches_bounds else CONTRADICTED


def overall(verdicts: list[str]) -> str:
    """The verdict on several operations is the middle one, and of two the less favourable.

    It is `not testable` if half of the operations or more are.
    """
    decided = sorted((own for own in verdicts if own != NOT_TESTABLE), key=VERDICTS.index)
    return decided[len(decided) // 2] if 2 * len(decided) > len(verdicts) else NOT_TESTABLE
