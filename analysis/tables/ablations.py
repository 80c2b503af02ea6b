"""The views `ladder` and `ablation`: each variant at its best size, over the one it refers to."""

import pandas as pd

from gapsbench.analysis.statistics import ceiling
from gapsbench.analysis.statistics.cells import LINE, peaks_of
from gapsbench.analysis.statistics.published import with_published
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.notes import engines, notes, statuses, title
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.results.schema import Machine, StudyRun

WORK = ["backend", "threads", "timing", "operation", "workload"]  # What a speed-up keeps fixed.

_SHARES = [
    Column("multiplies", "Multiplies", "{:,.0f}"),
    Column("share", "Share of ceiling", "{:.1f}%"),
]
_SECTIONS = {"leave_one_out": "Leave one out", "grid": "Grid", "ladder": "Ladder"}


def with_arms(runs: list[StudyRun], rows: pd.DataFrame) -> pd.DataFrame:
    """Each row once for every section that has its variant, where there is anything to compare."""
    arms = pd.DataFrame([arm.model_dump() for arm in runs[0].arms]).rename(
        columns={"label": "step"}
    )
    arms = arms.assign(place=arms.index, part=arms.groupby("section", sort=False).ngroup())
    joined = rows.assign(work=rows.groupby(WORK, sort=False).ngroup()).merge(arms, on="variant")
    joined = joined[joined.groupby(["section", "work"]).variant.transform("nunique") > 1]
    return joined.sort_values(["part", "work", "place"], kind="stable").reset_index(drop=True)


def steps(runs: list[StudyRun], cells: pd.DataFrame) -> pd.DataFrame:
    """A row per arm and operation."""
    lines = [cells[key] for key in LINE]
    cells = cells.assign(
        first_seconds=cells.median_seconds.where(
            cells.batch == cells.groupby(lines).batch.transform("min")
        )
        .groupby(lines)
        .transform("max"),
        largest=cells.batch.where(cells.skipped.isna()).groupby(lines).transform("max"),
    )
    rows = with_arms(runs, with_published(peaks_of(cells), runs[0].published))
    facts = ["ops_per_second", "first_seconds", "code"]
    others = rows[["section", "work", "variant", *facts]].rename(columns={"variant": "over"})
    others = others.drop_duplicates(["section", "work", "over"])
    rows = rows.merge(others, "left", ["section", "work", "over"], suffixes=("", "_over"))
    first = rows.groupby(["section", "work"]).ops_per_second.transform(lambda rates: rates.iloc[0])
    return rows.assign(
        speedup=rows.ops_per_second / rows.ops_per_second_over,
        overall=rows.ops_per_second / first,
        first_speedup=rows.first_seconds_over / rows.first_seconds,
        first_milliseconds=rows.first_seconds * 1e3,
        microseconds=rows.median_seconds / rows.links * 1e6,
        rsd_percent=rows.rsd * 100,
        batch=rows.batch[rows.skipped.isna()],
        on=engines(rows),
        status=statuses(rows).mask(
            (rows.code == rows.code_over) & rows.skipped.isna(), "same code"
        ),
    )


def _framed(cells: pd.DataFrame, middle: list[Column]) -> list[Column]:
    return [
        Column("operation", "Operation"),
        Column("workload", "Workload" if (cells.workload != "default").any() else ""),
        Column("step", "Variant"),
        Column("on", "On" if len(set(engines(cells))) > 1 else ""),
        Column("timing", "Timing" if cells.timing.nunique() > 1 else ""),
        *middle,
        *(_SHARES if cells.share.notna().any() else []),
        Column("status", "Status"),
        *(Column(key, "") for key in ("variant", "backend", "threads", "skipped", "code")),
    ]


def _notes(
    machine: Machine, runs: list[StudyRun], cells: pd.DataFrame, rows: pd.DataFrame
) -> list[str]:
    said = ["Same code: the switch changed no machine code."] * ("same code" in {*rows.status})
    too_slow = cells.skipped.map(str).str.startswith("over the budget")
    too_slow &= cells.variant.isin(rows.variant)
    partly = too_slow & cells.groupby(LINE).median_seconds.transform("count").gt(0)
    if partly.any():
        said.append("Sizes beyond the largest N were over the time budget; skipped.csv has each.")
    return [
        *said,
        *ceiling.notes(cells),
        *notes(machine, runs, cells[~partly].assign(table_bytes=0)),
    ]


def ladder_table(study: StudyResults) -> Table:
    machine, runs, cells = (
        study.machine,
        study.runs,
        ceiling.with_shares(study.cells, study.inspection),
    )
    rows, swept = steps(runs, cells), cells.batch.nunique() > 1
    columns = [
        Column("batch", "N" * swept, "{:,.0f}"),
        Column("largest", "Largest N" * any(cells.skipped.notna()), "{:,.0f}"),
        Column("published_microseconds", "Published (µs)", "{:,.2f}"),
        Column("published_speedup", "Published step", "{}×"),
        Column("published_overall", "Published overall", "{}×"),
        Column("microseconds", "Measured (µs)" * (not swept), "{:,.3f}"),
        Column("ops_per_second", "Measured (op/s)" * swept, "{:,.0f}"),
        Column("rsd_percent", "RSD", "±{:.2f}%"),
        Column("speedup", "Step", "{:.2f}×"),
        Column("overall", "Overall", "{:.2f}×"),
    ]
    legend = "Step: the speed-up over the row above. Overall: over the operation's first row. "
    legend += (
        "Each row is the batch size N with the highest median throughput."
        if swept
        else "A time is that of the whole batch, over the links of a chain; it includes the launch "
        "and the conversions at the chain's ends."
    )
    legend += " A CPU's thread runs its items one after another." * any(cells.backend != "cuda")
    said = [legend, *_notes(machine, runs, cells, rows)]
    return Table(title(runs), _framed(cells, columns), rows, said)


def ablation_table(study: StudyResults) -> Table:
    machine, runs, cells = (
        study.machine,
        study.runs,
        ceiling.with_shares(study.cells, study.inspection),
    )
    rows, swept = steps(runs, cells), cells.batch.nunique() > 1
    columns = [
        Column("ops_per_second", "Peak (op/s)" if swept else "Measured (op/s)", "{:,.0f}"),
        Column("rsd_percent", "RSD", "±{:.2f}%"),
        Column("speedup", "Speed-up", "{:.2f}×"),
        Column("batch", "N", "{:,.0f}"),
        Column("largest", "Largest N" * any(cells.skipped.notna()), "{:,.0f}"),
        Column("first_milliseconds", "Smallest batch (ms)" * swept, "{:,.3f}"),
        Column("first_speedup", "Its speed-up" * swept, "{:.2f}×"),
    ]
    legend = (
        "Speed-up: over the operation's first row, each at the batch size N with its highest "
        "median throughput. An operation that does not read a switch has no row for it."
    )
    data = rows.assign(section=[_SECTIONS.get(name, name) for name in rows.section])
    if runs[0].arms[0].section == "ladder":
        legend = legend.replace("the operation's first row", "the row above")
    said = [legend, *_notes(machine, runs, cells, rows)]
    return Table(
        title(runs),
        [Column("section", ""), *_framed(cells, columns)],
        data,
        said,
        section="section",
    )
