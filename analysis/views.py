"""The tables that a study's `view` can name."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from gapsbench.analysis.notes import device, notes
from gapsbench.analysis.table import Column, Table
from gapsbench.records import Machine, Published, PublishedRow, StudyRun, View

_ROW = ["backend", "timing", "operation", "variant"]
_NUMBERS = ("ops_per_second", "rsd_percent", "milliseconds", "batch", "speedup")

_MILLISECONDS = Column("milliseconds", "Measured (ms)", "{:,.3f}")
_BATCH = Column("batch", "N", "{:,.0f}")
_RATE = Column("ops_per_second", "Measured (op/s)", "{:,.0f}")
_RSD = Column("rsd_percent", "RSD", "±{:.2f}%")
_PUBLISHED_MILLISECONDS = Column("published_milliseconds", "Published (ms)", "{:,.2f}")


@dataclass(frozen=True)
class _View:
    data: pd.DataFrame
    columns: list[Column]
    legend: str


def _beside(published: Published | None, operation: str, variant: str) -> PublishedRow | None:
    def fits(row: PublishedRow) -> bool:
        return row.operation == operation and row.variant in (None, variant)

    return next(filter(fits, published.rows), None) if published else None


def _with_published(cells: pd.DataFrame, published: Published | None) -> pd.DataFrame:
    rows = [_beside(published, *key) for key in zip(cells.operation, cells.variant, strict=True)]
    numbers = {
        f"published_{name}": pd.Series([getattr(r, name, None) for r in rows], cells.index, float)
        for name in _NUMBERS
    }
    labels = pd.Series([getattr(row, "label", None) for row in rows], cells.index, object)
    card = labels.map(lambda _: published and published.gpu, na_action="ignore")
    return cells.assign(label=labels, published_machine=card, **numbers)


def _speedups(cells: pd.DataFrame) -> pd.Series:
    """Against the operation's first variant, at the same size, on the same back end."""
    same = cells.groupby(["backend", "timing", "operation", "batch"], sort=False)
    first = same.median_seconds.transform(lambda seconds: seconds.iloc[0])
    return first / cells.median_seconds


def _sweep(cells: pd.DataFrame, _machine: Machine, _published: Published | None) -> _View:
    return _View(
        cells.assign(speedup=_speedups(cells)),
        [_BATCH, _MILLISECONDS, _RATE, _RSD, Column("speedup", "Speed-up", "{:.2f}×")],
        "Speed-up: over the operation's first variant, at the same batch size.",
    )


def _peak(cells: pd.DataFrame, machine: Machine, published: Published | None) -> _View:
    rates = cells.ops_per_second.fillna(0).groupby([cells[key] for key in _ROW], sort=False)
    peaks = cells.loc[rates.idxmax()]
    ratio = peaks.ops_per_second / peaks.published_ops_per_second
    scaled = ratio * float("nan")
    if machine.gpu and published:
        clock = peaks.clock_mhz.fillna(machine.gpu.clock_mhz).astype(float)
        theirs = published.multiprocessors * published.clock_mhz
        scaled = (ratio * theirs / (machine.gpu.multiprocessors * clock))[peaks.backend == "cuda"]
    legend = "Each row is the batch size N with the highest median throughput."
    if published:
        legend += " Ratio: measured over published, which are different machines."
    if scaled.notna().any():
        legend += " Per SM and clock: the same, after dividing each by multiprocessors times clock."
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
        Column("ratio", "Ratio", "{:.3g}×"),
        Column("ratio_per_sm_and_clock", "Per SM and clock", "{:.3g}×"),
    ]
    data = peaks.assign(
        ratio=ratio, ratio_per_sm_and_clock=scaled, batch=peaks.batch[peaks.skipped.isna()]
    )
    return _View(data, columns, legend)


def _latency(cells: pd.DataFrame, _machine: Machine, published: Published | None) -> _View:
    legend = "Speed-up: over the operation's first variant, on the same machine."
    if published:
        legend += " Ratio: published time over measured, which are different machines."
    if "cpu" in set(cells.backend):
        legend += " The CPU runs the items of a batch one after another."
    columns = [
        _BATCH,
        _PUBLISHED_MILLISECONDS,
        Column("published_speedup", "Speed-up", "{:.2f}×"),
        _MILLISECONDS,
        _RSD,
        Column("speedup", "Speed-up", "{:.2f}×"),
        Column("ratio", "Ratio", "{:.3g}×"),
    ]
    ratio = cells.published_milliseconds / cells.milliseconds
    return _View(cells.assign(speedup=_speedups(cells), ratio=ratio), columns, legend)


_VIEWS: dict[View, Callable[[pd.DataFrame, Machine, Published | None], _View]] = {
    "sweep": _sweep,
    "peak": _peak,
    "latency": _latency,
}


def table(machine: Machine, runs: list[StudyRun], cells: pd.DataFrame) -> Table:
    """One study's table, with the rows of every back end that it ran on."""
    study = runs[0]
    prepared = _with_published(cells, study.published).assign(
        milliseconds=cells.median_seconds * 1e3,
        rsd_percent=cells.rsd * 100,
        machine=[device(machine, backend) for backend in cells.backend],
        on=cells.backend.map({"cuda": "GPU", "cpu": "CPU"}),
        status=cells.skipped.map(lambda _: "skipped", na_action="ignore"),
    )
    view = _VIEWS[study.view](prepared, machine, study.published)
    columns = [
        Column("label", "In the paper"),
        Column("operation", "Operation"),
        Column("variant", "Variant"),
        Column("backend", ""),
        Column("on", "On"),
        Column("timing", "Timing" if cells.timing.nunique() > 1 else ""),
        *view.columns,
        Column("status", "Status"),
        *(Column(key, "") for key in ("skipped", "machine", "published_machine", "code")),
    ]
    title = study.title + (" (CPU back end)" if set(cells.backend) == {"cpu"} else "")
    return Table(title, columns, view.data, [view.legend, *notes(machine, runs, cells)])
