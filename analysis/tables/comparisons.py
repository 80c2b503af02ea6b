"""The views that set our figures beside other code's: `engines` and `related`."""

import pandas as pd

from gapsbench.analysis.statistics.cells import peaks_of
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.notes import device, engines, notes, statuses, title
from gapsbench.analysis.tables.table import Column, Table

_SM9, _OTHER_CURVE = "SM9 P256", "bn254."


def _peaks(cells: pd.DataFrame) -> pd.DataFrame:
    peaks = peaks_of(cells)
    foreign = peaks.operation.str.startswith(_OTHER_CURVE)
    return peaks.assign(
        on=engines(peaks),
        status=statuses(peaks),
        operation=peaks.operation.str.removeprefix(_OTHER_CURVE),
        curve=foreign.map({True: "BN254", False: _SM9}),
        batch=peaks.batch[peaks.skipped.isna()],
        rsd_percent=peaks.rsd * 100,
    )


def engines_table(study: StudyResults) -> Table:
    """Each operation's engines, one below the other."""
    machine, runs, cells = study.machine, study.runs, study.cells
    peaks, work = _peaks(cells), ["operation", "workload", "timing"]
    data = pd.concat(rows for _, rows in peaks.groupby(work, sort=False))
    data = data.assign(microseconds=1e6 / data.ops_per_second)
    first = data.groupby(work).microseconds.transform(lambda times: times.iloc[0])
    columns = [
        Column("operation", "Operation"),
        Column("workload", "Workload" if (cells.workload != "default").any() else ""),
        Column("timing", "Timing" if data.groupby("operation").timing.nunique().max() > 1 else ""),
        Column("on", "On"),
        Column("curve", "Curve" if (data.curve != _SM9).any() else ""),
        Column("variant", "Variant"),
        Column("microseconds", "Per item (µs)", "{:,.1f}"),
        Column("rsd_percent", "RSD", "±{:.1f}%"),
        Column("relative", "Relative time", "{:,.2f}×"),
        Column("status", "Status"),
        *(Column(key, "") for key in ("backend", "threads", "batch", "skipped", "code")),
    ]
    legend = (
        "Each row is the batch size with the shortest median time per item. Relative time: over "
        "the operation's first row."
    )
    data = data.assign(relative=data.microseconds / first)
    return Table(title(runs), columns, data, [legend, *notes(machine, runs, cells)])


def related_table(study: StudyResults) -> Table:
    """What a paper quotes, and apart from it, what was measured here."""
    machine, runs, cells = study.machine, study.runs, study.cells
    peaks, published = _peaks(cells), runs[0].published
    ours = peaks.library.isna()
    rows = peaks.assign(
        kind="Measured here",
        label=peaks.library.fillna("gapsbench"),
        platform=[device(machine, b, n) for b, n in zip(peaks.backend, peaks.threads, strict=True)],
    )
    rows = pd.concat(part for _, part in rows.groupby([~ours, "backend", "curve"], sort=False))
    quoted = [row.model_dump() for row in published.rows] if published else []
    parts = [
        pd.DataFrame(quoted).dropna(axis=1, how="all").assign(kind="Quoted, not measured here")
    ]
    columns = [
        Column("kind", ""),
        Column("label", "Work"),
        Column("platform", "Platform"),
        Column("operation", "Operation"),
        Column("workload", "Workload" if (cells.workload != "default").any() else ""),
        Column("curve", "Curve"),
        Column("variant", "Variant"),
        Column("ops_per_second", "Throughput (op/s)", "{:,.0f}"),
        Column("rsd_percent", "RSD", "±{:.2f}%"),
        Column("batch", "N", "{:,.0f}"),
        Column("timing", "Timing"),
        Column("status", "Status"),
        *(Column(key, "") for key in ("backend", "threads", "skipped", "code")),
    ]
    legend = "A measured row is the batch size N with the highest median throughput."
    data = pd.concat([*parts * bool(quoted), rows], ignore_index=True)
    return Table(title(runs), columns, data, [legend, *notes(machine, runs, cells)], section="kind")
