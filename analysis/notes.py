"""What a reader must know beside a table: machines, method, and all that was skipped or slowed."""

from collections.abc import Iterator

import pandas as pd

from gapsbench.analysis.cells import measured
from gapsbench.records import Machine, Published, StudyRun

_TIMINGS = {
    "kernel": "kernel time",
    "end_to_end": "end-to-end time",
    "table": "time to build a table",
}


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
    keys = ["operation", "variant", "workload", "backend", "timing"]
    for key, rows in cells.groupby(keys, sort=False):
        operation, *facts, timing = (str(fact) for fact in key if fact != "default")
        yield f"{operation} ({', '.join(facts)}, {_TIMINGS[timing]})", rows


def _published(published: Published, operations: set[str]) -> Iterator[str]:
    card = (
        f"{published.gpu} ({published.multiprocessors} multiprocessors, {published.clock_mhz} MHz)"
    )
    machines = [card] if published.gpu else []
    if not published.gpu or any(row.backend == "cpu" for row in published.rows):
        machines.append(f"one core of {published.cpu}")
    yield f"Published: {published.source}, on {' and on '.join(machines)}."
    yield from published.notes
    shown = (row for row in published.rows if set(row.operation.split(" + ")) <= operations)
    yield from (f"{row.label}: {row.note}" for row in shown if row.note)


def _tables(cells: pd.DataFrame) -> Iterator[str]:
    """One note per variant and back end. What is smaller than a kilobyte is a key, not a table."""
    tabled = cells[(cells.table_bytes > 1000) & (cells.timing != "table")]
    for (variant, backend), rows in tabled.groupby(["variant", "backend"], sort=False):
        facts = [
            f"{row['operation']}{' with a fixed key' * ('fixed_key' in row['workload'])} "
            f"{row['table_bytes'] / 1e6:.3g} MB in {row['table_seconds']:.2g} s"
            for row in rows.drop_duplicates(["operation", "table_bytes"]).to_dict("records")
        ]
        yield f"Tables built beforehand ({variant}, {backend}): {', '.join(facts)}."


def notes(machine: Machine, runs: list[StudyRun], cells: pd.DataFrame) -> Iterator[str]:
    yield from (_method(machine, run) for run in runs)
    if published := runs[0].published:
        yield from _published(published, set(cells.operation))
    done = measured(cells)
    for operation, links in done[done.links > 1].groupby("operation").links.first().items():
        yield f"{operation}: an item is a chain of {links:,} links, and each link is one operation."
    yield from _tables(done)
    for label, rows in _by_row(done[done.workload.str.contains("warm_cache|hit_rate")]):
        rate, batch = rows.cache_hit_rate.iloc[-1], rows.batch.iloc[-1]
        found = f"found {rate:.1%} of a batch of {batch:,} in its cache"
        yield f"{label} {'has no cache' if pd.isna(rate) else found}."
    for label, rows in _by_row(done[done.throttling != ""]):
        causes = sorted({cause for text in rows.throttling for cause in text.split("; ")})
        yield f"{label} was throttled at {len(rows)} of its sizes: {', '.join(causes)}."
    for label, rows in _by_row(cells[cells.skipped.notna()]):
        yield f"{label} was skipped from a batch of {rows.batch.iloc[0]:,}: {rows.skipped.iloc[0]}."
