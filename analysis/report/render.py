"""Writes a machine's summary, tables, figures and report from its stored results.

Every file is written whole, and each study has files of its own, so several processes may render
different studies at once. Matplotlib and Jinja are slow to import, and are imported where needed.
"""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gapsbench.analysis.report import papers, skipped
from gapsbench.analysis.statistics import cells, study_results
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables import latex, machine_code, machines, table, thresholds
from gapsbench.analysis.tables.table import Table
from gapsbench.analysis.views import VIEWS
from gapsbench.common.errors import InputError
from gapsbench.common.files import write_atomically
from gapsbench.common.paths import REPORT
from gapsbench.results.store import MachineFolder

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# The contents of a study's files, by the suffix that follows the study's name, such as "_sass.md".
Files = dict[str, str | bytes]

_THRESHOLD_STUDY = "gaps/fig5"
_SUMMARY = "report/summary.md"
_MAX_WORKERS = 8


def _table_files(shown: Table, suffix: str = "") -> Files:
    writers = {"md": table.markdown, "csv": table.csv, "tex": latex.latex}
    return {f"{suffix}.{extension}": write(shown) for extension, write in writers.items()}


def _figure_files(figure: "Figure", suffix: str = "") -> Files:
    from gapsbench.analysis.figures import drawing

    return {f"{suffix}.{kind}": image for kind, image in drawing.images(figure).items()}


def _path(stem: Path, suffix: str) -> Path:
    return stem.with_name(stem.name + suffix)


def _index_path(stem: Path) -> Path:
    """Returns the hidden file that lists the suffixes of the files last written for `stem`."""
    return stem.with_name(f".{stem.name}.files")


def _written_suffixes(stem: Path) -> list[str]:
    index = _index_path(stem)
    return index.read_text(encoding="utf-8").split() if index.exists() else []


def _replace_files(stem: Path, files: Files) -> list[Path]:
    """Writes a study's files, and removes those that only an earlier version of the study had."""
    for suffix in set(_written_suffixes(stem)) - files.keys():
        _path(stem, suffix).unlink(missing_ok=True)
    for suffix, content in files.items():
        write_atomically(_path(stem, suffix), content)
    write_atomically(_index_path(stem), "\n".join(files))
    return [_path(stem, suffix) for suffix in files]


def _read_figures(stem: Path) -> dict[str, bytes]:
    """Reads the PNG files that were written for `stem`, by the figures' names."""
    suffixes = [suffix for suffix in _written_suffixes(stem) if suffix.endswith(".png")]
    return {s.removesuffix(".png").strip("_"): _path(stem, s).read_bytes() for s in suffixes}


def _tables(study: StudyResults) -> dict[str, Table]:
    """Makes a study's tables of times and of machine code, by the suffix of their files."""
    tables = {"": VIEWS[study.runs[0].view].table(study)} if study.runs else {}
    if inspection := study.inspection:
        suffix, remark = ("_sass", " (machine code)") if study.runs else ("", "")
        tables[suffix] = machine_code.table(inspection, inspection.title + remark)
    return tables


def _write_study(study: StudyResults, tables: dict[str, Table], out: Path) -> list[Path]:
    files = Files()
    if study.runs:
        files |= _table_files(tables[""])
        for name, figure in VIEWS[study.runs[0].view].figures(study).items():
            files |= _figure_files(figure, f"_{name}")
    if inspection := study.inspection:
        suffix = "_sass" if study.runs else ""
        files |= _table_files(tables[suffix], suffix)
        if any(row.code for row in inspection.rows):
            files["_functions.csv"] = table.csv_text(machine_code.functions(inspection))
    return _replace_files(out / study.name, files)


def _is_up_to_date(stem: Path, tables: dict[str, Table]) -> bool:
    """Tells whether all of a study's files exist, and hold these very tables."""
    suffixes = _written_suffixes(stem)
    return all(_path(stem, suffix).exists() for suffix in suffixes) and all(
        suffix in suffixes and _path(stem, suffix).read_bytes().decode(errors="replace") == text
        for table_suffix, shown in tables.items()
        for suffix, text in _table_files(shown, table_suffix).items()
    )


def load_all(folder: MachineFolder) -> list[StudyResults]:
    """Loads every stored study, in the report's order."""
    runs, inspections = folder.studies(), {found.name: found for found in folder.inspections()}
    studies = (
        study_results.load(folder, name, [r for r in runs if r.name == name], inspections.get(name))
        for name in {*(run.name for run in runs), *inspections}
    )
    return sorted(studies, key=papers.position)


def _write_report(
    folder: MachineFolder, studies: list[StudyResults], tables: list[dict[str, Table]], out: Path
) -> list[Path]:
    """Writes the headline, the summary, and report.html with the figures from their files."""
    from gapsbench.analysis.figures import headline_figure
    from gapsbench.analysis.report import headline, html, summary

    machine, stem = folder.machine(), out / "report" / "headline"
    main = headline.table(machine, studies)
    files = _table_files(main) | _figure_files(headline_figure.draw(main)) if main else {}
    written = _replace_files(stem, files)
    first = html.Chapter([main], _read_figures(stem)) if main else None
    chapters = [
        html.StudyChapter(list(own.values()), _read_figures(out / study.name), study)
        for study, own in zip(studies, tables, strict=True)
    ]
    left_out = folder.left_out()
    conclusions = summary.of(studies, left_out)
    write_atomically(out / _SUMMARY, summary.markdown(machine, conclusions))
    write_atomically(out / REPORT, html.page(machine, conclusions, first, chapters, left_out))
    return [*written, out / _SUMMARY, out / REPORT]


def render_study(folder: MachineFolder, out: Path, name: str) -> list[Path]:
    """Writes out/NAME.md, .csv and .tex, and beside them the study's figures and other tables."""
    runs, inspection = folder.studies(name), folder.inspection(name)
    if not runs and not inspection:
        raise InputError(f"{folder.path} holds no results of {name}. `reproduce` measures it.")
    study = study_results.load(folder, name, runs, inspection)
    return _write_study(study, _tables(study), out)


def render_report(folder: MachineFolder, studies: list[StudyResults], out: Path) -> list[Path]:
    """Writes out/report.html and the folder out/report, which cover every stored study.

    The figures are those that render_study wrote. A study of an earlier run is rendered again if
    its files are missing, or if its numbers changed because it shares samples with a later study.
    """
    tables, written = [_tables(study) for study in studies], []
    for study, own in zip(studies, tables, strict=True):
        if not _is_up_to_date(out / study.name, own):
            written += _write_study(study, own, out)
    return written + _write_report(folder, studies, tables, out)


def render(folder: MachineFolder, out: Path) -> list[Path]:
    """Writes the files of every stored study, on several cores, and then the report."""
    studies = load_all(folder)
    tables = [_tables(study) for study in studies]
    arguments = studies, tables, [out] * len(studies)
    workers = min(len(studies), len(os.sched_getaffinity(0)), _MAX_WORKERS)
    if workers < 2:
        written = list(map(_write_study, *arguments))
    else:
        with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
            written = list(pool.map(_write_study, *arguments))
    report = _write_report(folder, studies, tables, out)
    return [path for paths in written for path in paths] + report


def table_without_method(study: StudyResults) -> str:
    """Returns a study's first table as Markdown for a terminal, with the reasons for its gaps."""
    first, *_ = _tables(study).values()
    gaps = [
        f"Skipped {what}: {why}" if what else why
        for what, why in skipped.of_study(study)
        if not any(why in note for note in first.notes)
    ]
    return table.markdown(replace(first, notes=[*first.notes, *gaps], method=[]))


def render_comparison(folders: machines.Folders, out: Path) -> list[Path]:
    """Writes out/machines.*, the table that compares several machines."""
    return _replace_files(out / "machines", _table_files(machines.table(folders)))


def write_summary(folder: MachineFolder) -> None:
    """Writes summary.csv, skipped.csv and eta.csv into the folder of the results."""
    latest = cells.latest(folder)
    summary = cells.measured(latest)[[*cells.CELL_KEYS, *cells.SUMMARY_COLUMNS]]
    skipped = latest[latest.skipped.notna()][[*cells.CELL_KEYS, "skipped", "load"]]
    write_atomically(folder.path / "summary.csv", table.csv_text(summary))
    write_atomically(folder.path / "skipped.csv", table.csv_text(skipped))
    if runs := study_results.ordered_runs(folder.studies(_THRESHOLD_STUDY)):
        write_atomically(folder.path / "eta.csv", thresholds.eta_csv(cells.load(folder, runs)))
