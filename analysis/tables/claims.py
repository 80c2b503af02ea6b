"""Makes the table of the view `claims`: whether each claim of a paper holds on this machine."""

import statistics
from dataclasses import astuple, dataclass

import pandas as pd

from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.statistics.verdict import median_interval
from gapsbench.analysis.tables import columns
from gapsbench.analysis.tables.notes import common_method, common_notes, title
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.results.schema import Claim, ClaimPoint

_RISK = 0.025  # The chance that the interval of one median misses its true value.


@dataclass(frozen=True)
class _Estimate:
    """A value with its confidence interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, samples: list[float]) -> "_Estimate":
        return cls(statistics.median(samples), *median_interval(samples, _RISK))

    def __truediv__(self, other: "_Estimate") -> "_Estimate":
        return _Estimate(self.value / other.value, self.low / other.high, self.high / other.low)


def _cells_of(claim: Claim, operation: str, cells: pd.DataFrame) -> dict[ClaimPoint, pd.Series]:
    """Returns the measured cell of each point of a claim, and leaves out skipped ones."""
    found = {}
    for point in claim.points():
        wanted = [point.operation or operation, point.variant, point.batch, claim.timing]
        here = cells[(cells[["operation", "variant", "batch", "timing"]] == wanted).all(axis=1)]
        if len(here) and pd.isna(here.skipped.iloc[0]):
            found[point] = here.iloc[0]
    return found


def _ratio(claim: Claim, found: dict[ClaimPoint, pd.Series]) -> _Estimate | None:
    """Estimates the claim's ratio, or returns None if one of its cells was not measured."""
    if found.keys() != set(claim.points()):
        return None

    def rate(point: ClaimPoint) -> _Estimate:
        cell = found[point]
        return _Estimate.of([cell.batch * cell.links / seconds for seconds in cell.samples])

    if claim.over is None:
        shares = found[claim.of].kernel_shares
        return _Estimate.of(shares) if isinstance(shares, list) else None
    ratio = rate(claim.of) / rate(claim.over)
    if others := [rate(of) / rate(over) for of, over in claim.beats]:
        ratio /= _Estimate(*map(max, zip(*map(astuple, others), strict=True)))
    return ratio


def _holds(claim: Claim, ratio: _Estimate | None) -> bool | None:
    """Returns None if there is no estimate, or if its interval crosses a bound."""
    least = claim.at_least or 0
    most = float("inf") if claim.at_most is None else claim.at_most
    if ratio and (ratio.high < least or ratio.low > most):
        return False
    return True if ratio and least <= ratio.low and ratio.high <= most else None


def _bounds(claim: Claim) -> str:
    limits = {"at least": claim.at_least, "at most": claim.at_most}
    return ", ".join(f"{words} {limit:g}" for words, limit in limits.items() if limit is not None)


def _conclusion(claim: Claim, ratios: dict[str, _Estimate | None]) -> tuple[str, str | None]:
    """Says whether a claim holds, given the ratio of each operation, and adds a remark."""
    answers = {name: _holds(claim, ratio) for name, ratio in ratios.items()}
    failing = [name for name, answer in answers.items() if answer is False]
    passing = [name for name, answer in answers.items() if answer]
    if len(failing) == len(answers):
        return "does not hold", None
    if 0 < len(passing) < len(failing):
        counts = f"{len(failing)} of {len(answers)}"
        return "does not hold", f"fails for {counts}; holds for {', '.join(passing)}"
    if failing:
        return "does not hold", f"fails for {', '.join(failing)}"
    if not all(ratios.values()):
        return "cannot tell", "a cell was skipped, or is too large for a quick run"
    if not all(answers.values()):
        return "cannot tell", "the interval crosses the bound"
    return "holds", None


def _row(claim: Claim, cells: pd.DataFrame, on_gpu: bool) -> dict[str, object]:
    used = {name: _cells_of(claim, name, cells) for name in claim.operations}
    ratios = {name: _ratio(claim, found) for name, found in used.items()}
    conclusion, why = _conclusion(claim, ratios)
    if not on_gpu:
        conclusion, why = "cannot tell", "no GPU was measured"
    values = sorted(ratio.value for ratio in ratios.values() if ratio)
    ends = dict.fromkeys(f"{value:.2f}" for value in values[:1] + values[-1:])
    return claim.model_dump(include={"text", "source", "published"}) | {
        "bounds": _bounds(claim),
        "measured": " to ".join(ends) or None,
        "lowest": min(values, default=None),
        "highest": max(values, default=None),
        "interval_low": min((ratio.low for ratio in ratios.values() if ratio), default=None),
        "interval_high": max((ratio.high for ratio in ratios.values() if ratio), default=None),
        "verdict": conclusion,
        "why": why,
        "sources": tuple(cell.sources[0] for found in used.values() for cell in found.values()),
    }


def table(study: StudyResults) -> Table:
    """Judges by the GPU's cells. Without a GPU, the CPU's ratios are shown but decide nothing."""
    run = study.runs[0]
    cells = study.cells[study.cells.backend == run.backend]
    data = pd.DataFrame([_row(claim, cells, run.backend == "cuda") for claim in run.claims])
    all_columns = [
        Column("text", "Claim"),
        Column("source", "In the paper"),
        Column("published", "Published"),
        Column("bounds", "Holds if"),
        Column("measured", "Measured"),
        *columns.csv_only("lowest", "highest", "interval_low", "interval_high"),
        Column("verdict", "Conclusion"),
        Column("why", "Remark"),
    ]
    legend = (
        "Measured: a ratio of throughputs, or a share of the time, with its range over the claim's "
        "operations. A claim holds if the confidence interval of every operation lies within the "
        "bounds. It does not hold if any interval lies outside them; a gain may then be real, but "
        "smaller than claimed. A conclusion is about our code on this machine, and says nothing "
        "about the authors' code."
    )
    notes = [legend, *common_notes(study.machine, [run], cells)]
    method = common_method(study.machine, [run], cells, on_chains=False, on_precomputation=False)
    return Table(title([run]), all_columns, data, notes, method=method)
