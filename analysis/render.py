"""Writes a machine's summary, tables and figures from its stored results."""

import multiprocessing
import os
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from gapsbench import records
from gapsbench.analysis import (
    ablation_figures,
    ablations,
    ceiling,
    cells,
    claims,
    comparisons,
    drawing,
    figures,
    machine_code,
    profile_figures,
    profiles,
    table,
    thresholds,
    views,
)
from gapsbench.files import write_whole
from gapsbench.records import Inspection, Machine, MachineFolder, StudyRun

_THRESHOLD_STUDY = "gaps/fig5"
_MAX_WORKERS = 8
_TABLES = {
    "threshold": thresholds.table,
    "engines": comparisons.engines_table,
    "related": comparisons.related_table,
    "ladder": ablations.ladder_table,
    "ablation": ablations.ablation_table,
    "claims": claims.table,
}


def _by_name(folder: MachineFolder) -> dict[str, list[StudyRun]]:
    """A study's runs: the GPU's, our CPU's, then the libraries'."""
    studies = defaultdict(list)
    for run in sorted(folder.studies(), key=lambda run: (run.backend != "cuda", bool(run.library))):
        studies[run.name].append(run)
    return dict(studies)


def write_summary(folder: MachineFolder) -> None:
    """Each cell of the stored studies once; of two versions of its code, the later measured."""
    frame = cells.load(folder, folder.studies())
    same = [*cells.IDENTITY, "repetitions", "seed"]
    by_age = frame.sort_values("run", kind="stable", na_position="first")
    frame = by_age.drop_duplicates(same, keep="last").sort_values(same)
    summary = cells.measured(frame)[[*cells.IDENTITY, *cells.MEASURED]]
    skipped = frame[frame.skipped.notna()][[*cells.IDENTITY, "skipped"]]
    write_whole(folder.path / "summary.csv", table.csv_text(summary))
    write_whole(folder.path / "skipped.csv", table.csv_text(skipped))
    if runs := _by_name(folder).get(_THRESHOLD_STUDY):
        write_whole(folder.path / "eta.csv", thresholds.scheduler_csv(cells.load(folder, runs)))


def _forms(shown: table.Table, ending: str = "") -> dict[str, str | bytes]:
    writers = {"md": table.markdown, "csv": table.csv, "tex": table.latex}
    return {f"{ending}.{kind}": write(shown) for kind, write in writers.items()}


def _study_files(
    folder: MachineFolder, runs: list[StudyRun], inspection: Inspection | None
) -> dict[str, str | bytes]:
    machine = records.read(folder.machine_path, Machine)
    view = runs[0].view
    frame = cells.load(folder, runs)
    if view in ("profile", "ladder", "ablation"):
        frame = ceiling.with_shares(frame, inspection)
    if view == "profile":
        shown = profiles.table(machine, runs, frame, inspection)
        drawn = profile_figures.of_study(machine, runs[0].title, shown.data)
    else:
        shown = _TABLES.get(view, views.table)(machine, runs, frame)
        draw = ablation_figures.of_study if view in ("ladder", "ablation") else figures.of_study
        drawn = draw(machine, runs, frame)
    files = _forms(shown)
    for name, figure in drawn.items():
        files |= {f"_{name}.{kind}": drawing.image(figure, kind) for kind in ("png", "pdf")}
    return files


def _inspection_files(inspection: Inspection, alone: bool) -> dict[str, str | bytes]:
    shown = machine_code.table(inspection, inspection.title + " (machine code)" * (not alone))
    files = _forms(shown, "" if alone else "_sass")
    if any(row.code for row in inspection.rows):
        files["_functions.csv"] = table.csv_text(machine_code.functions(inspection))
    return files


def _replace(stem: Path, files: dict[str, str | bytes]) -> list[Path]:
    """Writes a study's files by their endings, and removes those that only an earlier one had."""
    register = stem.with_name(f".{stem.name}.files")
    earlier = register.read_text(encoding="utf-8").split() if register.exists() else []
    for ending in set(earlier) - files.keys():
        stem.with_name(stem.name + ending).unlink(missing_ok=True)
    written = [stem.with_name(stem.name + ending) for ending in files]
    for path, content in zip(written, files.values(), strict=True):
        write_whole(path, content)
    write_whole(register, "\n".join(files))
    return written


def _render_study(
    folder: MachineFolder, stem: Path, runs: list[StudyRun], inspection: Inspection | None
) -> list[Path]:
    files = _study_files(folder, runs, inspection) if runs else {}
    if inspection:
        files |= _inspection_files(inspection, alone=not runs)
    return _replace(stem, files)


def render(folder: MachineFolder, out: Path) -> list[Path]:
    studies, inspections = _by_name(folder), {found.name: found for found in folder.inspections()}
    tasks = [
        (folder, out / name, studies.get(name, []), inspections.get(name))
        for name in sorted({*studies, *inspections})
    ]
    workers = min(len(tasks), len(os.sched_getaffinity(0)), _MAX_WORKERS)
    if workers < 2:
        return [path for task in tasks for path in _render_study(*task)]
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        started = [pool.submit(_render_study, *task) for task in tasks]
        return [path for study in started for path in study.result()]
