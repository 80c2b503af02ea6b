"""The view `threshold`: η for each operation and CPU engine, as a table and as eta.csv."""

from dataclasses import asdict, fields

import pandas as pd

from gapsbench.analysis.statistics import eta
from gapsbench.analysis.statistics.cells import measured
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.notes import engines, notes, statuses, title
from gapsbench.analysis.tables.table import Column, Table, csv_text

_ENGINE = ["operation", "backend", "threads"]
_NO_GPU = "no GPU results"


def _samples(cells: pd.DataFrame) -> eta.Samples:
    return dict(zip(cells.batch, cells.samples, strict=True))


def _alone(cells: pd.DataFrame) -> float | None:
    return next((1e3 * seconds for seconds in cells.median_seconds[cells.batch == 1]), None)


def _status(found: eta.Threshold) -> str | None:
    if found.eta is None:
        return f"the CPU still leads at {found.largest:,}"
    return f"the last of {found.crossings} crossings" if found.crossings > 1 else None


def estimates(cells: pd.DataFrame) -> pd.DataFrame:
    """A row per operation and CPU engine. Without an estimate, `low` is empty."""
    cells = cells.assign(on=engines(cells), status=statuses(cells))
    rows = []
    for operation, both in cells.groupby("operation", sort=False):
        gpu = measured(both[both.backend == "cuda"])
        for _, line in both[both.backend != "cuda"].groupby(_ENGINE, sort=False):
            cpu = measured(line)
            row = line.iloc[0][[*_ENGINE, "on", "variant", "status"]].to_dict()
            row |= {"operation": operation, "cpu_ms": _alone(cpu), "gpu_ms": _alone(gpu)}
            row["sources"] = sum([*gpu.sources[:1], *cpu.sources[:1]], ())
            if line.disturbed.any() or both.disturbed[both.backend == "cuda"].any():
                row["status"] = "other work cut the search short"
            elif found := eta.estimate(_samples(cpu), _samples(gpu)):
                row |= asdict(found) | {"status": _status(found)}
            elif len(cpu):
                row["status"] = _NO_GPU
            rows.append(row)
    numbers = [field.name for field in fields(eta.Threshold)]
    columns = [*_ENGINE, "on", "variant", "status", "cpu_ms", "gpu_ms", "sources", *numbers]
    return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(numbers, "Int64"))


def scheduler_csv(cells: pd.DataFrame) -> str:
    found = estimates(cells).dropna(subset="low").rename(columns={"backend": "cpu_backend"})
    return csv_text(found[["operation", "cpu_backend", "threads", "eta", "low", "high"]])


def table(study: StudyResults) -> Table:
    machine, runs, cells = study.machine, study.runs, study.cells
    data, published = estimates(cells), runs[0].published
    theirs = {row.operation: row.batch for row in published.rows} if published else {}
    interval = [
        None if pd.isna(low) else f"{low:,} or more" if pd.isna(high) else f"{low:,} to {high:,}"
        for low, high in zip(data.low, data.high, strict=True)
    ]
    data = data.assign(published_eta=data.operation.map(theirs), interval=pd.Series(interval))
    columns = [
        Column("operation", "Operation"),
        Column("on", "Against"),
        Column("variant", "Variant"),
        Column("cpu_ms", "CPU, one item (ms)", "{:,.3f}"),
        Column("gpu_ms", "GPU, one item (ms)", "{:,.3f}"),
        Column("eta", "η", "{:,.0f}"),
        Column("interval", f"{eta.CONFIDENCE:.0%} interval", "{}"),
        Column("published_eta", "Published η", "{:,.0f}"),
        Column("status", "Status"),
        *(Column(key, "") for key in ("backend", "threads", "low", "high", "crossings", "largest")),
    ]
    legend = (
        "η is the smallest batch from which on the GPU's median latency is below the CPU's. Its "
        "interval resamples each cell's repetitions, and does not cover drift between cells."
    )
    if "cuda" not in set(measured(cells).backend):
        legend = "There are no GPU results to compare with, so there is no η."
    return Table(title(runs), columns, data, [legend, *notes(machine, runs, cells)])
