"""Writes a machine's summary, tables and figures from its stored results."""

from collections import defaultdict
from pathlib import Path

from gapsbench import records
from gapsbench.analysis import cells, comparisons, figures, table, thresholds, views
from gapsbench.files import write_whole
from gapsbench.records import Machine, MachineFolder, StudyRun

_THRESHOLD_STUDY = "gaps/fig5"
_TABLES = {
    "threshold": thresholds.table,
    "engines": comparisons.engines_table,
    "related": comparisons.related_table,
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


def _study_files(folder: MachineFolder, runs: list[StudyRun]) -> dict[str, str | bytes]:
    machine = records.read(folder.machine_path, Machine)
    frame = cells.load(folder, runs)
    shown = _TABLES.get(runs[0].view, views.table)(machine, runs, frame)
    files: dict[str, str | bytes] = {
        ".md": table.markdown(shown),
        ".csv": table.csv(shown),
        ".tex": table.latex(shown),
    }
    for name, figure in figures.of_study(machine, runs, frame).items():
        files |= {f"_{name}.{kind}": figures.image(figure, kind) for kind in ("png", "pdf")}
    return files


def render(folder: MachineFolder, out: Path) -> list[Path]:
    written = []
    for name, runs in sorted(_by_name(folder).items()):
        for suffix, content in _study_files(folder, runs).items():
            written.append(out / f"{name}{suffix}")
            write_whole(written[-1], content)
    return written
