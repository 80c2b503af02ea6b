"""Finds the studies that a user names, and reads them."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from gapsbench.catalog import user_code
from gapsbench.common import paths
from gapsbench.common.errors import InputError, unknown
from gapsbench.common.files import visible_files
from gapsbench.common.user_yaml import YamlFile
from gapsbench.common.yaml_models import validate
from gapsbench.results import published
from gapsbench.studies.study import Study
from gapsbench.studies.study_checks import CheckedStudy


def from_keys(keys: object) -> Study:
    return validate(CheckedStudy, keys)


def load(path: Path) -> Study:
    file = YamlFile(path)
    with user_code.relative_to(path.parent):
        return validate(CheckedStudy, file.data, file)


def built_in() -> dict[str, Path]:
    files = (p for p in visible_files(paths.CONFIGS, "*/*.yaml") if p.name != published.FILE)
    return {f"{path.parent.name}/{path.stem}": path for path in files}


def _files(request: str) -> dict[str, Path]:
    known, key = built_in(), request.strip().lower().rstrip("/")
    if named := {name: path for name, path in known.items() if key in (name, name.split("/")[0])}:
        return named
    path = Path(request)
    if path.is_file() or path.suffix.lower() in (".yaml", ".yml"):
        ours = {name: file for name, file in known.items() if file.resolve() == path.resolve()}
        return ours or {path.stem.strip(". ") or "study": path}
    raise unknown("study", request, sorted({*known, *(name.split("/")[0] for name in known)}))


def locate(requests: Sequence[str]) -> dict[str, Path]:
    """Maps study names to files. A request is a path, or a name like `gaps` or `gaps/table4`."""
    files: dict[str, Path] = {}
    for request in requests:
        for name, path in _files(request).items():
            if files.setdefault(name, path).resolve() != path.resolve():
                raise InputError(f"{files[name]} and {path} would both be '{name}'. Rename one.")
    return files


def load_all(files: Mapping[str, Path]) -> dict[str, Study]:
    return {name: load(path) for name, path in files.items()}


def resolve(requests: Sequence[str]) -> dict[str, Study]:
    return load_all(locate(requests))


def sources(files: Mapping[str, Path], out: Path) -> dict[str, str]:
    """The paths of the user's own files, relative to `out` so that both can be moved together."""
    own = {name: path for name, path in files.items() if name not in built_in()}
    return {name: os.path.relpath(path.resolve(), out.resolve()) for name, path in own.items()}
