"""What a reader must know beside a table: machines, method, and all that was skipped or slowed."""

from collections.abc import Iterator

import pandas as pd

from gapsbench.analysis.statistics.cells import measured
from gapsbench.results.schema import DEFAULT_TOLERANCE, Machine, Published, Setup, StudyRun

_TIMINGS = {
    "kernel": "kernel time",
    "end_to_end": "end-to-end time",
    "table": "time to build a table",
    "service": "under load",
}


def device(machine: Machine, backend: str, threads: int = 1) -> str:
    if backend == "cuda" and machine.gpu:
        return machine.gpu.name
    return f"CPU, {'one core' if threads == 1 else f'{threads} threads'} of {machine.cpu}"


def engines(cells: pd.DataFrame) -> list[str]:
    """A short name for what ran each cell."""
    names = cells.library.fillna(cells.backend.map({"cuda": "GPU", "cpu": "CPU"}))
    return [
        f"{name}{f', {n} threads' * (n > 1)}" for name, n in zip(names, cells.threads, strict=True)
    ]


def statuses(cells: pd.DataFrame) -> pd.Series:
    skipped = cells.skipped.map(lambda _: "skipped", na_action="ignore").astype(object)
    return skipped.where(cells.not_measured.isna(), "not measured")


def title(runs: list[StudyRun]) -> str:
    return runs[0].title + " (CPU back end)" * all(run.backend != "cuda" for run in runs)


def _method(machine: Machine, run: StudyRun) -> str:
    rows = [row for row in run.rows if not row.not_measured]
    first, *more = dict.fromkeys(row.conditions.threads for row in rows)
    where = device(machine, run.backend, first) + "".join(f", and {n} threads" for n in more)
    if run.backend == "cuda" and (gpu := machine.gpu):
        where += (
            f" ({gpu.multiprocessors} multiprocessors, {gpu.clock_mhz} MHz; host {machine.cpu})"
        )
    timings = " and ".join(dict.fromkeys(_TIMINGS[row.conditions.timing] for row in rows))
    own = run.view in ("threshold", "claims")
    searched = [size for row in rows if own for size in row.batches or []]
    low, high = min(searched or run.batches), max(searched or run.batches)
    sizes = f"a batch of {low:,}" if low == high else f"batches of {low:,} to {high:,}"
    if run.view == "service":
        where = where if run.backend == "cuda" else machine.cpu
        windows = run.rows[0].conditions.repetitions
        host = "a server and a load generator on the one host"
        return (
            f"Measured on {where}: {host}, over {windows} windows{', in a quick run' * run.quick}."
        )
    quick = ", in a quick run" if run.quick else ""
    repetitions = run.rows[0].conditions.repetitions
    who = f"{run.library} was measured" if run.library else "Measured"
    method = f"{who} on {where}: {timings}, median of {repetitions}, {sizes}{quick}."
    return " ".join([method, *run.notes])


def _setup(setup: Setup) -> str:
    """The machine's own description is that of its latest run, so each table has this one."""
    facts = [f"{setup.cores} of the host's cores allowed"]
    if setup.gpu:
        facts.append(f"driver {setup.gpu.driver}")
    if setup.power_watts:
        facts.append(f"a power cap of {setup.power_watts} W")
    if setup.display:
        facts.append("a display on the card")
    if setup.tolerance != DEFAULT_TOLERANCE:
        facts.append(f"samples kept if other work took up to {setup.tolerance:.0%} of their time")
    return f"Conditions on the {'GPU' if setup.gpu else 'CPU'}: {'; '.join(facts)}."


def _by_row(cells: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    keys = ["operation", "variant", "workload", "engine", "timing"]
    for key, rows in cells.assign(engine=engines(cells)).groupby(keys, sort=False):
        operation, *facts, timing = (str(fact) for fact in key if fact != "default")
        yield f"{operation} ({', '.join(facts)}, {_TIMINGS[timing]})", rows


def _libraries(cells: pd.DataFrame) -> Iterator[str]:
    if (cells.library.notna() & (cells.variant == "composed")).any():
        yield (
            "Native: a function of the library. Composed: our code over its primitives, with our "
            "hashes and, in RELIC and MCL, the tables and the cache of GAPS."
        )
    absent = cells[cells.not_measured.notna()]
    work = cells.operation + (" (" + cells.workload + ")").where(cells.workload != "default", "")
    for (library, reason), rows in absent.fillna({"library": "The CPU back end"}).groupby(
        ["library", "not_measured"], sort=False
    ):
        done = set(work[(cells.library == library) & cells.not_measured.isna()])
        lacking = list(work[rows.index].unique())
        scope = " on several threads" if done >= set(lacking) else f" for {', '.join(lacking)}"
        scope *= bool(done)
        yield f"{library} was not measured{scope}: {reason}."


def _published(published: Published, operations: set[str]) -> Iterator[str]:
    clock = f", {published.clock_mhz} MHz" if published.clock_mhz else ""
    card = f"{published.gpu} ({published.multiprocessors} multiprocessors{clock})"
    machines = [card] if published.gpu else []
    if not published.gpu or any(row.backend == "cpu" for row in published.rows):
        machines.append(f"one core of {published.cpu}")
    where = " and on ".join(machines)
    quotes = any(row.platform for row in published.rows)
    yield f"Published: {published.source}{f', on {where}' * (not quotes)}."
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


def mixtures(cells: pd.DataFrame) -> Iterator[str]:
    """A folder is named after a model, and a run may go on with another machine of that model."""
    for on_gpu, kind in ((True, "cards"), (False, "hosts")):
        origins = cells.origin[(cells.backend == "cuda") == on_gpu]
        if len(devices := {origin.device for origin in origins} - {None}) > 1:
            yield (
                f"Its cells come from {len(devices)} different {kind} of this model, so a ratio "
                "may compare two of them."
            )


def notes(machine: Machine, runs: list[StudyRun], cells: pd.DataFrame) -> Iterator[str]:
    yield from (_method(machine, r) for r in runs if not all(row.not_measured for row in r.rows))
    setups = dict.fromkeys(row.conditions.setup for run in runs for row in run.rows)
    yield from (_setup(setup) for setup in setups if setup)
    yield from dict.fromkeys(remark for run in runs for remark in run.remarks)
    yield from _libraries(cells)
    if published := runs[0].published:
        yield from _published(published, set(cells.operation))
    done = measured(cells)
    yield from mixtures(done)
    for links, names in done[done.links > 1].groupby("links").operation.unique().items():
        chain = f"an item is a chain of {links:,} links, and each link is one operation"
        yield f"{', '.join(names)}: {chain}."
    yield from _tables(done[done.library.isna()])
    for label, rows in _by_row(done[done.workload.str.contains("warm_cache|hit_rate")]):
        rate, batch = rows.cache_hit_rate.iloc[-1], rows.batch.iloc[-1]
        found = f"found {rate:.1%} of a batch of {batch:,} in its cache"
        yield f"{label} {'has no cache' if pd.isna(rate) else found}."
    for label, rows in _by_row(done[done.throttling != ""]):
        causes = sorted({cause for text in rows.throttling for cause in text.split("; ")})
        yield f"{label} was throttled at {len(rows)} of its sizes: {', '.join(causes)}."
    skipped = cells[cells.skipped.notna() & cells.not_measured.isna()]
    for row in skipped[skipped.load.notna()].to_dict("records"):
        yield f"{row['operation']} ({row['variant']}, {row['load']}) was skipped: {row['skipped']}."
    batches = skipped[skipped.load.isna()]
    for label, rows in _by_row(batches[batches.disturbed]):
        sizes = ", ".join(f"{size:,}" for size in rows.batch)
        yield f"{label} has no time for the batches of {sizes}: {rows.skipped.iloc[0]}."
    for label, rows in _by_row(batches[~batches.disturbed]):
        yield f"{label} was skipped from a batch of {rows.batch.iloc[0]:,}: {rows.skipped.iloc[0]}."
