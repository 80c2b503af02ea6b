"""Reads and writes the stored results in a machine's folder (docs/reference/result-files.md)."""

import gzip
import json
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from gapsbench.common.errors import InputError
from gapsbench.common.files import visible_files, write_atomically
from gapsbench.results import migration
from gapsbench.results.findings import Profile
from gapsbench.results.schema import (
    FORMAT,
    Cell,
    Document,
    Inspection,
    LeftOut,
    Machine,
    Measured,
    Series,
    StudyRun,
)

_D = TypeVar("_D", bound=Document)


def read(path: Path, model: type[_D]) -> _D:
    """Reads a stored file. If that fails, the InputError tells the user what to do."""
    try:
        data = path.read_bytes()
        content = json.loads(gzip.decompress(data) if path.suffix == ".gz" else data)
        found = content.get("format") if isinstance(content, dict) else FORMAT
        if found == migration.OLD_FORMAT:
            content = migration.migrated(content)
        elif found != FORMAT:
            raise InputError(
                f"{path} has format {found}, and this gapsbench reads formats 1 to {FORMAT}."
            )
        return model.model_validate(content)
    except InputError:
        raise
    except FileNotFoundError as error:
        raise InputError(f"{path} is missing. `reproduce` measures it again.") from error
    except (OSError, EOFError, ValueError, zlib.error) as error:
        cause = "unexpected content" if isinstance(error, ValidationError) else error
        raise InputError(f"{path} is damaged ({cause}). Remove it to measure again.") from error


def write(path: Path, document: Document) -> None:
    if path.suffix == ".gz":
        write_atomically(path, gzip.compress(document.model_dump_json().encode(), mtime=0))
    else:
        write_atomically(path, document.model_dump_json(indent=1) + "\n")


def _without_copies(found: dict[Path, _D], place_of: Callable[[_D], Path]) -> list[_D]:
    """Keeps one document for each place, and prefers the file that lies in that place.

    A file manager, or a program that syncs folders, leaves copies under other names.
    """
    kept: dict[Path, _D] = {}
    for path, document in found.items():
        if (place := place_of(document)) == path or place not in kept:
            kept[place] = document
    return list(kept.values())


class MachineFolder:
    """The folder results/MACHINE, which holds everything that was measured on one machine."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.machine_path = path / "machine.json"
        self._left_out_path = path / "left_out.json"

    @classmethod
    def below(cls, path: Path) -> list["MachineFolder"]:
        """Returns `path` if it is a machine's folder, or else those directly inside it."""
        found = [*path.glob("machine.json")] or visible_files(path, "*/machine.json")
        return [cls(file.parent) for file in found]

    @classmethod
    def with_results(cls, path: Path) -> list["MachineFolder"]:
        """Returns the folders with a finished study, at or in `path` or in `path`/results."""
        folders = cls.below(path) or cls.below(path / "results")
        if found := [f for f in folders if f._study_files() or f._inspection_files()]:
            return found
        raise InputError(f"{path} holds no finished study. `gapsbench reproduce` makes one.")

    def machine(self) -> Machine:
        return read(self.machine_path, Machine)

    def left_out(self) -> dict[str, str]:
        return read(self._left_out_path, LeftOut).reasons if self._left_out_path.exists() else {}

    def set_left_out(self, reasons: dict[str, str]) -> None:
        if reasons:
            write(self._left_out_path, LeftOut(reasons=reasons))
        else:
            self._left_out_path.unlink(missing_ok=True)

    def series_path(self, operation: str, backend: str, code: str) -> Path:
        """The file of a series. One that was begun in format 1 stays under its old name."""
        path, old_path = (
            self.path / "samples" / name / f"{backend}-{code}.json.gz"
            for name in (operation, migration.old_name(operation))
        )
        return old_path if old_path.exists() and not path.exists() else path

    def series(self, operation: str, backend: str, code: str) -> Series:
        """Reads a series, or returns an empty one if none is stored yet."""
        path = self.series_path(operation, backend, code)
        if path.exists():
            return read(path, Series)
        return Series(operation=operation, backend=backend, code=code)

    def all_series(self, operation: str) -> dict[Path, Series]:
        """Reads every series of an operation. A folder `bn254.*` may hold those of two curves."""
        found = {
            path: read(path, Series)
            for name in dict.fromkeys([operation, migration.old_name(operation)])
            for path in visible_files(self.path / "samples" / name, "*.json.gz")
        }
        return {path: series for path, series in found.items() if series.operation == operation}

    def add_cell(self, series: Series, cell: Cell) -> Path:
        """Stores a cell in place of earlier ones, but never a skipped cell in place of a time.

        A time also replaces those with fewer repetitions, so that all studies show the same one.
        """
        path = self.series_path(series.operation, series.backend, series.code)
        alike = [c for c in series.cells if c.batch == cell.batch]
        if isinstance(cell.result, Measured):
            replaced = [c for c in alike if cell.conditions.covers(c.conditions)]
        else:
            replaced = [c for c in alike if c.conditions == cell.conditions]
            if any(isinstance(other.result, Measured) for other in replaced):
                return path
        series.cells = [other for other in series.cells if other not in replaced] + [cell]
        write(path, series)
        return path

    def add_profile(self, series: Series, profile: Profile) -> None:
        series.profiles.insert(0, profile)  # Series.profile returns the first that matches.
        write(self.series_path(series.operation, series.backend, series.code), series)

    def inspection_path(self, study: str) -> Path:
        return self.path / "sass" / f"{study}.json.gz"

    def inspection(self, study: str) -> Inspection | None:
        path = self.inspection_path(study)
        return read(path, Inspection) if path.exists() else None

    def inspections(self) -> list[Inspection]:
        found = {path: read(path, Inspection) for path in self._inspection_files()}
        return _without_copies(found, lambda inspection: self.inspection_path(inspection.name))

    def studies(self, name: str | None = None) -> list[StudyRun]:
        """Reads the runs of all studies, or only those of the named one."""
        files = self._study_files()
        if name is not None:
            stem = self.path / "studies" / name
            files = [file for file in files if str(file).rsplit(".", 2)[0] == str(stem)]
        return _without_copies({path: read(path, StudyRun) for path in files}, self._study_path)

    def add_study(self, study: StudyRun) -> None:
        write(self._study_path(study), study)

    def update_study(self, runs: list[StudyRun]) -> None:
        """Stores new runs of one study, and removes the earlier runs that no longer fit them.

        An earlier run on another of our own back ends stays, unless the study's view, steps or
        claims were edited since. An earlier run of a library goes. The samples always stay.
        The runs of a threshold study belong together, so they are replaced as a whole, and never
        by runs that lack the GPU.
        """
        new_backends, is_threshold = {run.backend for run in runs}, runs[0].view == "threshold"
        others = [run for run in self.studies(runs[0].name) if run.backend not in new_backends]
        if is_threshold and any((run.backend, run.view) == ("cuda", "threshold") for run in others):
            return
        for run in runs:
            self.add_study(run)
        for run in others:
            if run.library or is_threshold or run.table_layout != runs[0].table_layout:
                self._study_path(run).unlink()

    def remove_study(self, name: str) -> None:
        for run in self.studies(name):
            self._study_path(run).unlink()

    def _study_files(self) -> list[Path]:
        return visible_files(self.path / "studies", "**/*.*.json")

    def _inspection_files(self) -> list[Path]:
        return visible_files(self.path / "sass", "**/*.json.gz")

    def _study_path(self, study: StudyRun) -> Path:
        return self.path / "studies" / f"{study.name}.{study.backend}.json"
