"""Loads the results of several machines, and makes the table that compares them."""

import os
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from gapsbench.analysis.statistics import cells
from gapsbench.analysis.tables import columns
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.common import paths
from gapsbench.results.store import MachineFolder

Folders = dict[str, MachineFolder]

_LOADED = ["machine", *cells.CELL_KEYS, *cells.SUMMARY_COLUMNS, "samples"]


def find(places: Sequence[str | os.PathLike[str]]) -> Folders:
    """Finds the machines' folders, by name. Two of the same name become NAME and NAME-2."""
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
    """Returns every measured cell of the machines, as `gapsbench.load` does."""
    frames = [
        cells.measured(cells.latest(folder)).assign(machine=name)[_LOADED]
        for name, folder in folders.items()
    ]
    return pd.concat([frame for frame in frames if len(frame)] or frames, ignore_index=True)


def load_studies(machine: str, path: str, names: Sequence[str]) -> pd.DataFrame:
    """Returns the measured cells of some studies in one folder, as `gapsbench.measure` does."""
    folder = MachineFolder(Path(path))
    found = cells.load(folder, [run for run in folder.studies() if run.name in names])
    return cells.measured(found).assign(machine=machine)[_LOADED].reset_index(drop=True)


def _shared_peaks(all_cells: pd.DataFrame) -> pd.DataFrame:
    """Returns the peaks among the sizes that all machines have, which is fair to a quick run.

    A CPU row that has no such size, as with `cpu_batch: auto`, is compared per item at its peak.
    """
    all_cells = cells.without_echo(all_cells)
    machines = all_cells.groupby(cells.SWEEP_KEYS).machine.transform("nunique")
    at_size = all_cells.groupby([*cells.SWEEP_KEYS, "batch"]).machine.transform("nunique")
    is_common = at_size == machines
    has_common = is_common.groupby([all_cells[key] for key in cells.SWEEP_KEYS]).transform("any")
    per_item = (all_cells.backend != "cuda") & ~has_common
    shared = all_cells[(machines > 1) & (is_common | per_item)]
    peaks = shared.loc[
        shared.groupby([*cells.SWEEP_KEYS, "machine"]).ops_per_second.idxmax()
    ].sort_index()
    return peaks.sort_values(["operation", "workload", "timing", "backend", "threads", "variant"])


def _machine_note(name: str, folder: MachineFolder) -> str:
    found = folder.machine()
    card = found.gpu and (
        f"{found.gpu.name} ({found.gpu.multiprocessors} multiprocessors, {found.gpu.clock_mhz} MHz)"
    )
    return f"{name}: {card or 'no GPU'}, and {found.cores} cores of {found.cpu}."


def table(folders: Folders) -> Table:
    # A service's rows differ by their load, and not by a batch size.
    all_cells = load(folders).query("timing != 'service'")
    peaks = _shared_peaks(all_cells)
    cards = {name: gpu for name, folder in folders.items() if (gpu := folder.machine().gpu)}
    clock = peaks.clock_mhz.astype(float).fillna(
        peaks.machine.map({n: c.clock_mhz for n, c in cards.items()})
    )
    cycles = clock * peaks.machine.map({name: card.multiprocessors for name, card in cards.items()})
    peaks = peaks.assign(
        per_sm_and_clock=(peaks.ops_per_second / cycles).where(peaks.backend == "cuda")
    )
    compared = ["machine", "ops_per_second", "per_sm_and_clock", "code"]
    first = peaks.groupby(cells.SWEEP_KEYS)[compared].transform("first")
    is_other = peaks.machine != first.machine
    data = peaks.assign(
        on=columns.engine_names(peaks),
        rsd_percent=peaks.rsd * 100,
        ratio=(peaks.ops_per_second / first.ops_per_second)[is_other],
        ratio_per_sm_and_clock=(peaks.per_sm_and_clock / first.per_sm_and_clock)[is_other],
        over=first.machine[is_other],
        binary=(peaks.code == first.code).map({True: "same", False: "other"})[is_other],
    )
    all_columns = [
        columns.OPERATION,
        columns.workload(data),
        columns.TIMING,
        columns.VARIANT,
        columns.ENGINE,
        Column("machine", "Machine"),
        columns.RATE,
        columns.RSD,
        columns.BATCH,
        Column("ratio", "Across machines", "{:.2f}×"),
        Column("ratio_per_sm_and_clock", "Per SM and clock", "{:.2f}×"),
        Column("over", "Over"),
        Column("binary", "Binary"),
        *columns.csv_only("backend", "threads", "code"),
    ]
    left_out = len(all_cells.groupby(cells.SWEEP_KEYS)) - len(peaks.groupby(cells.SWEEP_KEYS))
    notes = [
        "Each row shows the highest median throughput among the batch sizes that all the machines "
        "have, or among all sizes of a CPU row that has none in common. The ratio compares the "
        "machines, and also their compilers if the binaries differ. "
        "For the speed-up of one variant over another, see each machine's own tables.",
        *(_machine_note(name, folder) for name, folder in folders.items()),
    ]
    if left_out:
        notes.append(
            f"Left out, for lack of a size in common with another machine: {left_out:,} rows."
        )
    return Table("The same work on several machines", all_columns, data, notes, name="machines")
