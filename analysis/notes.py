"""What a reader must know beside a table: machines, method, and all that was skipped or slowed."""

from collections.abc import Iterator

import pandas as pd

from gapsbench.analysis.cells import measured
from gapsbench.records import Machine, StudyRun

_TIMINGS = {"kernel": "kernel time", "end_to_end": "end-to-end time"}


def device(machine: Machine, backend: str) -> str:
    if backend == "cuda" and machine.gpu:
        return machine.gpu.name
    return f"CPU, one core of {machine.cpu}"


def _method(machine: Machine, run: StudyRun) -> str:
    where = device(machine, run.backend)
    if run.backend == "cuda" and (gpu := machine.gpu):
        where += (
            f" ({gpu.multiprocessors} multiprocessors, {gpu.clock_mhz} MHz; host {machine.cpu})"
        )
    timings = " and ".join(dict.fromkeys(_TIMINGS[row.conditions.timing] for row in run.rows))
    low, high = run.batches[0], run.batches[-1]
    sizes = f"a batch of {low:,}" if low == high else f"batches of {low:,} to {high:,}"
    quick = ", in a quick run" if run.quick else ""
    repetitions = run.rows[0].conditions.repetitions
    return f"Measured on {where}: {timings}, median of {repetitions}, {sizes}{quick}."


def _by_row(cells: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    for key, rows in cells.groupby(["operation", "variant", "backend", "timing"], sort=False):
        operation, variant, backend, timing = map(str, key)
        yield f"{operation} ({variant}, {backend}, {_TIMINGS[timing]})", rows


def notes(machine: Machine, runs: list[StudyRun], cells: pd.DataFrame) -> Iterator[str]:
    yield from (_method(machine, run) for run in runs)
    if published := runs[0].published:
        yield (
            f"Published: {published.source}, on {published.gpu} "
            f"({published.multiprocessors} multiprocessors, {published.clock_mhz} MHz)."
        )
        shown = set(cells.operation)
        yield from (
            f"{r.label}: {r.note}" for r in published.rows if r.note and r.operation in shown
        )
    done = measured(cells)
    for operation, links in done[done.links > 1].groupby("operation").links.first().items():
        yield f"{operation}: an item is a chain of {links:,} links, and each link is one operation."
    for label, rows in _by_row(done[done.table_bytes > 0]):
        size, seconds = rows.table_bytes.iloc[0] / 1e6, rows.table_seconds.iloc[0]
        yield f"{label}: its table of {size:.3g} MB was built beforehand, in {seconds:.2g} s."
    for label, rows in _by_row(done[done.throttling != ""]):
        causes = sorted({cause for text in rows.throttling for cause in text.split("; ")})
        yield f"{label} was throttled at {len(rows)} of its sizes: {', '.join(causes)}."
    for label, rows in _by_row(cells[cells.skipped.notna()]):
        yield f"{label} was skipped from a batch of {rows.batch.iloc[0]:,}: {rows.skipped.iloc[0]}."
