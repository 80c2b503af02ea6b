"""Makes the table of the view `threshold`, and eta.csv: η for each operation and CPU engine."""

from dataclasses import asdict, fields

import pandas as pd

from gapsbench.analysis.statistics import eta
from gapsbench.analysis.statistics.cells import measured
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables import columns
from gapsbench.analysis.tables.notes import common_method, common_notes, title
from gapsbench.analysis.tables.table import Column, Table, csv_text

_ENGINE_KEYS = ["operation", "backend", "threads"]


def _samples(cells: pd.DataFrame) -> eta.Samples:
    return dict(zip(cells.batch, cells.samples, strict=True))


def _one_item_milliseconds(cells: pd.DataFrame) -> float | None:
    return next((1e3 * seconds for seconds in cells.median_seconds[cells.batch == 1]), None)


def _status(found: eta.Threshold) -> str | None:
    if found.eta is None:
        return f"the CPU still leads at {found.largest:,}"
    return f"the last of {found.crossings} crossings" if found.crossings > 1 else None


def estimates(cells: pd.DataFrame) -> pd.DataFrame:
    """Returns a row for each operation and CPU engine. `low` is empty if there is no estimate."""
    cells = columns.with_common_columns(cells)
    rows = []
    for _, of_operation in cells.groupby("operation", sort=False):
        gpu = measured(of_operation[of_operation.backend == "cuda"])
        for _, sweep in of_operation[of_operation.backend != "cuda"].groupby(
            _ENGINE_KEYS, sort=False
        ):
            cpu = measured(sweep)
            row = sweep.iloc[0][[*_ENGINE_KEYS, "on", "variant", "status"]].to_dict()
            row["cpu_ms"], row["gpu_ms"] = _one_item_milliseconds(cpu), _one_item_milliseconds(gpu)
            row["sources"] = sum([*gpu.sources[:1], *cpu.sources[:1]], ())
            if (
                sweep.disturbed.any()
                or of_operation.disturbed[of_operation.backend == "cuda"].any()
            ):
                row["status"] = "other work cut the search short"
            elif found := eta.estimate(_samples(cpu), _samples(gpu)):
                row |= asdict(found) | {"status": _status(found)}
            elif len(cpu):
                row["status"] = "no GPU results"
            rows.append(row)
    numbers = [field.name for field in fields(eta.Threshold)]
    keys = [*_ENGINE_KEYS, "on", "variant", "status", "cpu_ms", "gpu_ms", "sources", *numbers]
    return pd.DataFrame(rows, columns=keys).astype(dict.fromkeys(numbers, "Int64"))


def eta_csv(cells: pd.DataFrame) -> str:
    """Returns the text of eta.csv (docs/threshold.md)."""
    found = estimates(cells).dropna(subset="low").rename(columns={"backend": "cpu_backend"})
    return csv_text(found[["operation", "cpu_backend", "threads", "eta", "low", "high"]])


def _interval_text(low: float, high: float) -> str | None:
    if pd.isna(low):
        return None
    return f"{low:,} or more" if pd.isna(high) else f"{low:,} to {high:,}"


def table(study: StudyResults) -> Table:
    cells = study.cells
    data, published = estimates(cells), study.published
    published_eta = {row.operation: row.batch for row in published.rows} if published else {}
    intervals = pd.Series(list(map(_interval_text, data.low, data.high)))
    data = data.assign(published_eta=data.operation.map(published_eta), interval=intervals)
    all_columns = [
        columns.OPERATION,
        Column("on", "Against"),
        columns.VARIANT,
        Column("cpu_ms", "CPU, one item (ms)", "{:,.3f}"),
        Column("gpu_ms", "GPU, one item (ms)", "{:,.3f}"),
        Column("eta", "η", "{:,.0f}"),
        Column("interval", f"{eta.CONFIDENCE:.0%} interval", "{}"),
        Column("published_eta", "Published η", "{:,.0f}"),
        columns.STATUS,
        *columns.csv_only("backend", "threads", "low", "high", "crossings", "largest"),
    ]
    legend = (
        "η is the smallest batch from which on the GPU's median latency is below the CPU's. The "
        "interval comes from resampling each cell's repetitions, so it does not cover drift "
        "between cells."
    )
    if "cuda" not in set(measured(cells).backend):
        legend = "There are no GPU results to compare with, so there is no η."
    return Table(
        title(study.runs),
        all_columns,
        data,
        [legend, *common_notes(study.machine, study.runs, cells)],
        method=common_method(study.machine, study.runs, cells),
    )
