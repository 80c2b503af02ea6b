"""The results of several machines in one frame, and one table that compares them."""

import os
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from gapsbench.analysis.statistics import cells
from gapsbench.analysis.tables.notes import engines
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.common import paths
from gapsbench.results.store import MachineFolder

Folders = dict[str, MachineFolder]


def find(places: Sequence[str | os.PathLike[str]]) -> Folders:
    """By their names. Two machines of one kind stay apart, as NAME and NAME-2."""
    found = {
        folder.path.resolve(): folder
        for place in places or [paths.REFERENCE_RUN]
        for folder in MachineFolder.with_results(Path(place).expanduser())
    }
    named: Folders = {}
    for path, folder in found.items():
        names = [path.name, *(f"{path.name}-{n}" for n in range(2, len(found) + 1))]
        named[next(name for name in names if name not in named)] = folder
    return named


def load(folders: Folders) -> pd.DataFrame:
    columns = ["machine", *cells.IDENTITY, *cells.MEASURED, "samples"]
    frames = [
        cells.measured(cells.latest(folder)).assign(machine=name)[columns]
        for name, folder in folders.items()
    ]
    return pd.concat([frame for frame in frames if len(frame)] or frames, ignore_index=True)


def _shared_peaks(every: pd.DataFrame) -> pd.DataFrame:
    """Peaks among the same sizes, so that a quick run does not lose for being small."""
    machines = every.groupby(cells.LINE).machine.transform("nunique")
    at_size = every.groupby([*cells.LINE, "batch"]).machine.transform("nunique")
    shared = every[(machines > 1) & (at_size == machines)]
    peaks = shared.loc[
        shared.groupby([*cells.LINE, "machine"]).ops_per_second.idxmax()
    ].sort_index()
    return peaks.sort_values(["operation", "workload", "timing", "backend", "threads", "variant"])


def _described(name: str, folder: MachineFolder) -> str:
    found = folder.machine()
    card = found.gpu and (
        f"{found.gpu.name} ({found.gpu.multiprocessors} multiprocessors, {found.gpu.clock_mhz} MHz)"
    )
    return f"{name}: {card or 'no GPU'}, and {found.cores} cores of {found.cpu}."


def table(folders: Folders) -> Table:
    every = load(folders).query("timing != 'service'")  # Its rows differ by their load.
    peaks = _shared_peaks(every)
    cards = {name: gpu for name, folder in folders.items() if (gpu := folder.machine().gpu)}
    clock = peaks.clock_mhz.astype(float).fillna(
        peaks.machine.map({n: c.clock_mhz for n, c in cards.items()})
    )
    cycles = clock * peaks.machine.map({name: card.multiprocessors for name, card in cards.items()})
    peaks = peaks.assign(scaled=(peaks.ops_per_second / cycles).where(peaks.backend == "cuda"))
    compared = ["machine", "ops_per_second", "scaled", "code"]
    first = peaks.groupby(cells.LINE)[compared].transform("first")
    other = peaks.machine != first.machine
    data = peaks.assign(
        on=engines(peaks),
        rsd_percent=peaks.rsd * 100,
        ratio=(peaks.ops_per_second / first.ops_per_second)[other],
        ratio_per_sm_and_clock=(peaks.scaled / first.scaled)[other],
        over=first.machine[other],
        binary=(peaks.code == first.code).map({True: "same", False: "other"})[other],
    )
    columns = [
        Column("operation", "Operation"),
        Column("workload", "Workload" * any(data.workload != "default")),
        Column("timing", "Timing"),
        Column("variant", "Variant"),
        Column("on", "On"),
        Column("machine", "Machine"),
        Column("ops_per_second", "Measured (op/s)", "{:,.0f}"),
        Column("rsd_percent", "RSD", "±{:.2f}%"),
        Column("batch", "N", "{:,.0f}"),
        Column("ratio", "Across machines", "{:.2f}×"),
        Column("ratio_per_sm_and_clock", "Per SM and clock", "{:.2f}×"),
        Column("over", "Over"),
        Column("binary", "Binary"),
        *(Column(key, "") for key in ("backend", "threads", "code")),
    ]
    alone = len(every.groupby(cells.LINE)) - len(peaks.groupby(cells.LINE))
    notes = [
        "Each row is the highest median throughput among the batch sizes that all its machines "
        "have. The ratio compares machines, and their compilers if the binary is another. For a "
        "speed-up of code, see each machine's own tables.",
        *(_described(name, folder) for name, folder in folders.items()),
        *[f"Left out, for lack of a size in common with another machine: {alone:,} rows."]
        * bool(alone),
    ]
    return Table("The same work on several machines", columns, data, notes)
