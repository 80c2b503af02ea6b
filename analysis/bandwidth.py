"""The view `bandwidth`: Gbit/s, beside a CPU's and the rate at which the card can be fed."""

from typing import Any

import pandas as pd

from gapsbench.analysis.notes import engines, notes, statuses, title
from gapsbench.analysis.published import with_published
from gapsbench.analysis.table import Column, Table
from gapsbench.findings import COPY
from gapsbench.records import Machine, StudyRun

_WORK = ["operation", "workload"]
LINE = ["operation", "kind", "variant", "on", "timing"]


def size_text(count: float) -> str:
    for factor, unit in ((2**30, "GB"), (2**20, "MB"), (2**10, "KB")):
        if count >= factor:
            return f"{count / factor:.4g} {unit}"
    return f"{count:g} B"


def _rates_of(others: pd.DataFrame, cells: pd.DataFrame, keys: list[str]) -> pd.Series:
    """For each cell, the first other's with these keys: at its size, or else at the largest."""
    rates: dict[tuple[Any, ...], dict[int, float]] = {}
    for row in others.to_dict("records"):
        rates.setdefault(tuple(row[key] for key in keys), {}).setdefault(row["batch"], row["gbit"])

    def rate(row: dict[Any, Any]) -> float:
        sizes = rates.get(tuple(row[key] for key in keys), {0: float("nan")})
        return sizes.get(row["batch"], sizes[max(sizes)])

    return pd.Series(map(rate, cells.to_dict("records")), cells.index, float)


def ratios(cells: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, str]]:
    """The cells but the copy's, with their ratios; and the CPU engines that those refer to."""
    payload = cells.payload_bytes.astype(float)
    cells = cells.assign(gbit=cells.ops_per_second * payload * 8e-9, on=engines(cells))
    by_length = payload.nunique() > 1 and cells[cells.backend == "cuda"].batch.nunique() < 2
    kinds = cells.workload.str.replace(r"\+?message_bytes=\d+\+?", "", regex=True)
    cells = cells.assign(
        bytes=payload if by_length else payload * cells.batch,
        kind=kinds.replace("", "default") if by_length else cells.workload,
        by_length=by_length,
    )
    copy, own = cells[cells.operation == COPY], cells[cells.operation != COPY].copy()
    on_gpu = own.backend == "cuda"
    own["copy_gbit"] = _rates_of(copy, own, ["timing"])[on_gpu]
    own["copy_percent"] = 100 * own.gbit / own.copy_gbit
    if on_gpu.any():  # Variants that differ only on a GPU are one row.
        own = own[on_gpu | ~own.duplicated([*_WORK, "on", "batch", "code"])]
    own["gain"] = own.gbit / _rates_of(own, own, [*_WORK, "on", "timing"])
    rivals = {}
    single = own[(own.backend != "cuda") & (own.threads == 1) & own.not_measured.isna()]
    for backend, rows in single.groupby("backend", sort=False):
        ours = f"our {rows.variant.iloc[0]}"
        rivals[f"over_{backend}"] = ours if backend == "cpu" else str(rows.on.iloc[0])
        own[f"over_{backend}"] = own.gbit / _rates_of(rows, own, _WORK)
    return own, rivals


def _legend(data: pd.DataFrame, rivals: dict[str, str]) -> str:
    parts = ["Gbit/s: 10^9 bits of data a second. A KB is 1,024 bytes."]
    if (data.gain.dropna() != 1).any():
        parts.append("Gain: over the first variant, at the same size.")
    if rivals:
        parts.append(
            "Over: the speed-up over that code on one core, at the same batch size, or else at "
            "the largest that it was given."
        )
    if data.copy_gbit.notna().any():
        parts.append(
            "Copy: the rate each way while so many bytes of pinned memory go to the card and as "
            "many come back, with no kernel."
        )
    return " ".join(parts)


def table(machine: Machine, runs: list[StudyRun], cells: pd.DataFrame) -> Table:
    own, rivals = ratios(cells)
    on_gpu = own.backend == "cuda"
    data = with_published(own, runs[0].published).assign(
        size=own.bytes.map(size_text).where(own.not_measured.isna()),
        rsd_percent=own.rsd * 100,
        status=statuses(own),
        timing=own.timing.str.replace("_", " "),
    )
    by_length = bool(own.by_length.any())
    columns = [
        Column("label", "In the paper"),
        Column("operation", "Operation"),
        Column("kind", "Workload" * any(own.kind != "default")),
        Column("variant", "Variant"),
        Column("on", "On" * (own.on.nunique() > 1)),
        Column("timing", "Timing" * (own.timing.nunique() > 1)),
        Column("size", "Message" if by_length else "Size", "{}"),
        Column("published_gbit", "Published (Gbit/s)", "{:,.2f}"),
        Column("published_gain", "Published gain", "{:.2f}×"),
        Column("published_speedup", "Published speed-up", "{:.2f}×"),
        Column("gbit", "Measured (Gbit/s)", "{:,.2f}"),
        Column("rsd_percent", "RSD", "±{:.1f}%"),
        Column("gain", "Gain" * any(own.gain.dropna() != 1), "{:.2f}×"),
        *(Column(key, f"Over {name}", "{:,.2f}×") for key, name in rivals.items()),
        Column("copy_gbit", "Copy (Gbit/s)", "{:,.1f}"),
        Column("copy_percent", "Of the copy", "{:.0f}%"),
        Column("status", "Status"),
        *(Column(key, "") for key in ("backend", "threads", "workload", "batch", "bytes")),
        *(Column(key, "") for key in ("median_seconds", "skipped", "code")),
    ]
    largest = own.bytes == own.groupby(LINE).bytes.transform("max")
    brief = on_gpu | largest if on_gpu.any() else None
    shown = ["The CSV has every size of the CPU's rows."] * bool(
        brief is not None and not brief.all()
    )
    legend = " ".join([_legend(own, rivals), *shown])
    return Table(title(runs), columns, data, [legend, *notes(machine, runs, cells)], brief)
