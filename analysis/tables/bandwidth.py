"""Makes the table of the view `bandwidth`: Gbit/s, beside the rates of a CPU and of PCIe."""

from collections.abc import Iterator

import pandas as pd

from gapsbench.analysis.statistics.batch_sizes import compared_batches
from gapsbench.analysis.statistics.cells import measured
from gapsbench.analysis.statistics.published import with_published
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables import columns
from gapsbench.analysis.tables.notes import common_method, common_notes, title
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.results.findings import COPY

# The cells of one curve agree in these columns, and differ in `bytes`.
CURVE_KEYS = ["operation", "kind", "variant", "on", "timing"]
_WORK_KEYS = ["operation", "workload"]


def size_text(size: float) -> str:
    for factor, unit in ((2**30, "GB"), (2**20, "MB"), (2**10, "KB")):
        if size >= factor:
            return f"{size / factor:.4g} {unit}"
    return f"{size:g} B"


def _matching_rates(cells: pd.DataFrame, baselines: pd.DataFrame, keys: list[str]) -> pd.Series:
    """Returns for each cell the Gbit/s of the first baseline that agrees with it in `keys`."""
    first = baselines.drop_duplicates(keys)[[*keys, "gbit"]]
    return cells[keys].merge(first, how="left", on=keys).gbit.set_axis(cells.index)


def _with_sizes(cells: pd.DataFrame) -> pd.DataFrame:
    """Adds `gbit`, and `bytes`, which is the size of a batch.

    If the study varies only the length of its messages, `by_length` is true, `bytes` is that
    length, and `kind` is the workload without it. Otherwise `kind` is the whole workload.
    """
    payload = cells.payload_bytes.astype(float)
    by_length = bool(
        payload.nunique() > 1
        and (cells.groupby("backend").compared_batch.nunique() == 1).all()
        and cells.workload.str.contains("message_bytes").groupby(cells.operation).any().all()
    )
    kinds = cells.workload.str.replace(r"\+?message_bytes=\d+", "", regex=True).str.strip("+")
    return cells.assign(
        gbit=cells.ops_per_second * payload * 8e-9,
        bytes=payload if by_length else payload * cells.batch,
        kind=kinds.replace("", "default") if by_length else cells.workload,
        by_length=by_length,
    )


def rows_with_ratios(cells: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, str]]:
    """Sets each cell against the bare copy over PCIe, the first variant, and each CPU engine.

    Returns the rows, and the CPU engines' names by the columns of the speed-ups over them.
    """
    cells = _with_sizes(
        columns.with_common_columns(cells).assign(compared_batch=compared_batches(cells))
    )
    copies, rows = cells[cells.operation == COPY], cells[cells.operation != COPY]
    is_repeated = rows.duplicated([*_WORK_KEYS, "on", "compared_batch", "code"])
    rows = rows[(rows.backend == "cuda") | ~is_repeated].copy()
    # A hash, or a cipher with a key for each block, sends more than it receives. No copy has the
    # same workload and payload as those, so they get no rate here.
    copy_keys = ["backend", "timing", "workload", "payload_bytes", "batch"]
    rows["copy_gbit"] = _matching_rates(rows, copies, copy_keys)
    rows["copy_percent"] = 100 * rows.gbit / rows.copy_gbit
    gain_keys = [*_WORK_KEYS, "on", "timing", "compared_batch"]
    rows["gain"] = rows.gbit / _matching_rates(rows, rows, gain_keys)
    cpu_engines = {}
    on_one_core = measured(rows[(rows.backend != "cuda") & (rows.threads == 1)])
    for backend, engine in on_one_core.groupby("backend", sort=False):
        baselines = engine[engine.variant == engine.variant.iloc[0]]
        baselines = baselines.sort_values("batch", ascending=False)
        at_same_size = _matching_rates(rows, baselines, [*_WORK_KEYS, "batch"])
        at_largest_size = _matching_rates(rows, baselines, _WORK_KEYS)
        rows[f"over_{backend}"] = rows.gbit / at_same_size.fillna(at_largest_size)
        cpu_engines[f"over_{backend}"] = "our CPU" if backend == "cpu" else str(engine.on.iloc[0])
    return rows, cpu_engines


def _legend(cells: pd.DataFrame, rows: pd.DataFrame, cpu_engines: dict[str, str]) -> Iterator[str]:
    yield "A Gbit is 10^9 bits of data, and a KB is 1,024 bytes."
    if (rows.gain.dropna() != 1).any():
        yield "Gain: the speed-up over the first variant, at the same size."
    if cpu_engines:
        yield (
            "A speed-up over a CPU engine is over one core, at the same batch size or else at the "
            "largest that the engine was measured at."
        )
    if "over_cpu" in cpu_engines:
        variant = measured(rows[rows.backend == "cpu"]).variant.iloc[0]
        yield f"The baseline on our CPU back end is the variant {variant}."
    if len(rows[rows.backend == "cpu"]) < len(cells[cells.backend == "cpu"]):
        yield "Variants that compile to the same CPU code share one CPU row."
    if rows.copy_gbit.notna().any():
        yield (
            "Copy: the rate over PCIe in each direction, when data of this size goes from pinned "
            "memory to the card and back, with no kernel."
        )
        runs = {*rows.run[rows.copy_percent.notna()], *cells.run[cells.operation == COPY].dropna()}
        if len(runs) > 1:
            yield "Some copies and rates are from different runs, and the speed of PCIe can vary."


def table(study: StudyResults) -> Table:
    rows, cpu_engines = rows_with_ratios(study.cells)
    data = with_published(rows, study.published).assign(
        size=rows.bytes.map(size_text).where(rows.not_measured.isna()),
        timing=rows.timing.str.replace("_", " "),
    )
    all_columns = [
        columns.PAPER_LABEL,
        columns.OPERATION,
        Column("kind", "Workload").printed_if(any(rows.kind != "default")),
        columns.VARIANT,
        columns.ENGINE.printed_if(rows.on.nunique() > 1),
        columns.TIMING.printed_if(rows.timing.nunique() > 1),
        Column("size", "Message" if rows.by_length.any() else "Size", "{}"),
        Column("published_gbit", "Published (Gbit/s)", "{:,.2f}"),
        Column("published_gain", "Published gain", "{:.2f}×"),
        Column("published_speedup", "Published speed-up", "{:.2f}×"),
        Column("gbit", "Measured (Gbit/s)", "{:,.2f}"),
        columns.ROUGH_RSD,
        Column("gain", "Gain", "{:.2f}×").printed_if(any(rows.gain.dropna() != 1)),
        *(Column(key, f"Over {name}", "{:,.2f}×") for key, name in cpu_engines.items()),
        Column("copy_gbit", "Copy (Gbit/s)", "{:,.1f}"),
        Column("copy_percent", "Share of copy", "{:.0f}%"),
        columns.STATUS,
        *columns.csv_only("backend", "threads", "workload", "batch", "bytes"),
        *columns.csv_only("median_seconds", "skipped", "code"),
    ]
    legend, printed_rows = " ".join(_legend(study.cells, rows, cpu_engines)), None
    if (on_gpu := rows.backend == "cuda").any():
        printed_rows = on_gpu | (rows.bytes == rows.groupby(CURVE_KEYS).bytes.transform("max"))
        if not printed_rows.all():
            legend += " A CPU engine is shown at its largest size, and the CSV has the others."
    notes = [legend, *common_notes(study.machine, study.runs, study.cells)]
    method = common_method(study.machine, study.runs, study.cells)
    return Table(title(study.runs), all_columns, data, notes, printed_rows, method=method)
