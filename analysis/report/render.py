"""Writes a machine's summary, tables, figures and report from its stored results."""

import multiprocessing
import os
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from gapsbench.analysis.figures import (
    ablation_figures,
    bandwidth_figures,
    drawing,
    profile_figures,
    sweeps,
)
from gapsbench.analysis.report import headline, html
from gapsbench.analysis.statistics import ceiling, cells, published
from gapsbench.analysis.tables import (
    ablations,
    bandwidth,
    claims,
    comparisons,
    issue_rates,
    machine_code,
    machines,
    profiles,
    service,
    table,
    thresholds,
    views,
)
from gapsbench.common.files import write_atomically
from gapsbench.common.paths import REPORT
from gapsbench.results.schema import Inspection, Machine, StudyRun
from gapsbench.results.store import MachineFolder

Files = dict[str, str | bytes]  # By the endings of their names.

_THRESHOLD_STUDY = "gaps/fig5"
_MAX_WORKERS = 8
_TABLES = {
    "threshold": thresholds.table,
    "engines": comparisons.engines_table,
    "related": comparisons.related_table,
    "ladder": ablations.ladder_table,
    "ablation": ablations.ablation_table,
    "claims": claims.table,
    "issue": issue_rates.table,
    "bandwidth": bandwidth.table,
    "service": service.table,
}
_FIGURES = {
    "ladder": ablation_figures.of_study,
    "ablation": ablation_figures.of_study,
    "bandwidth": bandwidth_figures.of_study,
    "service": service.figures,
}


def _by_name(folder: MachineFolder) -> dict[str, list[StudyRun]]:
    """A study's runs: the GPU's, our CPU's, then the libraries'."""
    studies = defaultdict(list)
    for run in sorted(folder.studies(), key=lambda run: (run.backend != "cuda", bool(run.library))):
        studies[run.name].append(published.up_to_date(run))
    return dict(studies)


def write_summary(folder: MachineFolder) -> None:
    frame = cells.latest(folder)
    summary = cells.measured(frame)[[*cells.IDENTITY, *cells.MEASURED]]
    skipped = frame[frame.skipped.notna()][[*cells.IDENTITY, "skipped", "load"]]
    write_atomically(folder.path / "summary.csv", table.csv_text(summary))
    write_atomically(folder.path / "skipped.csv", table.csv_text(skipped))
    if runs := _by_name(folder).get(_THRESHOLD_STUDY):
        write_atomically(
            folder.path / "eta.csv", thresholds.scheduler_csv(cells.load(folder, runs))
        )


def _forms(shown: table.Table, ending: str = "") -> Files:
    writers = {"md": table.markdown, "csv": table.csv, "tex": table.latex}
    return {f"{ending}.{kind}": write(shown) for kind, write in writers.items()}


def _images(drawn: dict[str, Figure]) -> Files:
    return {
        f"{ending}.{kind}": drawing.image(figure, kind)
        for ending, figure in drawn.items()
        for kind in ("png", "pdf")
    }


def _chapter(name: str, shown: list[table.Table], files: Files) -> html.Chapter:
    images = {
        ending.removesuffix(".png").strip("_"): content
        for ending, content in files.items()
        if ending.endswith(".png") and isinstance(content, bytes)
    }
    return html.Chapter(name, shown, images)


def _view(
    machine: Machine, runs: list[StudyRun], frame: pd.DataFrame, inspection: Inspection | None
) -> tuple[table.Table, dict[str, Figure]]:
    view = runs[0].view
    if view in ("profile", "ladder", "ablation"):
        frame = ceiling.with_shares(frame, inspection)
    if view == "profile":
        shown = profiles.table(machine, runs, frame, inspection)
        return shown, profile_figures.of_study(machine, runs[0].title, shown.data)
    draw = _FIGURES.get(view, sweeps.of_study)
    return _TABLES.get(view, views.table)(machine, runs, frame), draw(machine, runs, frame)


def _replace(stem: Path, files: Files) -> list[Path]:
    """Writes a study's files by their endings, and removes those that only an earlier one had."""
    register = stem.with_name(f".{stem.name}.files")
    earlier = register.read_text(encoding="utf-8").split() if register.exists() else []
    for ending in set(earlier) - files.keys():
        stem.with_name(stem.name + ending).unlink(missing_ok=True)
    written = [stem.with_name(stem.name + ending) for ending in files]
    for path, content in zip(written, files.values(), strict=True):
        write_atomically(path, content)
    write_atomically(register, "\n".join(files))
    return written


def _as_measured(machine: Machine, runs: list[StudyRun]) -> Machine:
    """A later run may have described the machine with other cores, or another part of its card."""
    for setup in filter(None, (row.conditions.setup for run in runs for row in run.rows)):
        return machine.model_copy(update={"cores": setup.cores, "gpu": setup.gpu or machine.gpu})
    return machine


def _render_study(
    folder: MachineFolder, out: Path, name: str, runs: list[StudyRun], inspection: Inspection | None
) -> tuple[list[Path], html.Chapter]:
    frame, tables, files = cells.load(folder, runs), [], Files()
    if runs:
        shown, drawn = _view(_as_measured(folder.machine(), runs), runs, frame, inspection)
        tables.append(shown)
        files |= _forms(shown) | _images({f"_{key}": figure for key, figure in drawn.items()})
    if inspection:
        title = inspection.title + " (machine code)" * bool(runs)
        tables.append(machine_code.table(inspection, title))
        files |= _forms(tables[-1], "_sass" * bool(runs))
        if any(row.code for row in inspection.rows):
            files["_functions.csv"] = table.csv_text(machine_code.functions(inspection))
    chapter = replace(_chapter(name, tables, files), runs=runs, cells=frame if runs else None)
    return _replace(out / name, files), chapter


def _render_report(folder: MachineFolder, out: Path, chapters: list[html.Chapter]) -> list[Path]:
    machine = folder.machine()
    main = headline.table(machine, [(c.runs[0], c.cells) for c in chapters if c.cells is not None])
    files = _forms(main) | _images({"": headline.figure(main)}) if main else {}
    first = _chapter("", [main], files) if main else None
    write_atomically(out / REPORT, html.page(machine, first, chapters, folder.left_out()))
    return [*_replace(out / "report" / "headline", files), out / REPORT]


def render(folder: MachineFolder, out: Path) -> list[Path]:
    studies, inspections = _by_name(folder), {found.name: found for found in folder.inspections()}
    tasks = [
        (folder, out, name, studies.get(name, []), inspections.get(name))
        for name in sorted({*studies, *inspections})
    ]
    workers = min(len(tasks), len(os.sched_getaffinity(0)), _MAX_WORKERS)
    if workers < 2:
        done = [_render_study(*task) for task in tasks]
    else:
        with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
            done = [job.result() for job in [pool.submit(_render_study, *task) for task in tasks]]
    written = [path for files, _ in done for path in files]
    return written + _render_report(folder, out, [chapter for _, chapter in done])


def render_comparison(folders: machines.Folders, out: Path) -> list[Path]:
    return _replace(out / "machines", _forms(machines.table(folders)))
