"""Makes the tables that compare our code with other people's: the views `engines` and `related`."""

import pandas as pd

from gapsbench.analysis.statistics.cells import peaks_of
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables import columns
from gapsbench.analysis.tables.notes import common_method, common_notes, devices, title
from gapsbench.analysis.tables.table import Column, Table

_SM9_CURVE = "SM9 P256"
_BN254_PREFIX = "bn254."


def _peaks(cells: pd.DataFrame) -> pd.DataFrame:
    """Returns the peaks, with an operation's curve moved from its name to a column."""
    peaks = columns.with_common_columns(peaks_of(cells))
    return peaks.assign(
        operation=peaks.operation.str.removeprefix(_BN254_PREFIX),
        curve=peaks.operation.str.startswith(_BN254_PREFIX).map({True: "BN254", False: _SM9_CURVE}),
        batch=peaks.batch[peaks.skipped.isna()],
    )


def engines_table(study: StudyResults) -> Table:
    """Lists the time per item, with all engines of an operation one below the other."""
    work_keys = ["operation", "workload", "timing"]
    rows = pd.concat(group for _, group in _peaks(study.cells).groupby(work_keys, sort=False))
    rows["microseconds"] = 1e6 / rows.ops_per_second
    first = rows.groupby(work_keys).microseconds.transform(lambda times: times.iloc[0])
    all_columns = [
        columns.OPERATION,
        columns.workload(rows),
        columns.TIMING.printed_if(rows.groupby("operation").timing.nunique().max() > 1),
        columns.ENGINE,
        Column("curve", "Curve").printed_if(any(rows.curve != _SM9_CURVE)),
        columns.VARIANT,
        Column("microseconds", "Per item (µs)", "{:,.1f}"),
        columns.ROUGH_RSD,
        Column("relative", "Relative time", "{:,.2f}×"),
        columns.STATUS,
        *columns.csv_only("backend", "threads", "batch", "skipped", "code"),
    ]
    legend = (
        "Each row shows the batch size with the shortest median time per item. Relative time: the "
        "row's time over that of the operation's first row."
    )
    rows = rows.assign(relative=rows.microseconds / first)
    notes = [legend, *common_notes(study.machine, study.runs, study.cells)]
    method = common_method(study.machine, study.runs, study.cells)
    return Table(title(study.runs), all_columns, rows, notes, method=method)


def related_table(study: StudyResults) -> Table:
    """Lists the figures that a paper quotes from other work, and apart from them our own peaks."""
    peaks = _peaks(study.cells)
    peaks = peaks.assign(
        kind="Measured here",
        label=peaks.library.fillna("gapsbench"),
        platform=devices(study.machine, peaks),
    )
    groups = peaks.groupby([peaks.library.notna(), "backend", "curve"], sort=False)
    parts = [group for _, group in groups]
    if study.published and study.published.rows:
        quoted = pd.DataFrame([row.model_dump() for row in study.published.rows])
        parts.insert(0, quoted.dropna(axis=1, how="all").assign(kind="Quoted, not measured here"))
    all_columns = [
        *columns.csv_only("kind"),
        Column("label", "Work"),
        Column("platform", "Platform"),
        columns.OPERATION,
        columns.workload(peaks),
        Column("curve", "Curve"),
        columns.VARIANT,
        Column("ops_per_second", "Throughput (op/s)", "{:,.0f}"),
        columns.RSD,
        columns.BATCH,
        columns.TIMING,
        columns.STATUS,
        *columns.csv_only("backend", "threads", "skipped", "code"),
    ]
    legend = "Each measured row shows the batch size N with the highest median throughput."
    notes = [legend, *common_notes(study.machine, study.runs, study.cells)]
    method = common_method(study.machine, study.runs, study.cells)
    rows = pd.concat(parts, ignore_index=True)
    return Table(title(study.runs), all_columns, rows, notes, section_key="kind", method=method)
