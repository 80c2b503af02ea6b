"""The tables that a study's `view` can name, where a row is one of its cells."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from gapsbench.analysis.statistics.cells import LINE, PARTS, peaks_of
from gapsbench.analysis.statistics.published import with_published, with_ratios
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.notes import device, engines, notes, statuses, title
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.results.schema import Machine, Published

_NEAR_PEAK = 0.9
_WARP = 32

_MILLISECONDS = Column("milliseconds", "Measured (ms)", "{:,.3f}")
_BATCH = Column("batch", "N", "{:,.0f}")
_RATE = Column("ops_per_second", "Measured (op/s)", "{:,.0f}")
_RSD = Column("rsd_percent", "RSD", "±{:.2f}%")
_PUBLISHED_MILLISECONDS = Column("published_milliseconds", "Published (ms)", "{:,.2f}")
_RATIOS = [
    Column("ratio", "Ratio", "{:.3g}×"),
    Column("ratio_per_sm_and_clock", "Per SM and clock", "{:.3g}×"),
]


@dataclass(frozen=True)
class _View:
    data: pd.DataFrame
    columns: list[Column]
    legend: str
    brief: pd.Series | None = None


def _baselines(cells: pd.DataFrame) -> str:
    named = cells[cells.against.notna()].drop_duplicates(["operation", "against"])
    others = [
        f"{op}'s is {a[0]} ({a[1]})" for op, a in zip(named.operation, named.against, strict=True)
    ]
    on_cpu = list(dict.fromkeys(engines(cells[(cells.backend != "cuda") & cells.skipped.isna()])))
    others += [f"for all CPU engines and thread counts, that of {on_cpu[0]}"] if on_cpu[1:] else []
    return "the operation's first variant" + (f" ({'; '.join(others)})" if others else "")


def _speedups(cells: pd.DataFrame) -> pd.Series:
    """Over the row that `against` names, or else the first of the operation and workload.

    All CPU engines and thread counts refer to one row, so that they can be compared.
    """
    rows = cells.to_dict("records")
    rates: dict[tuple[object, ...], float] = {}

    def place(row: dict[Hashable, Any]) -> tuple[object, ...]:
        return row["backend"] == "cuda", row["timing"], row["batch"]

    for row in cells[cells.not_measured.isna()].to_dict("records"):
        for variant in (None, row["variant"]):
            key = *place(row), row["operation"], variant, row["workload"]
            rates.setdefault(key, row["ops_per_second"])

    def baseline(row: dict[Hashable, Any]) -> float:
        first = row["operation"], None, row["workload"]
        named = row["against"] if isinstance(row["against"], tuple) else first
        return rates.get((*place(row), *named), float("nan"))

    return cells.ops_per_second / pd.Series(map(baseline, rows), cells.index)


def _sweep(cells: pd.DataFrame, _machine: Machine, _published: Published | None) -> _View:
    return _View(
        cells.assign(speedup=_speedups(cells)),
        [
            _BATCH,
            Column("published_ops_per_second", "Published (op/s)", "{:,.0f}"),
            Column("published_speedup", "Speed-up", "{:.2f}×"),
            *(_MILLISECONDS, _RATE, _RSD),
            Column("speedup", "Speed-up", "{:.2f}×"),
        ],
        f"Speed-up: over {_baselines(cells)}, at the same batch size.",
    )


def _scaling(cells: pd.DataFrame, machine: Machine, published: Published | None) -> _View:
    sweep = _sweep(cells, machine, published)
    lines = [cells[key] for key in LINE]
    near_peak = cells.ops_per_second >= _NEAR_PEAK * cells.groupby(lines).ops_per_second.transform(
        "max"
    )
    sizes = cells.batch[cells.skipped.isna()].reindex(cells.index).groupby(lines)
    knee = cells.batch.where(near_peak).groupby(lines).transform("min")
    ends = (cells.batch == sizes.transform("min")) | (cells.batch == sizes.transform("max"))
    legend = (
        f"Shown are the smallest batch, the first within {1 - _NEAR_PEAK:.0%} of the peak, and the "
        f"largest; the CSV and the figures have all. {sweep.legend}"
    )
    own = [column for column in sweep.columns if not column.key.startswith("published")]
    return _View(sweep.data, own, legend, ends | (cells.batch == knee))


def _breakdown(cells: pd.DataFrame, _machine: Machine, _published: Published | None) -> _View:
    data, columns = cells.copy(), [_BATCH, _MILLISECONDS]
    for part in PARTS:
        data[f"{part}_milliseconds"] = cells[f"{part}_seconds"] * 1e3
        data[f"{part}_percent"] = cells[f"{part}_seconds"] / cells.median_seconds * 100
        columns.append(Column(f"{part}_milliseconds", f"{part.title()} (ms)", "{:,.3f}"))
        columns.append(Column(f"{part}_percent", "Share", "{:.1f}%"))
    legend = (
        "Allocation includes freeing. Kernel is the time during which any kernel ran, and transfer "
        "the rest: copies that no kernel hides, and launches."
    )
    if cells.kernel_seconds.isna().all():
        legend = "Only an end-to-end time on a GPU has shares of allocation and transfer."
    return _View(data, columns, legend)


def _peak(cells: pd.DataFrame, machine: Machine, published: Published | None) -> _View:
    peaks = peaks_of(cells)
    ratio = peaks.ops_per_second / peaks.published_ops_per_second
    peaks = with_ratios(peaks, ratio, machine, published)
    legend = "Each row is the batch size N with the highest median throughput."
    if peaks.ratio.notna().any():
        legend += " Ratio: measured over published, which are different machines."
    if peaks.ratio_per_sm_and_clock.notna().any():
        legend += " Per SM and clock: the same, after dividing each by multiprocessors times clock."
    if published and published.times_allocation and (peaks.backend == "cuda").any():
        legend += " The paper times allocation, so a variant that keeps its buffers has no ratio."
    columns = [
        Column("published_ops_per_second", "Published (op/s)", "{:,.0f}"),
        Column("published_rsd_percent", "RSD", "±{:.2f}%"),
        Column("published_milliseconds", "ms", "{:,.2f}"),
        Column("published_batch", "N", "{:,.0f}"),
        _RATE,
        Column("mean_ops_per_second", "Mean", "{:,.0f}"),
        _RSD,
        Column("milliseconds", "ms", "{:,.2f}"),
        _BATCH,
        *_RATIOS,
    ]
    return _View(peaks.assign(batch=peaks.batch[peaks.skipped.isna()]), columns, legend)


def _latency(cells: pd.DataFrame, machine: Machine, published: Published | None) -> _View:
    legend = f"Speed-up: over {_baselines(cells)}, on the same machine."
    ratio = (cells.published_milliseconds / cells.milliseconds).where(cells.batch <= _WARP)
    if published and not published.gpu:
        legend += " Published times are for one item: compare the speed-ups."
        ratio *= float("nan")
    cells = with_ratios(cells, ratio, machine, published, one_warp=True)
    if cells.ratio.notna().any():
        legend += (
            " Ratio: published time over measured, which are different machines. Per SM and clock: "
            "the same in clock cycles, since one warp uses one multiprocessor on either card."
        )
    if (cells.backend != "cuda").any():
        legend += " A CPU's thread runs its items one after another."
    columns = [
        _BATCH,
        _PUBLISHED_MILLISECONDS,
        Column("published_speedup", "Speed-up", "{:.2f}×"),
        _MILLISECONDS,
        _RSD,
        Column("speedup", "Speed-up", "{:.2f}×"),
        *_RATIOS,
    ]
    return _View(cells.assign(speedup=_speedups(cells)), columns, legend)


def _table(
    study: StudyResults, make: Callable[[pd.DataFrame, Machine, Published | None], _View]
) -> Table:
    """One study's table, with the rows of every back end that it ran on."""
    machine, runs, cells = study.machine, study.runs, study.cells
    joined = with_published(cells, study.published)
    prepared = joined.assign(
        milliseconds=joined.median_seconds * 1e3,
        rsd_percent=joined.rsd * 100,
        machine=[
            device(machine, b, n) for b, n in zip(joined.backend, joined.threads, strict=True)
        ],
        on=engines(joined),
        status=statuses(joined),
    )
    view = make(prepared, machine, study.published)
    columns = [
        Column("label", "In the paper"),
        Column("operation", "Operation"),
        Column("workload", "Workload" if (cells.workload != "default").any() else ""),
        Column("variant", "Variant"),
        *(Column(key, "") for key in ("backend", "threads")),
        Column("on", "On"),
        Column("timing", "Timing" if cells.timing.nunique() > 1 else ""),
        *view.columns,
        Column("status", "Status"),
        *(Column(key, "") for key in ("skipped", "machine", "published_machine", "code")),
    ]
    sized = (view.data.timing != "table") & view.data.not_measured.isna()
    data = view.data.assign(batch=view.data.batch[sized])
    return Table(
        title(runs), columns, data, [view.legend, *notes(machine, runs, cells)], view.brief
    )


def sweep_table(study: StudyResults) -> Table:
    return _table(study, _sweep)


def peak_table(study: StudyResults) -> Table:
    return _table(study, _peak)


def latency_table(study: StudyResults) -> Table:
    return _table(study, _latency)


def scaling_table(study: StudyResults) -> Table:
    return _table(study, _scaling)


def breakdown_table(study: StudyResults) -> Table:
    return _table(study, _breakdown)
