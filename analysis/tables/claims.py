"""The view `claims`: whether each of a paper's claims holds on this machine."""

import statistics
from dataclasses import dataclass

import pandas as pd

from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.statistics.verdict import median_interval
from gapsbench.analysis.tables.notes import notes, title
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.results.schema import Claim, ClaimPoint

_RISK = 0.025  # Of each median.


@dataclass(frozen=True)
class _Estimate:
    value: float
    low: float
    high: float

    @classmethod
    def of(cls, samples: list[float]) -> "_Estimate":
        return cls(statistics.median(samples), *median_interval(samples, _RISK))

    def __truediv__(self, other: "_Estimate") -> "_Estimate":
        return _Estimate(self.value / other.value, self.low / other.high, self.high / other.low)


def _cells_of(claim: Claim, operation: str, cells: pd.DataFrame) -> dict[ClaimPoint, pd.Series]:
    """Those that were measured."""
    found = {}
    for point in claim.points():
        wanted = [point.operation or operation, point.variant, point.batch, claim.timing]
        here = cells[(cells[["operation", "variant", "batch", "timing"]] == wanted).all(axis=1)]
        if len(here) and pd.isna(here.skipped.iloc[0]):
            found[point] = here.iloc[0]
    return found


def _ratio(claim: Claim, found: dict[ClaimPoint, pd.Series]) -> _Estimate | None:
    """None if one of its cells was not measured."""
    if found.keys() != set(claim.points()):
        return None

    def rate(point: ClaimPoint) -> _Estimate:
        cell = found[point]
        return _Estimate.of([cell.batch * cell.links / seconds for seconds in cell.samples])

    if claim.over is None:
        shares = found[claim.of].kernel_shares
        return _Estimate.of(shares) if isinstance(shares, list) else None
    ratio = rate(claim.of) / rate(claim.over)
    if rivals := [rate(of) / rate(over) for of, over in claim.beats]:
        ratio /= _Estimate(*(max(getattr(r, k) for r in rivals) for k in ("value", "low", "high")))
    return ratio


def _holds(claim: Claim, ratio: _Estimate | None) -> bool | None:
    least = claim.at_least or 0
    most = float("inf") if claim.at_most is None else claim.at_most
    if ratio and (ratio.high < least or ratio.low > most):
        return False
    return True if ratio and least <= ratio.low and ratio.high <= most else None


def _bounds(claim: Claim) -> str:
    limits = {"at least": claim.at_least, "at most": claim.at_most}
    return ", ".join(f"{words} {limit:g}" for words, limit in limits.items() if limit is not None)


def _row(claim: Claim, cells: pd.DataFrame, on_gpu: bool) -> dict[str, object]:
    used = {name: _cells_of(claim, name, cells) for name in claim.operations}
    ratios = {name: _ratio(claim, found) for name, found in used.items()}
    answers = {name: _holds(claim, ratio) for name, ratio in ratios.items()}
    failing = [name for name, answer in answers.items() if answer is False]
    values = sorted(ratio.value for ratio in ratios.values() if ratio)
    verdict, why = "holds", None
    if not on_gpu:
        verdict, why = "cannot tell", "no GPU was measured"
    elif failing:
        verdict, some = "does not hold", len(failing) < len(answers)
        passing = [name for name, answer in answers.items() if answer]
        why = f"fails for {', '.join(failing)}" if some else None
        if 0 < len(passing) < len(failing):
            why = f"fails for {len(failing)} of {len(answers)}; holds for {', '.join(passing)}"
    elif not all(ratios.values()):
        verdict, why = "cannot tell", "a cell was skipped, or is too large for a quick run"
    elif not all(answers.values()):
        verdict, why = "cannot tell", "the interval crosses the bound"
    ends = dict.fromkeys(f"{value:.2f}" for value in values[:1] + values[-1:])
    return claim.model_dump(include={"text", "source", "published"}) | {
        "bounds": _bounds(claim),
        "measured": " to ".join(ends) or None,
        "lowest": min(values, default=None),
        "highest": max(values, default=None),
        "interval_low": min((ratio.low for ratio in ratios.values() if ratio), default=None),
        "interval_high": max((ratio.high for ratio in ratios.values() if ratio), default=None),
        "verdict": verdict,
        "why": why,
        "sources": tuple(cell.sources[0] for found in used.values() for cell in found.values()),
    }


def table(study: StudyResults) -> Table:
    """From the GPU's cells. Without any, a CPU's ratios are shown, but decide nothing."""
    machine, runs, cells = study.machine, study.runs, study.cells
    run = runs[0]
    cells = cells[cells.backend == run.backend]
    data = pd.DataFrame([_row(claim, cells, run.backend == "cuda") for claim in run.claims])
    columns = [
        Column("text", "Claim"),
        Column("source", "In the paper"),
        Column("published", "Published"),
        Column("bounds", "Holds if"),
        Column("measured", "Measured"),
        *(Column(key, "") for key in ("lowest", "highest", "interval_low", "interval_high")),
        Column("verdict", "Verdict"),
        Column("why", "Remark"),
    ]
    legend = (
        "Measured: a ratio of throughputs or a share of the time, and its range over the claim's "
        "operations. A claim holds if each one's confidence interval lies within the bounds, and "
        "does not hold if any lies outside; a gain may then be real, but smaller than claimed. A "
        "verdict is about our code on this machine, not about the authors'."
    )
    said = notes(machine, [run], cells.assign(table_bytes=0, links=1))
    return Table(title([run]), columns, data, [legend, *said])
