"""Makes the tables of the views sweep, scaling, breakdown, peak and latency.

In each of them, a row is one cell.
"""

from collections.abc import Hashable
from typing import Any

import pandas as pd

from gapsbench.analysis.statistics.batch_sizes import compared_batches
from gapsbench.analysis.statistics.cells import SWEEP_KEYS, TIME_PARTS, peaks_of
from gapsbench.analysis.statistics.published import with_published, with_ratios
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables import columns
from gapsbench.analysis.tables.notes import common_method, common_notes, devices, title
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.results.findings import WARP_SIZE

_NEAR_PEAK = 0.9

_MILLISECONDS = Column("milliseconds", "Measured (ms)", "{:,.3f}")
_PUBLISHED_SPEEDUP = Column("published_speedup", "Speed-up", "{:.2f}×")
_MEASURED = [_MILLISECONDS, columns.RATE, columns.RSD, columns.SPEEDUP]
_RATIOS = [
    Column("ratio", "Ratio", "{:.3g}×"),
    Column("ratio_per_sm_and_clock", "Per SM and clock", "{:.3g}×"),
]


def _rows(study: StudyResults) -> pd.DataFrame:
    cells = columns.with_common_columns(with_published(study.cells, study.published))
    return cells.assign(
        machine=devices(study.machine, cells),
        item_milliseconds=1e3 / cells.ops_per_second,
        # A paper's time on a CPU is that of one item.
        published_on_cpu=cells.published_machine == (study.published and study.published.cpu),
    )


def _table(
    study: StudyResults,
    rows: pd.DataFrame,
    numbers: list[Column],
    legend: str,
    printed_rows: pd.Series | None = None,
) -> Table:
    """Puts a view's columns of numbers between the columns that all these views have."""
    all_columns = [
        columns.PAPER_LABEL,
        columns.OPERATION,
        columns.workload(study.cells),
        columns.VARIANT,
        *columns.csv_only("backend", "threads"),
        columns.ENGINE,
        columns.TIMING.printed_if(study.cells.timing.nunique() > 1),
        *numbers,
        *columns.energy(rows),
        columns.STATUS,
        *columns.csv_only("skipped", "machine", "published_machine", "code"),
    ]
    has_batch = (rows.timing != "table") & rows.not_measured.isna()
    rows = rows.assign(batch=rows.batch[has_batch])
    notes = [legend, *common_notes(study.machine, study.runs, study.cells)]
    method = common_method(study.machine, study.runs, study.cells)
    return Table(title(study.runs), all_columns, rows, notes, printed_rows, method=method)


def _cpu_sizes_differ(rows: pd.DataFrame) -> bool:
    """Tells whether CPU rows are compared with each other although their batch sizes differ."""
    return bool((rows.batch.groupby(compared_batches(rows)).nunique() > 1).any())


def _item_time_column(rows: pd.DataFrame) -> Column:
    """Returns the time per item, which is printed where that of a batch could not be compared."""
    beside_one_item = rows.published_milliseconds.notna() & rows.published_on_cpu
    column = Column("item_milliseconds", "Per item (ms)", "{:.3g}", in_csv=False)
    return column.printed_if(any(beside_one_item & (rows.batch > 1)) or _cpu_sizes_differ(rows))


def _speedup_legend(rows: pd.DataFrame) -> str:
    legend = "A speed-up is over the operation's first variant, at the same batch size."
    if _cpu_sizes_differ(rows):
        legend += " CPU rows are compared per item."
    named = rows[rows.against.notna()].drop_duplicates(["operation", "against"])
    for operation, (baseline, variant, _) in zip(named.operation, named.against, strict=True):
        legend += f" For {operation}, it is over {baseline} ({variant})."
    cpu_engines = rows.on[(rows.backend != "cuda") & rows.skipped.isna()].unique()
    if len(cpu_engines) > 1:
        legend += f" All CPU engines and thread counts are compared with {cpu_engines[0]}."
    return legend


def _with_speedups(rows: pd.DataFrame) -> pd.DataFrame:
    """Adds `speedup`: over the row that `against` names, or else the operation's first variant.

    All CPU engines and thread counts share one baseline, so that they can be compared.
    """

    def conditions(row: dict[Hashable, Any]) -> tuple[object, ...]:
        return row["backend"] == "cuda", row["timing"], row["compared_batch"]

    rows = rows.assign(compared_batch=compared_batches(rows))
    rates: dict[tuple[object, ...], float] = {}
    for row in rows[rows.not_measured.isna()].to_dict("records"):
        for variant in (None, row["variant"]):  # None stands for the first variant.
            key = *conditions(row), row["operation"], variant, row["workload"]
            rates.setdefault(key, row["ops_per_second"])

    def baseline_rate(row: dict[Hashable, Any]) -> float:
        first = row["operation"], None, row["workload"]
        baseline = row["against"] if isinstance(row["against"], tuple) else first
        return rates.get((*conditions(row), *baseline), float("nan"))

    baselines = pd.Series(map(baseline_rate, rows.to_dict("records")), rows.index)
    return rows.assign(speedup=rows.ops_per_second / baselines)


def sweep_table(study: StudyResults) -> Table:
    rows = _with_speedups(_rows(study))
    numbers = [columns.BATCH, columns.PUBLISHED_RATE, _PUBLISHED_SPEEDUP, *_MEASURED]
    return _table(study, rows, numbers, _speedup_legend(rows))


def scaling_table(study: StudyResults) -> Table:
    rows = _with_speedups(_rows(study))
    sweeps = [rows[key] for key in SWEEP_KEYS]
    peak = rows.groupby(sweeps).ops_per_second.transform("max")
    sizes_near_peak = rows.batch.where(rows.ops_per_second >= _NEAR_PEAK * peak)
    is_knee = rows.batch == sizes_near_peak.groupby(sweeps).transform("min")
    sizes = rows.batch.where(rows.skipped.isna()).groupby(sweeps)
    is_end = (rows.batch == sizes.transform("min")) | (rows.batch == sizes.transform("max"))
    legend = (
        f"The table shows the smallest batch, the first that comes within {1 - _NEAR_PEAK:.0%} of "
        f"the peak, and the largest. The CSV and the figures have all. {_speedup_legend(rows)}"
    )
    return _table(study, rows, [columns.BATCH, *_MEASURED], legend, is_end | is_knee)


def breakdown_table(study: StudyResults) -> Table:
    rows, numbers = _rows(study), [columns.BATCH, _MILLISECONDS]
    for part in TIME_PARTS:
        rows[f"{part}_milliseconds"] = rows[f"{part}_seconds"] * 1e3
        rows[f"{part}_percent"] = rows[f"{part}_seconds"] / rows.median_seconds * 100
        numbers.append(Column(f"{part}_milliseconds", f"{part.title()} (ms)", "{:,.3f}"))
        numbers.append(Column(f"{part}_percent", "Share", "{:.1f}%"))
    legend = (
        "Allocation includes freeing. Kernel is the time during which any kernel ran. Transfer is "
        "the rest: the launches, and the copies that do not overlap a kernel."
    )
    if rows.kernel_seconds.isna().all():
        legend = "Only an end-to-end time on a GPU has shares of allocation and transfer."
    return _table(study, rows, numbers, legend)


def peak_table(study: StudyResults) -> Table:
    peaks = peaks_of(_rows(study))
    ratio = peaks.ops_per_second / peaks.published_ops_per_second
    peaks = with_ratios(peaks, ratio, study.machine, study.published)
    legend = "Each row shows the batch size N with the highest median throughput."
    if peaks.ratio.notna().any():
        legend += " Ratio: our throughput over the paper's, which is from another machine."
    if peaks.ratio_per_sm_and_clock.notna().any():
        legend += (
            " Per SM and clock: the same ratio, after dividing each throughput by its card's "
            "multiprocessors and clock."
        )
    if study.published and study.published.times_allocation and (peaks.backend == "cuda").any():
        legend += (
            " The paper's times include allocation, so a variant that keeps its buffers between "
            "batches has no ratio."
        )
    numbers = [
        columns.PUBLISHED_RATE,
        Column("published_rsd_percent", "RSD", "±{:.2f}%"),
        Column("published_milliseconds", "ms", "{:,.2f}"),
        Column("published_batch", "N", "{:,.0f}"),
        columns.RATE,
        Column("mean_ops_per_second", "Mean", "{:,.0f}"),
        columns.RSD,
        Column("milliseconds", "ms", "{:,.2f}"),
        columns.BATCH,
        _item_time_column(peaks),
        *_RATIOS,
    ]
    return _table(study, peaks.assign(batch=peaks.batch[peaks.skipped.isna()]), numbers, legend)


def latency_table(study: StudyResults) -> Table:
    rows = _with_speedups(_rows(study))
    legend = _speedup_legend(rows)
    ratio = (rows.published_milliseconds / rows.milliseconds).where(rows.batch <= WARP_SIZE)
    ratio = ratio.mask(rows.backend != "cuda", rows.published_milliseconds / rows.item_milliseconds)
    if study.published and not study.published.gpu:
        legend += " The published times are for one item, so compare only the speed-ups."
        ratio *= float("nan")
    rows = with_ratios(rows, ratio, study.machine, study.published, one_warp=True)
    if rows.ratio.notna().any():
        legend += (
            " Ratio: the paper's time, which is from another machine, over ours. Per SM and clock: "
            "the same ratio in clock cycles, since one warp uses one multiprocessor on either card."
        )
    if (rows.backend != "cuda").any():
        legend += " A CPU's thread runs its items one after another."
    numbers = [
        columns.BATCH,
        Column("published_milliseconds", "Published (ms)", "{:,.2f}"),
        _PUBLISHED_SPEEDUP,
        _item_time_column(rows),
        _MILLISECONDS,
        columns.RSD,
        columns.SPEEDUP,
        *_RATIOS,
    ]
    return _table(study, rows, numbers, legend)
