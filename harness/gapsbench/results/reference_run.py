"""Moves measured studies into the committed reference run, and drops the samples that none uses."""

import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from gapsbench.common.errors import InputError
from gapsbench.results import store
from gapsbench.results.schema import Cell, Series, StudyRow, StudyRun
from gapsbench.results.store import MachineFolder


def _shown(folder: MachineFolder, run: StudyRun) -> Iterator[tuple[Series, StudyRow, Cell | None]]:
    """Each cell that a run's table shows, with its series and its row. None if it is not stored."""
    for row in (row for row in run.rows if not row.not_measured):
        series = folder.series(row.operation, run.backend, row.code).of_runs(run.run_ids)
        for batch in row.batches or run.batches:
            yield series, row, series.cell(row.conditions, batch)


def _why_unfit(folder: MachineFolder, study: str) -> str | None:
    """Why a study's stored results may not enter the reference run, if they may not."""
    runs, inspection = folder.studies(study), folder.inspection(study)
    if not runs and not inspection:
        return "it has no results there"
    if any(run.quick for run in runs) or (inspection and inspection.quick):
        return "its run was a quick one"
    for run in runs:
        if run.library and all(row.not_measured for row in run.rows):
            return f"{run.library} was not measured ({run.rows[0].not_measured})"
    for _, row, cell in (shown for run in runs for shown in _shown(folder, run)):
        if cell is None or getattr(cell.result, "disturbed", False):
            return f"a cell of {row.operation} stayed disturbed, or has no samples"
        if not cell.origin.commit or cell.origin.commit.endswith("-dirty"):
            return f"{row.operation} was measured on code that was not committed"
    return None


def _copy_study(source: MachineFolder, target: MachineFolder, study: str) -> None:
    for run in source.studies(study):
        run_ids = set[str]()
        for series, row, cell in _shown(source, run):
            assert cell, "an unfit study was refused"
            names = series.operation, series.backend, series.code
            kept = target.series(*names)
            run_ids.add(cell.origin.run)
            if cell not in kept.cells:
                kept.cells.insert(0, cell)  # Another study may still show the earlier one.
                store.write(target.series_path(*names), kept)
            if profile := series.profile(row.conditions, cell.batch):
                run_ids.add(profile.run)
                if profile not in kept.profiles:
                    target.add_profile(kept, profile)
        target.add_study(run.model_copy(update={"run_ids": sorted(run_ids)}))
    if inspection := source.inspection(study):
        store.write(target.inspection_path(study), inspection)


def _drop_unused_samples(folder: MachineFolder) -> None:
    used = defaultdict[Path, list[object]](list)  # The cells and the profiles of each file.
    for series, row, cell in (shown for run in folder.studies() for shown in _shown(folder, run)):
        path = folder.series_path(series.operation, series.backend, series.code)
        used[path] += [cell, cell and series.profile(row.conditions, cell.batch)]
    for path in folder.path.glob("samples/*/*.json.gz"):
        series = store.read(path, Series)
        cells = [cell for cell in series.cells if cell in used[path]]
        profiles = [profile for profile in series.profiles if profile in used[path]]
        if not cells:
            path.unlink()
        elif (cells, profiles) != (series.cells, series.profiles):
            store.write(path, series.model_copy(update={"cells": cells, "profiles": profiles}))


def adopt(source: MachineFolder, studies: Sequence[str], reference: Path) -> None:
    """Makes these studies of `source` those of the reference run, on whichever machine they were.

    If any of them is unfit, nothing is changed. The other studies keep their own cells, and a
    machine that is left without a study is removed.
    """
    if source.path.resolve().is_relative_to(reference.resolve()):
        raise InputError(f"{source.path} is a part of the reference run already.")
    for study in studies:
        if why := _why_unfit(source, study):
            raise InputError(f"{study} of {source.path} cannot enter the reference run: {why}.")
    machine = source.machine()
    target = MachineFolder(reference / machine.name)
    store.write(target.machine_path, machine)
    for folder in MachineFolder.below(reference):
        for study in studies:
            folder.remove_study(study)
            folder.inspection_path(study).unlink(missing_ok=True)
    for study in studies:
        _copy_study(source, target, study)
    for folder in MachineFolder.below(reference):
        if folder.studies() or folder.inspections():
            _drop_unused_samples(folder)
        else:
            shutil.rmtree(folder.path)
