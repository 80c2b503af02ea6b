"""Writes what the tables of all views say around their numbers: the title, notes and method.

A note is something that a reader must know in order to read the table. The method says how and
under which conditions the times were taken, and what was skipped.
"""

from collections.abc import Collection, Iterable, Iterator

import pandas as pd

from gapsbench.analysis.statistics.cells import LARGEST_KEY_BYTES, SWEEP_KEYS, measured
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


def _range_text(numbers: Collection[int]) -> str:
    low, high = min(numbers), max(numbers)
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def _timings_text(timings: Iterable[str]) -> str:
    return " and ".join(_TIMINGS[timing] for timing in dict.fromkeys(timings))


def _machine_note(machine: Machine, runs: list[StudyRun], cells: pd.DataFrame) -> str:
    """Names the hardware of a table, and the kind of its times."""
    on_cpu, hardware = cells[cells.backend != "cuda"], []
    if machine.gpu and len(on_cpu) < len(cells):
        hardware.append(machine.gpu.name)
    if len(on_cpu):
        on_one_core = all(on_cpu.threads == 1) and runs[0].view != "service"
        hardware.append(f"one core of {machine.cpu}" if on_one_core else machine.cpu)
    quick = ", in a quick run" if any(run.quick for run in runs) else ""
    return f"Measured on {' and on '.join(hardware)}: {_timings_text(cells.timing)}{quick}."


def _sampling_note(machine: Machine, run: StudyRun, cells: pd.DataFrame) -> str:
    """Says how one back end's cells were sampled."""
    first, *more = cells.threads.unique()
    where = device(machine, run.backend, first) + "".join(f", and {n} threads" for n in more)
    if run.backend == "cuda" and (gpu := machine.gpu):
        where += (
            f" ({gpu.multiprocessors} multiprocessors, {gpu.clock_mhz} MHz; host {machine.cpu})"
        )
    # A stored cell may have more repetitions than the study asked for.
    counts = [len(samples) for samples in measured(cells).samples]
    repetitions = _range_text(counts or [run.rows[0].conditions.repetitions])
    if run.view == "service":
        return (
            f"A server and a load generator ran on the same host, on "
            f"{where if run.backend == 'cuda' else machine.cpu}, for {repetitions} windows of time."
        )
    sizes = f"{'batches' if cells.batch.nunique() > 1 else 'a batch'} of {_range_text(cells.batch)}"
    subject = f"The library ({run.library}) was timed" if run.library else "Our code was timed"
    method = (
        f"{subject} on {where}: {_timings_text(cells.timing)}, median of {repetitions}, {sizes}."
    )
    return " ".join([method, *run.notes])


def _turn_notes(runs: list[StudyRun], timed: pd.DataFrame) -> Iterator[str]:
    """Says how the CPU rows were sized and sampled, if their study has `cpu_batch: auto`."""
    on_cpu = timed[timed.backend.isin([run.backend for run in runs if not run.batches])]
    on_cpu = on_cpu[on_cpu.backend != "cuda"]
    if len(on_cpu) and not any(on_cpu.duplicated(SWEEP_KEYS)):
        yield "Each CPU row has a batch size of its own, so CPU rows are compared per item."
        if len(on_cpu) > 1 and on_cpu.run.nunique() == 1:
            yield "The CPU rows took turns, so that the host's drift affects them alike."


def _separate_run_notes(timed: pd.DataFrame) -> Iterator[str]:
    on_cpu = timed[(timed.backend != "cuda") & (timed.timing != "service")]
    if (count := on_cpu.run.nunique()) > 1:
        yield (
            f"The CPU rows come from {count} runs, so they did not take turns, and the host's "
            "drift enters their ratios. The command reproduce --fresh measures them together."
        )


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


def _composed_notes(cells: pd.DataFrame) -> Iterator[str]:
    if (cells.library.notna() & (cells.variant == "composed")).any():
        yield (
            "A library's row is native if it times a function of the library. It is composed if it "
            "times our code over the library's primitives, with our hashes and, in RELIC and MCL, "
            "the tables and the cache of GAPS."
        )


def _pairing_power_notes(timed: pd.DataFrame) -> Iterator[str]:
    for (power, library), rows in timed.groupby(["pairing_power", "library"], sort=False):
        yield (
            f"{library} was timed for the power {power} of {', '.join(rows.operation.unique())}. "
            "That is cheaper than the exact value, which our code gives."
        )


def _absent_library_notes(cells: pd.DataFrame) -> Iterator[str]:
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
    machines = [published.gpu] if published.gpu else []
    if not published.gpu or any(row.backend == "cpu" for row in published.rows):
        machines.append(f"one core of {published.cpu}")
    if any(row.platform for row in published.rows):  # Each row then names its own machine.
        yield f"Published: {published.source}."
    else:
        yield f"Published: {published.source}, on {' and on '.join(machines)}."
    yield from published.notes
    shown = (row for row in published.rows if set(row.operation.split(" + ")) <= operations)
    yield from (f"{row.label}: {row.note}" for row in shown if row.note)


def _published_method(published: Published) -> Iterator[str]:
    if published.multiprocessors and published.clock_mhz:
        yield (
            f"The paper's {published.gpu} has {published.multiprocessors} multiprocessors at "
            f"{published.clock_mhz} MHz."
        )
    yield from published.method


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


def _untimed_work_notes(cells: pd.DataFrame) -> Iterator[str]:
    lighter = cells[cells.untimed_work.notna()]
    pairs = zip(lighter.variant, lighter.untimed_work, strict=True)
    yield from (untimed_work_note(*pair) for pair in dict.fromkeys(pairs))


def _user_file_notes(cells: pd.DataFrame) -> Iterator[str]:
    files = (file for origin in cells.origin for file in origin.user_files.items())
    for label, digest in dict.fromkeys(files):
        yield f"The SHA-256 of {label} begins with {digest[:16]}."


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


def redefined_preset_notes(cells: pd.DataFrame) -> Iterator[str]:
    """Says if a variant's name meant other code on the GPU when its samples were taken."""
    on_gpu = cells[cells.backend == "cuda"]
    earlier = {
        variant.partition("+")[0]
        for variant, origin in zip(on_gpu.variant, on_gpu.origin, strict=True)
        if "arith" in origin.switches and "multiplier" not in origin.switches
    }
    if earlier & {"paper", "original"}:
        yield (
            "These samples are of an earlier definition of GAPS's variants, whose unrolled code "
            "had gECC's multiplier and operands in registers, and was faster."
        )
    if "jacobian_naf" in earlier:
        yield (
            "These samples are of an earlier stand-in for RapidEC, with one thread for a number "
            "where RapidEC has four. It was faster, so speed-ups over it are too small."
        )


def common_notes(machine: Machine, runs: list[StudyRun], cells: pd.DataFrame) -> list[str]:
    """Returns the notes that follow a view's legend: the machines, and what weakens a ratio."""
    timed, attempted = measured(cells), cells[cells.not_measured.isna()]
    published = runs[0].published
    return [
        *([_machine_note(machine, runs, attempted)] if len(attempted) else []),
        *(_published_notes(published, set(cells.operation)) if published else []),
        *_absent_library_notes(cells),
        *_pairing_power_notes(timed),
        *mixed_device_notes(timed),
        *redefined_preset_notes(timed),
        *_separate_run_notes(timed),
        *_untimed_work_notes(timed),
    ]


def common_method(
    machine: Machine,
    runs: list[StudyRun],
    cells: pd.DataFrame,
    *,
    on_chains: bool = True,
    on_precomputation: bool = True,
) -> list[str]:
    """Returns the sentences of a table's method. The options leave out those on one topic."""
    timed, attempted = measured(cells), cells[cells.not_measured.isna()]
    method = [
        _sampling_note(machine, run, own)
        for run in runs
        if len(own := attempted[attempted.backend == run.backend])
    ]
    method += _turn_notes(runs, timed)
    setups = dict.fromkeys(row.conditions.setup for run in runs for row in run.rows)
    method += (_setup_note(setup) for setup in setups if setup)
    method += dict.fromkeys(remark for run in runs for remark in run.remarks)
    method += _composed_notes(cells)
    if published := runs[0].published:
        method += _published_method(published)
    if on_chains:
        for links, names in timed[timed.links > 1].groupby("links").operation.unique().items():
            chain = f"an item is a chain of {links:,} links, and each link is one operation"
            method.append(f"{', '.join(names)}: {chain}.")
    if on_precomputation:
        method += _precomputation_notes(timed[timed.library.isna()])
    method += _cache_and_throttling_notes(timed)
    method += _user_file_notes(timed)
    method += _energy_notes(timed)
    method += _skipped_notes(cells)
    return method
