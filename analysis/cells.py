"""A study's stored samples as one DataFrame, a row per cell."""

import statistics

import pandas as pd

from gapsbench import records
from gapsbench.records import Cell, MachineFolder, Measured, Series, StudyRun

IDENTITY = ["operation", "workload", "variant", "backend", "threads", "timing", "batch"]
MEASURED = [
    *("repetitions", "median_seconds", "ops_per_second", "rsd", "mean_ops_per_second", "links"),
    *("seed", "clock_mhz", "throttling", "device_bytes", "table_bytes", "table_seconds"),
    *("code", "run"),
]


def _statistics(cell: Cell, result: Measured) -> dict[str, object]:
    operations = cell.batch * cell.conditions.links
    rates = [operations / seconds for seconds in result.seconds]
    median = statistics.median(result.seconds)
    return {
        "median_seconds": median,
        "ops_per_second": operations / median,
        "mean_ops_per_second": statistics.mean(rates),
        "rsd": statistics.stdev(rates) / statistics.mean(rates) if len(rates) > 1 else None,
        "clock_mhz": result.clock_mhz[1] if result.clock_mhz else None,
        "throttling": "; ".join(result.throttling),
        "device_bytes": result.device_bytes,
        "table_bytes": result.table_bytes,
        "table_seconds": result.table_seconds,
    }


def load(folder: MachineFolder, runs: list[StudyRun]) -> pd.DataFrame:
    """In the studies' order. A skipped cell has its reason in `skipped`, and no statistics."""
    rows = []
    for run in runs:
        for row in run.rows:
            path = folder.series_path(row.operation, run.backend, row.code)
            # A series that a later check found wrong, or that was removed, is simply not measured.
            series = records.read(path, Series) if path.exists() else None
            for batch in run.batches:
                cell = series.cell(row.conditions, batch) if series else None
                facts = row.model_dump(exclude={"conditions"}) | row.conditions.model_dump()
                facts |= {"backend": run.backend, "batch": batch}
                if cell is None:
                    facts["skipped"] = "its samples are gone; `reproduce` measures it again"
                elif isinstance(cell.result, Measured):
                    facts |= _statistics(cell, cell.result) | {"run": cell.origin.run}
                else:
                    facts["skipped"] = cell.result.reason
                rows.append(facts)
    frame = pd.DataFrame(rows, columns=[*IDENTITY, *MEASURED, "skipped"])
    whole = dict.fromkeys(["clock_mhz", "device_bytes", "table_bytes"], "Int64")
    real = dict.fromkeys(["median_seconds", "ops_per_second", "mean_ops_per_second", "rsd"], float)
    return frame.astype(whole | real)


def measured(cells: pd.DataFrame) -> pd.DataFrame:
    return cells[cells.skipped.isna()]
