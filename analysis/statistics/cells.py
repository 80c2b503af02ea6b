"""Loads stored samples into a DataFrame that has a row for each cell, with its statistics."""

import statistics
import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from gapsbench.results import store
from gapsbench.results.schema import ECHO, Cell, Measured, Series, StudyRun
from gapsbench.results.store import MachineFolder

# The columns that identify a cell.
CELL_KEYS = ["operation", "workload", "variant", "backend", "threads", "timing", "batch"]
# The columns that identify a sweep, which is the cells that differ only in their batch size.
SWEEP_KEYS = ["backend", "threads", "timing", "operation", "workload", "variant"]
# The parts of an end-to-end time on a GPU.
TIME_PARTS = ("allocation", "transfer", "kernel")
# The columns of summary.csv that follow CELL_KEYS (docs/reference/result-files.md).
SUMMARY_COLUMNS = [
    *("repetitions", "median_seconds", "ops_per_second", "rsd", "mean_ops_per_second", "links"),
    *("seed", "clock_mhz", "throttling", "device_bytes", "table_bytes", "table_seconds"),
    *(f"{part}_seconds" for part in TIME_PARTS),
    *("cache_hit_rate", "library", "code", "run", "load", "p99_seconds", "cores", "driver"),
    *("joules_per_op", "untimed_work", "user_files"),
]
_INTERNAL_COLUMNS = [
    *("samples", "kernel_shares", "counters", "digest", "origin", "sources"),
    *("against", "skipped", "not_measured", "not_profiled", "payload_bytes", "served"),
    *("load_settings", "disturbed", "no_energy", "interleaved", "file", "curve", "pairing_power"),
]
LARGEST_KEY_BYTES = 1000  # A cell with no more `table_bytes` than this has a key, but no table.


class Source(NamedTuple):
    """Names a measured cell, so that a row of a table can lead to its samples."""

    sweep: str  # An id that all cells of a sweep share.
    batch: int
    code: str


def _time_parts(result: Measured) -> dict[str, object]:
    """Splits the median time into TIME_PARTS.

    The parts are those of the median repetition, or the mean of the middle two, because the
    medians of the parts would not add up to the median time.
    """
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
    return _time_parts(result) | {
        "samples": result.seconds,
        "repetitions": cell.conditions.repetitions,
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
        "joules_per_op": result.joules and result.joules / operations,
        "no_energy": result.no_energy,
        "untimed_work": " and ".join(result.untimed_work) or None,
        "user_files": "; ".join(map("=".join, cell.origin.user_files.items())) or None,
    }


def load(folder: MachineFolder, runs: list[StudyRun]) -> pd.DataFrame:
    """Returns the runs' cells in order. A skipped one has a reason in `skipped`, and no times."""

    @cache
    def read(path: Path) -> Series | None:
        """Returns None if the series was removed, for example because a check found it wrong."""
        return store.read(path, Series) if path.exists() else None

    rows = []
    for run in runs:
        for row in run.rows:
            path = folder.series_path(row.operation, run.backend, row.code)
            series = (whole := read(path)) and whole.of_runs(run.run_ids)
            settings = row.conditions.load
            shared = dict(row) | dict(row.conditions)
            shared |= {"backend": run.backend, "library": run.library}
            shared["file"] = path.relative_to(folder.path).as_posix()
            shared |= {"load_settings": settings, "load": settings and str(settings)}
            batches = row.batches or run.batches or [1]  # `auto` chose none for an unmeasured row.
            for batch in batches[:1] if row.not_measured else batches:
                cell = series.cell(row.conditions, batch) if series else None
                facts = shared | {"batch": batch}
                if row.not_measured:
                    facts["skipped"] = f"not measured: {row.not_measured}"
                elif cell is None:
                    facts["skipped"] = "it has no samples; `reproduce` measures it"
                elif isinstance(cell.result, Measured):
                    facts |= _statistics(cell, cell.result)
                    conditions = zlib.crc32(repr((cell.conditions, run.run_ids)).encode())
                    sweep = f"{row.operation}-{row.code}-{conditions:x}"
                    facts["sources"] = (Source(sweep, batch, row.code),)
                    facts["counters"] = series and series.profile(row.conditions, batch)
                else:
                    facts |= {"skipped": cell.result.reason, "disturbed": cell.result.disturbed}
                rows.append(facts)
    frame = pd.DataFrame(rows, columns=[*CELL_KEYS, *SUMMARY_COLUMNS, *_INTERNAL_COLUMNS])
    integers = dict.fromkeys(["clock_mhz", "device_bytes", "table_bytes", "cores"], "Int64")
    times_and_rates = [name for name in SUMMARY_COLUMNS if "second" in name]
    floats = dict.fromkeys([*times_and_rates, "rsd", "cache_hit_rate", "joules_per_op"], float)
    return frame.astype(integers | floats).assign(disturbed=frame.disturbed.eq(True))


def latest(folder: MachineFolder) -> pd.DataFrame:
    """Returns each cell of the stored studies once, in the code that was measured last."""
    keys = [*CELL_KEYS, "repetitions", "seed", "load"]
    by_age = load(folder, folder.studies()).sort_values("run", kind="stable", na_position="first")
    return by_age.drop_duplicates(keys, keep="last").sort_values(keys)


def measured(cells: pd.DataFrame) -> pd.DataFrame:
    return cells[cells.skipped.isna()]


def without_echo(cells: pd.DataFrame) -> pd.DataFrame:
    """Leaves out the cells of the echo server, whose rate is that of no operation."""
    return cells[~cells.load.astype("string").str.startswith(f"policy={ECHO} ", na=False)]


def peaks_of(cells: pd.DataFrame) -> pd.DataFrame:
    """Returns the cell with the highest median throughput of each sweep."""
    rates = cells.ops_per_second.fillna(0).groupby([cells[key] for key in SWEEP_KEYS], sort=False)
    return cells.loc[rates.idxmax()]
