"""Makes the table of the view `claims`: how each claim of a paper fares on this machine."""

from collections.abc import Iterator

import pandas as pd

from gapsbench.analysis.statistics import claims
from gapsbench.analysis.statistics.claims import NOT_TESTABLE, VERDICTS, Estimate
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables import columns
from gapsbench.analysis.tables.notes import common_method, common_notes, title
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.results.schema import Claim

NO_GPU = "No GPU was measured."


def _number(value: float) -> str:
    return f"{value:.2f}" if value < 10 else f"{value:.1f}"


def _bounds(claim: Claim) -> str | None:
    if claim.at_least is not None and claim.at_most is not None:
        return f"{_number(claim.at_least)} to {_number(claim.at_most)}"
    limits = {"at least": claim.at_least, "at most": claim.at_most}.items()
    return next((f"{words} {limit:g}" for words, limit in limits if limit is not None), None)


def _remarks(ratios: dict[str, Estimate | None], verdicts: dict[str, str]) -> Iterator[str]:
    """Says why there is no verdict, or else which operations got another than the claim."""
    whole = claims.overall([*verdicts.values()])
    if whole == NOT_TESTABLE and not all(ratios.values()):
        yield "A cell was skipped, or is too large for a quick run."
    elif whole == NOT_TESTABLE:
        yield "The interval is too wide to decide."
    else:
        for other in VERDICTS:
            if other != whole and (names := [n for n, own in verdicts.items() if own == other]):
                yield f"For {', '.join(names)}: {other}."


def _row(claim: Claim, cells: pd.DataFrame, has_gpu: bool) -> dict[str, object]:
    used = {name: claims.cells_of(claim, name, cells) for name in claim.operations}
    ratios = {name: claims.estimate(claim, found) for name, found in used.items()}
    verdicts = {name: claims.verdict(claim, ratio) for name, ratio in ratios.items()}
    if claim.not_testable or not (has_gpu or claim.of_a_cpu):
        whole, remarks = NOT_TESTABLE, [claim.not_testable or NO_GPU]
    else:
        whole, remarks = claims.overall([*verdicts.values()]), [*_remarks(ratios, verdicts)]
    known = [ratio for ratio in ratios.values() if ratio]
    values = sorted(ratio.value for ratio in known)
    return claim.model_dump(include={"text", "source", "published"}) | {
        "bounds": _bounds(claim),
        "measured": " to ".join(dict.fromkeys(map(_number, values[:1] + values[-1:]))) or None,
        "lowest": min(values, default=None),
        "highest": max(values, default=None),
        "interval_low": min((ratio.low for ratio in known), default=None),
        "interval_high": max((ratio.high for ratio in known), default=None),
        "verdict": whole,
        "why": " ".join([*remarks, claim.reading]).strip() or None,
        "sources": tuple(cell.sources[0] for found in used.values() for cell in found.values()),
    }


def table(study: StudyResults) -> Table:
    """Without a GPU, the CPU's ratios are shown, but decide only the claims about a CPU."""
    run, cells = study.runs[0], study.cells
    data = pd.DataFrame([_row(claim, cells, run.backend == "cuda") for claim in run.claims])
    all_columns = [
        Column("text", "Claim"),
        Column("source", "In the paper"),
        Column("published", "Published"),
        Column("bounds", "As claimed if"),
        Column("measured", "Measured"),
        *columns.csv_only("lowest", "highest", "interval_low", "interval_high"),
        Column("verdict", "Verdict"),
        Column("why", "Remark"),
    ]
    legend = (
        "Measured: a ratio of throughputs, or a share of the time, with its range over the claim's "
        "operations. A verdict is about our code on this machine. It does not say that the authors "
        "mismeasured their code on theirs."
    )
    method = (
        "A ratio that lies clearly on the claimed side of 1 is as claimed if its median is within "
        "the bounds, and otherwise has the same direction. It is contradicted if it does not lie "
        "on that side, and its interval misses the bounds. Several operations get their middle "
        "verdict, and the remark names those that differ."
    )
    facts = study.machine, study.runs, cells
    methods = [method, *common_method(*facts, on_chains=False, on_precomputation=False)]
    return Table(title([run]), all_columns, data, [legend, *common_notes(*facts)], method=methods)
