"""The view `bandwidth`: Gbit/s, beside a CPU's and the rate at which the card can be fed."""

from collections.abc import Iterator

import pandas as pd

from gapsbench.analysis.statistics.cells import measured
from gapsbench.analysis.statistics.published import with_published
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.notes import engines, notes, statuses, title
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.results.findings import COPY

_WORK = ["operation", "workload"]
LINE = ["operation", "kind", "variant", "on", "timing"]


def size_text(count: float) -> str:
    for factor, unit in ((2**30, "GB"), (2**20, "MB"), (2**10, "KB")):
        if count >= factor:
            return f"{count / factor:.4g} {unit}"
    return f"{count:g} B"


def _rates_of(others: pd.DataFrame, cells: pd.DataFrame, keys: list[str]) -> pd.Series:
    """For each cell, the rate of the first other that has the same keys."""
    first = others.drop_duplicates(keys)[[*keys, "gbit"]]
    return cells[keys].merge(first, how="left", on=keys).gbit.set_axis(cells.index)


def _with_sizes(cells: pd.DataFrame) -> pd.DataFrame:
    """`bytes` is a batch's, or a message's where only their length varies."""
    payload = cells.payload_bytes.astype(float)
    by_length = bool(
        payload.nunique() > 1
        and (cells.groupby("backend").batch.nunique() == 1).all()
        and cells.workload.str.contains("message_bytes").groupby(cells.operation).any().all()
    )
    kinds = cells.workload.str.replace(r"\+?message_bytes=\d+", "", regex=True).str.strip("+")
    return cells.assign(
        gbit=cells.ops_per_second * payload * 8e-9,
        on=engines(cells),
        bytes=payload if by_length else payload * cells.batch,
        kind=kinds.replace("", "default") if by_length else cells.workload,
        by_length=by_length,
    )


def ratios(cells: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, str]]:
    """The cells but the copy's, with their ratios; and the CPU engines that those refer to."""
    cells = _with_sizes(cells)
    copy, own = cells[cells.operation == COPY], cells[cells.operation != COPY]
    own = own[(own.backend == "cuda") | ~own.duplicated([*_WORK, "on", "batch", "code"])].copy()
    # A key for each block, or a hash, sends more than it receives.
    own["copy_gbit"] = _rates_of(
        copy, own, ["backend", "timing", "workload", "payload_bytes", "batch"]
    )
    own["copy_percent"] = 100 * own.gbit / own.copy_gbit
    own["gain"] = own.gbit / _rates_of(own, own, [*_WORK, "on", "timing", "batch"])
    rivals = {}
    single = measured(own[(own.backend != "cuda") & (own.threads == 1)])
    for backend, rows in single.groupby("backend", sort=False):
        first = rows[rows.variant == rows.variant.iloc[0]].sort_values("batch", ascending=False)
        rates = _rates_of(first, own, [*_WORK, "batch"]).fillna(_rates_of(first, own, _WORK))
        rivals[f"over_{backend}"] = "our CPU" if backend == "cpu" else str(rows.on.iloc[0])
        own[f"over_{backend}"] = own.gbit / rates
    return own, rivals


def _legend(cells: pd.DataFrame, data: pd.DataFrame, rivals: dict[str, str]) -> Iterator[str]:
    yield "Gbit/s: 10^9 bits of data a second. A KB is 1,024 bytes."
    if (data.gain.dropna() != 1).any():
        yield "Gain: over the first variant, at the same size."
    if rivals:
        yield (
            "Over: the speed-up over that engine on one core, at the same batch size, or else at "
            "the largest that it has."
        )
    if "over_cpu" in rivals:
        yield f"For our CPU, that is {measured(data[data.backend == 'cpu']).variant.iloc[0]}."
    if len(data[data.backend == "cpu"]) < len(cells[cells.backend == "cpu"]):
        yield "Variants that are the same code on a CPU have one row there."
    if data.copy_gbit.notna().any():
        yield (
            "Copy: the rate each way while so many bytes of pinned memory go to the card and as "
            "many come back, with no kernel."
        )
        runs = {*data.run[data.copy_percent.notna()], *cells.run[cells.operation == COPY].dropna()}
        if len(runs) > 1:
            yield "Some copies and rates are from different runs, and a link's speed can vary."


def table(study: StudyResults) -> Table:
    machine, runs, cells = study.machine, study.runs, study.cells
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
    shown = ["The CSV has every size of the CPU's rows."] * (brief is not None and not brief.all())
    legend = " ".join([*_legend(cells, own, rivals), *shown])
    return Table(title(runs), columns, data, [legend, *notes(machine, runs, cells)], brief)
