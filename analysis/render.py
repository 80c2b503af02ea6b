"""Writes a machine's summary, tables and figures from its stored results."""

from collections import defaultdict
from pathlib import Path

from gapsbench import records
from gapsbench.analysis import cells, figures, table, views
from gapsbench.files import write_whole
from gapsbench.records import Machine, MachineFolder, StudyRun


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


def _study_files(folder: MachineFolder, runs: list[StudyRun]) -> dict[str, str | bytes]:
    machine = records.read(folder.machine_path, Machine)
    frame = cells.load(folder, runs)
    shown = views.table(machine, runs, frame)
    files: dict[str, str | bytes] = {
        ".md": table.markdown(shown),
        ".csv": table.csv(shown),
        ".tex": table.latex(shown),
    }
    for name, figure in figures.of_study(machine, runs, frame).items():
        files |= {f"_{name}.{kind}": figures.image(figure, kind) for kind in ("png", "pdf")}
    return files


def render(folder: MachineFolder, out: Path) -> list[Path]:
    studies: dict[str, list[StudyRun]] = defaultdict(list)
    for run in sorted(folder.studies(), key=lambda run: run.backend != "cuda"):
        studies[run.name].append(run)
    written = []
    for name, runs in sorted(studies.items()):
        for suffix, content in _study_files(folder, runs).items():
            written.append(out / f"{name}{suffix}")
            write_whole(written[-1], content)
    return written
