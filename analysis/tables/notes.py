"""Writes a table's title, and its notes on the machine, the method and what was skipped."""

from collections.abc import Iterator

import pandas as pd

from gapsbench.analysis.statistics.cells import LARGEST_KEY_BYTES, measured
from gapsbench.analysis.tables.columns import engine_names
from gapsbench.results.published import Published
from gapsbench.results.schema import (
    CONVERSIONS,
    DEFAULT_TOLERANCE,
    NONCES,
    Machine,
    Setup,
    StudyRun,
)

ENERGY_METHOD = (
    "J/op: the energy of the whole board, its idle power included, from NVML's counter while the "
    "batch was repeated for over a second."
)

_TIMINGS = {
    "kernel": "kernel time",
    "end_to_end": "end-to-end time",
    "table": "time to build a table",
    "service": "under load",
}


def device(machine: Machine, backend: str, threads: int = 1) -> str:
    """Names the hardware that a back end ran on."""
    if backend == "cuda" and machine.gpu:
        return machine.gpu.name
    return f"CPU, {'one core' if threads == 1 else f'{threads} threads'} of {machine.cpu}"


def devices(machine: Machine, cells: pd.DataFrame) -> list[str]:
    """Names the hardware that each cell ran on."""
    return [device(machine, *engine) for engine in zip(cells.backend, cells.threads, strict=True)]


def title(runs: list[StudyRun]) -> str:
    has_gpu = any(run.backend == "cuda" for run in runs)
    return runs[0].title if has_gpu else f"{runs[0].title} (CPU back end)"


def _method_note(machine: Machine, run: StudyRun) -> str:
    rows = [row for row in run.rows if not row.not_measured]
    first, *more = dict.fromkeys(row.conditions.threads for row in rows)
    where = device(machine, run.backend, first) + "".join(f", and {n} threads" for n in more)
    if run.backend == "cuda" and (gpu := machine.gpu):
        where += (
            f" ({gpu.multiprocessors} multiprocessors, {gpu.clock_mhz} MHz; host {machine.cpu})"
        )
    quick = ", in a quick run" if run.quick else ""
    repetitions = run.rows[0].conditions.repetitions
    if run.view == "service":
        return (
            f"Measured on {where if run.backend == 'cuda' else machine.cpu}: a server and a load "
            f"generator on the same host, over {repetitions} windows of time{quick}."
        )
    batches = run.batches
    if run.view in ("threshold", "claims"):  # In these views, each row has sizes of its own.
        batches = [batch for row in rows for batch in row.batches or []] or batches
    low, high = min(batches), max(batches)
    sizes = f"a batch of {low:,}" if low == high else f"batches of {low:,} to {high:,}"
    timings = " and ".join(dict.fromkeys(_TIMINGS[row.conditions.timing] for row in rows))
    subject = f"{run.library} was measured" if run.library else "Measured"
    method = f"{subject} on {where}: {timings}, median of {repetitions}, {sizes}{quick}."
    return " ".join([method, *run.notes])


def _setup_note(setup: Setup) -> str:
    """Describes the setup of a table's own times, which may differ from that of the latest run."""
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


def _labelled_sweeps(cells: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """Groups the cells that differ only in their batch size, and yields each group with a label."""
    keys = ["operation", "variant", "workload", "engine", "timing"]
    for key, rows in cells.assign(engine=engine_names(cells)).groupby(keys, sort=False):
        operation, *facts, timing = (str(fact) for fact in key if fact != "default")
        yield f"{operation} ({', '.join(facts)}, {_TIMINGS[timing]})", rows


def _library_notes(cells: pd.DataFrame) -> Iterator[str]:
    if (cells.library.notna() & (cells.variant == "composed")).any():
        yield (
            "A native row times a function of the library. A composed row times our code over the "
            "library's primitives, with our hashes and, in RELIC and MCL, the tables and the cache "
            "of GAPS."
        )
    absent = cells[cells.not_measured.notna()].fillna({"library": "The CPU back end"})
    work = cells.operation + (" (" + cells.workload + ")").where(cells.workload != "default", "")
    for (library, reason), rows in absent.groupby(["library", "not_measured"], sort=False):
        done = set(work[(cells.library == library) & cells.not_measured.isna()])
        lacking = list(work[rows.index].unique())
        if not done:
            scope = ""
        elif done >= set(lacking):
            scope = " on several threads"
        else:
            scope = f" for {', '.join(lacking)}"
        yield f"{library} was not measured{scope}: {reason}."


def _published_notes(published: Published, operations: set[str]) -> Iterator[str]:
    clock = f", {published.clock_mhz} MHz" if published.clock_mhz else ""
    card = f"{published.gpu} ({published.multiprocessors} multiprocessors{clock})"
    machines = [card] if published.gpu else []
    if not published.gpu or any(row.backend == "cpu" for row in published.rows):
        machines.append(f"one core of {published.cpu}")
    if any(row.platform for row in published.rows):  # Each row then names its own machine.
        yield f"Published: {published.source}."
    else:
        yield f"Published: {published.source}, on {' and on '.join(machines)}."
    yield from published.notes
    shown = (row for row in published.rows if set(row.operation.split(" + ")) <= operations)
    yield from (f"{row.label}: {row.note}" for row in shown if row.note)


def _precomputation_notes(cells: pd.DataFrame) -> Iterator[str]:
    """Yields a note on the precomputed tables for each variant and back end."""
    with_table = cells[(cells.table_bytes > LARGEST_KEY_BYTES) & (cells.timing != "table")]
    for (variant, backend), rows in with_table.groupby(["variant", "backend"], sort=False):
        facts = [
            f"{row['operation']}{' with a fixed key' if 'fixed_key' in row['workload'] else ''} "
            f"{row['table_bytes'] / 1e6:.3g} MB in {row['table_seconds']:.2g} s"
            for row in rows.drop_duplicates(["operation", "table_bytes"]).to_dict("records")
        ]
        yield f"Tables built beforehand ({variant}, {backend}): {', '.join(facts)}."


def mixed_device_notes(cells: pd.DataFrame) -> Iterator[str]:
    """Warns if the cells come from several cards or hosts of one model, which share a folder."""
    for on_gpu, kind in ((True, "cards"), (False, "hosts")):
        origins = cells.origin[(cells.backend == "cuda") == on_gpu]
        if (count := len({origin.device for origin in origins} - {None})) > 1:
            yield (
                f"The times come from {count} different {kind} of this model, so a ratio may "
                "compare two of them."
            )


def _cache_and_throttling_notes(cells: pd.DataFrame) -> Iterator[str]:
    for label, rows in _labelled_sweeps(cells[cells.workload.str.contains("warm_cache|hit_rate")]):
        rate, batch = rows.cache_hit_rate.iloc[-1], rows.batch.iloc[-1]
        found = f"found {rate:.1%} of a batch of {batch:,} in its cache"
        yield f"{label} {'has no cache' if pd.isna(rate) else found}."
    for label, rows in _labelled_sweeps(cells[cells.throttling != ""]):
        causes = sorted({cause for text in rows.throttling for cause in text.split("; ")})
        yield f"{label} was throttled at {len(rows)} of its sizes: {', '.join(causes)}."


def untimed_work_note(variant: str, work: str) -> str:
    reasons = {
        CONVERSIONS: "it converts its inputs and outputs outside its time",
        NONCES: "it is given its nonces",
    }
    listed = ", and ".join(reasons[kind] for kind in work.split(" and "))
    return f"{variant} leaves out work that the time of our kernels includes: {listed}."


def _user_code_notes(cells: pd.DataFrame) -> Iterator[str]:
    files = (file for origin in cells.origin for file in origin.user_files.items())
    for label, digest in dict.fromkeys(files):
        yield f"The SHA-256 of {label} begins with {digest[:16]}."
    lighter = cells[cells.untimed_work.notna()]
    pairs = zip(lighter.variant, lighter.untimed_work, strict=True)
    yield from (untimed_work_note(*pair) for pair in dict.fromkeys(pairs))


def _energy_notes(cells: pd.DataFrame) -> Iterator[str]:
    if cells.joules_per_op.notna().any():
        yield ENERGY_METHOD
    lacking = cells[cells.no_energy.notna()]
    for label, rows in _labelled_sweeps(lacking):
        yield f"{label} has no energy at {len(rows)} of its sizes: {rows.no_energy.iloc[-1]}."


def _skipped_notes(cells: pd.DataFrame) -> Iterator[str]:
    skipped = cells[cells.skipped.notna() & cells.not_measured.isna()]
    for row in skipped[skipped.load.notna()].to_dict("records"):
        yield f"{row['operation']} ({row['variant']}, {row['load']}) was skipped: {row['skipped']}."
    batches = skipped[skipped.load.isna()]
    for label, rows in _labelled_sweeps(batches[batches.disturbed]):
        sizes = ", ".join(f"{size:,}" for size in rows.batch)
        yield f"{label} has no time for the batches of {sizes}: {rows.skipped.iloc[0]}."
    for label, rows in _labelled_sweeps(batches[~batches.disturbed]):
        yield f"{label} was skipped from a batch of {rows.batch.iloc[0]:,}: {rows.skipped.iloc[0]}."


def common_notes(
    machine: Machine,
    runs: list[StudyRun],
    cells: pd.DataFrame,
    *,
    on_chains: bool = True,
    on_precomputation: bool = True,
) -> Iterator[str]:
    """Yields the notes that follow a view's own. The options leave out the notes on one topic."""
    for run in runs:
        if not all(row.not_measured for row in run.rows):
            yield _method_note(machine, run)
    setups = dict.fromkeys(row.conditions.setup for run in runs for row in run.rows)
    yield from (_setup_note(setup) for setup in setups if setup)
    yield from dict.fromkeys(remark for run in runs for remark in run.remarks)
    yield from _library_notes(cells)
    if published := runs[0].published:
        yield from _published_notes(published, set(cells.operation))
    timed = measured(cells)
    yield from mixed_device_notes(timed)
    if on_chains:
        for links, names in timed[timed.links > 1].groupby("links").operation.unique().items():
            chain = f"an item is a chain of {links:,} links, and each link is one operation"
            yield f"{', '.join(names)}: {chain}."
    if on_precomputation:
        yield from _precomputation_notes(timed[timed.library.isna()])
    yield from _cache_and_throttling_notes(timed)
    yield from _user_code_notes(timed)
    yield from _energy_notes(timed)
    yield from _skipped_notes(cells)
