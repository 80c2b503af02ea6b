"""A study's stored samples as one DataFrame, a row per cell."""

import statistics
import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from gapsbench.results import store
from gapsbench.results.schema import Cell, Measured, Series, StudyRun
from gapsbench.results.store import MachineFolder

IDENTITY = ["operation", "workload", "variant", "backend", "threads", "timing", "batch"]
LINE = ["backend", "threads", "timing", "operation", "workload", "variant"]  # All but the size.
PARTS = ("allocation", "transfer", "kernel")
MEASURED = [
    *("repetitions", "median_seconds", "ops_per_second", "rsd", "mean_ops_per_second", "links"),
    *("seed", "clock_mhz", "throttling", "device_bytes", "table_bytes", "table_seconds"),
    *(f"{part}_seconds" for part in PARTS),
    *("cache_hit_rate", "library", "code", "run", "load", "p99_seconds", "cores", "driver"),
]
_OTHER = [
    *("samples", "kernel_shares", "counters", "digest", "origin", "sources"),
    *("against", "skipped", "not_measured", "not_profiled", "payload_bytes", "given", "served"),
    "disturbed",
]


class Source(NamedTuple):
    """Names a measured cell, so that a row of a table can lead to its samples."""

    line: str  # The same for all sizes.
    batch: int
    code: str


def _parts(result: Measured) -> dict[str, object]:
    """Those of the median repetition, or the mean of the middle two, so that they add up to it."""
    if not result.kernel_seconds:
        return {}
    ordered = sorted(
        zip(result.seconds, result.allocation_seconds, result.kernel_seconds, strict=True)
    )
    middle = ordered[(len(ordered) - 1) // 2 : len(ordered) // 2 + 1]
    total, allocation, kernel = map(statistics.mean, zip(*middle, strict=True))
    return {
        "kernel_shares": [kernel / total for total, _, kernel in ordered],
        "allocation_seconds": allocation,
        "transfer_seconds": total - allocation - kernel,
        "kernel_seconds": kernel,
    }


def _statistics(cell: Cell, result: Measured) -> dict[str, object]:
    operations = 1 if cell.conditions.timing == "table" else cell.batch * cell.conditions.links
    rates = [operations / seconds for seconds in result.seconds]
    median = statistics.median(result.seconds)
    rate = operations / median
    hit_rate = None if result.cache_hits is None else result.cache_hits / cell.batch
    if served := result.served:
        hit_rate = served.cache_hit_rate
        rates, median, rate = served.rates, served.median_seconds, statistics.mean(served.rates)
    mean = statistics.mean(rates)
    return _parts(result) | {
        "samples": result.seconds,
        "digest": result.digest,
        "origin": cell.origin,
        "run": cell.origin.run,
        "cores": cell.conditions.setup and cell.conditions.setup.cores,
        "driver": cell.origin.driver,
        "median_seconds": median,
        "p99_seconds": served and served.p99_seconds,
        "served": served,
        "ops_per_second": rate,
        "mean_ops_per_second": mean,
        "rsd": statistics.stdev(rates) / mean if len(rates) > 1 and mean else None,
        "clock_mhz": result.clock_mhz[1] if result.clock_mhz else None,
        "throttling": "; ".join(result.throttling),
        "device_bytes": result.device_bytes,
        "table_bytes": result.table_bytes,
        "table_seconds": result.table_seconds,
        "cache_hit_rate": hit_rate,
    }


def load(folder: MachineFolder, runs: list[StudyRun]) -> pd.DataFrame:
    """In the studies' order. A skipped cell has its reason in `skipped`, and no statistics."""

    @cache
    def read(path: Path) -> Series | None:
        """A series that a later check found wrong, or that was removed, is simply not measured."""
        return store.read(path, Series) if path.exists() else None

    rows = []
    for run in runs:
        for row in run.rows:
            series = read(folder.series_path(row.operation, run.backend, row.code))
            line = f"{row.operation}-{row.code}-{zlib.crc32(repr(row.conditions).encode()):x}"
            for batch in (row.batches or run.batches)[: 1 if row.not_measured else None]:
                cell = series.cell(row.conditions, batch) if series else None
                facts = row.model_dump(exclude={"conditions"}) | row.conditions.model_dump()
                facts |= {"backend": run.backend, "library": run.library, "batch": batch}
                facts |= {"given": (given := row.conditions.load), "load": given and str(given)}
                if row.not_measured:
                    facts["skipped"] = f"not measured: {row.not_measured}"
                elif cell is None:
                    facts["skipped"] = "it has no samples; `reproduce` measures it"
                elif isinstance(cell.result, Measured):
                    facts |= _statistics(cell, cell.result)
                    facts["sources"] = (Source(line, batch, row.code),)
                    facts["counters"] = series and series.profile(row.conditions, batch)
                else:
                    facts |= {"skipped": cell.result.reason, "disturbed": cell.result.disturbed}
                rows.append(facts)
    frame = pd.DataFrame(rows, columns=[*IDENTITY, *MEASURED, *_OTHER])
    whole = dict.fromkeys(["clock_mhz", "device_bytes", "table_bytes", "cores"], "Int64")
    timed = [name for name in MEASURED if "second" in name]
    real = dict.fromkeys([*timed, "rsd", "cache_hit_rate"], float)
    return frame.astype(whole | real).assign(disturbed=frame.disturbed.eq(True))


def latest(folder: MachineFolder) -> pd.DataFrame:
    """Each cell of the stored studies once; of two versions of its code, the later measured."""
    same = [*IDENTITY, "repetitions", "seed", "load"]
    by_age = load(folder, folder.studies()).sort_values("run", kind="stable", na_position="first")
    return by_age.drop_duplicates(same, keep="last").sort_values(same)


def measured(cells: pd.DataFrame) -> pd.DataFrame:
    return cells[cells.skipped.isna()]


def peaks_of(cells: pd.DataFrame) -> pd.DataFrame:
    """Of each line, the size with the highest median throughput."""
    rates = cells.ops_per_second.fillna(0).groupby([cells[key] for key in LINE], sort=False)
    return cells.loc[rates.idxmax()]
