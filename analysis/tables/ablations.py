"""Makes the tables of the views `ladder` and `ablation`: each variant's speed-up over another."""

from dataclasses import replace

import pandas as pd

from gapsbench.analysis.statistics import ceiling
from gapsbench.analysis.statistics.batch_sizes import compared_batches
from gapsbench.analysis.statistics.cells import SWEEP_KEYS, peaks_of
from gapsbench.analysis.statistics.published import with_published
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables import columns
from gapsbench.analysis.tables.notes import common_method, common_notes, title
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.results.schema import Arm

# A speed-up compares two rows that agree in these columns.
_WORK_KEYS = ["backend", "threads", "timing", "operation", "workload"]
_SECTION_TITLES = {"leave_one_out": "Leave one out", "grid": "Grid", "ladder": "Ladder"}
_LARGEST_BATCH = Column("largest", "Largest N", "{:,.0f}")


def with_arms(rows: pd.DataFrame, arms: list[Arm]) -> pd.DataFrame:
    """Repeats each row for every arm that has its variant, and adds the arm's fields.

    The arm's label becomes `step`, and its position `arm_number`. Rows that can be compared get
    the same number in `work`. A row is dropped if its section has nothing to compare it with.
    """
    frame = pd.DataFrame([arm.model_dump() for arm in arms]).rename(columns={"label": "step"})
    frame["arm_number"] = frame.index
    frame["section_number"] = frame.groupby("section", sort=False).ngroup()
    rows = rows.assign(work=rows.groupby(_WORK_KEYS, sort=False).ngroup())
    rows = rows.merge(frame, on="variant")
    rows = rows[rows.groupby(["section", "work"]).variant.transform("nunique") > 1]
    order = ["section_number", "work", "arm_number"]
    return rows.sort_values(order, kind="stable").reset_index(drop=True)


def speedup_rows(study: StudyResults, cells: pd.DataFrame) -> pd.DataFrame:
    """Returns a row for each arm and operation, at its best batch size, with its speed-ups.

    The columns that begin with `first_` describe the smallest batch instead.
    """
    sweeps = [cells[key] for key in SWEEP_KEYS]
    is_smallest = cells.batch == cells.groupby(sweeps).batch.transform("min")
    cells = cells.assign(
        first_seconds=cells.median_seconds.where(is_smallest).groupby(sweeps).transform("max"),
        first_rate=cells.ops_per_second.where(is_smallest).groupby(sweeps).transform("max"),
        largest=cells.batch.where(cells.skipped.isna()).groupby(sweeps).transform("max"),
    )
    rows = with_arms(with_published(peaks_of(cells), study.published), study.runs[0].arms)
    baselines = rows[["section", "work", "variant", "ops_per_second", "first_rate", "code"]]
    keys = ["section", "work", "over"]
    baselines = baselines.rename(columns={"variant": "over"}).drop_duplicates(keys)
    rows = columns.with_common_columns(rows.merge(baselines, "left", keys, suffixes=("", "_over")))
    top = rows.groupby(["section", "work"]).ops_per_second.transform(lambda rates: rates.iloc[0])
    return rows.assign(
        speedup=rows.ops_per_second / rows.ops_per_second_over,
        overall=rows.ops_per_second / top,
        first_speedup=rows.first_rate / rows.first_rate_over,
        first_milliseconds=rows.first_seconds * 1e3,
        microseconds=rows.median_seconds / rows.links * 1e6,
        batch=rows.batch[rows.skipped.isna()],
        status=rows.status.mask((rows.code == rows.code_over) & rows.skipped.isna(), "same code"),
    )


def _all_columns(cells: pd.DataFrame, numbers: list[Column]) -> list[Column]:
    return [
        columns.OPERATION,
        columns.workload(cells),
        Column("step", "Variant"),
        columns.ENGINE.printed_if(len(set(columns.engine_names(cells))) > 1),
        columns.TIMING.printed_if(cells.timing.nunique() > 1),
        *numbers,
        *columns.energy(cells),
        *([columns.MULTIPLIES, columns.SHARE_OF_CEILING] if cells.share.notna().any() else []),
        columns.STATUS,
        *columns.csv_only("variant", "backend", "threads", "skipped", "code"),
    ]


def _table(
    study: StudyResults, cells: pd.DataFrame, rows: pd.DataFrame, shown: list[Column], legend: str
) -> Table:
    notes = [legend]
    if any(rows.status == "same code"):
        notes.append("Same code: the switch changed no machine code.")
    notes += [*ceiling.notes(cells), *common_notes(study.machine, study.runs, cells)]
    # Many variants run out of time at their large sizes. One sentence covers all those cells.
    is_cut_off = (
        cells.skipped.map(str).str.startswith("over the budget")
        & cells.variant.isin(rows.variant)
        & cells.groupby(SWEEP_KEYS).median_seconds.transform("count").gt(0)
    )
    method = common_method(study.machine, study.runs, cells[~is_cut_off], on_precomputation=False)
    if is_cut_off.any():
        method.append("Sizes above the largest N exceeded the time budget. skipped.csv lists them.")
    return Table(title(study.runs), shown, rows, notes, method=method)


def ladder_table(study: StudyResults) -> Table:
    cells = ceiling.with_shares(study.cells, study.inspection)
    rows, several_sizes = speedup_rows(study, cells), cells.batch.nunique() > 1
    numbers = [
        columns.BATCH.printed_if(several_sizes),
        _LARGEST_BATCH.printed_if(any(cells.skipped.notna())),
        Column("published_microseconds", "Published (µs)", "{:,.2f}"),
        Column("published_speedup", "Published step", "{}×"),
        Column("published_overall", "Published overall", "{}×"),
        Column("microseconds", "Measured (µs)", "{:,.3f}").printed_if(not several_sizes),
        columns.RATE.printed_if(several_sizes),
        columns.RSD,
        Column("speedup", "Step", "{:.2f}×"),
        Column("overall", "Overall", "{:.2f}×"),
    ]
    legend = "Step is the speed-up over the row above, and Overall over the operation's first row."
    if several_sizes:
        legend += " Each row shows the batch size N with the highest median throughput."
    else:
        legend += (
            " A time is that of the whole batch, divided by the number of links in a chain. It "
            "includes the launch, and the conversions at the chain's ends."
        )
    if any(cells.backend != "cuda"):
        legend += " A CPU's thread runs its items one after another."
    return _table(study, cells, rows, _all_columns(cells, numbers), legend)


def ablation_table(study: StudyResults) -> Table:
    cells = ceiling.with_shares(study.cells, study.inspection)
    rows, several_sizes = speedup_rows(study, cells), compared_batches(cells).nunique() > 1
    numbers = [
        Column("ops_per_second", "Peak (op/s)", "{:,.0f}") if several_sizes else columns.RATE,
        columns.RSD,
        columns.SPEEDUP,
        columns.BATCH,
        _LARGEST_BATCH.printed_if(any(cells.skipped.notna())),
        Column("first_milliseconds", "Smallest batch (ms)", "{:,.3f}").printed_if(several_sizes),
        Column("first_speedup", "Smallest batch, speed-up", "{:.2f}×").printed_if(several_sizes),
    ]
    is_ladder = study.runs[0].arms[0].section == "ladder"
    baseline = "the row above" if is_ladder else "the operation's first row"
    legend = (
        f"A speed-up is over {baseline}. Each row shows the batch size N with the highest median "
        "throughput. An operation that does not read a switch has no row for it."
    )
    rows = rows.assign(section=[_SECTION_TITLES.get(name, name) for name in rows.section])
    all_columns = [*columns.csv_only("section"), *_all_columns(cells, numbers)]
    return replace(_table(study, cells, rows, all_columns, legend), section_key="section")
