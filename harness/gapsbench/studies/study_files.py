"""Finds the studies that a user names, and reads them."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from gapsbench.common import paths
from gapsbench.common.errors import InputError, unknown
from gapsbench.common.files import visible_files
from gapsbench.common.user_yaml import Yaml
from gapsbench.studies.study import Study
from gapsbench.studies.study_checks import CheckedStudy
from gapsbench.studies.study_keys import PUBLISHED

_SHOWN_ERRORS = 10


def _explain(error: ErrorDetails, file: Yaml | None) -> str:
    where = ", ".join(f"entry {p + 1}" if isinstance(p, int) else p for p in error["loc"])
    message = str(error.get("ctx", {}).get("error", error["msg"] + "."))
    place = file.place(error["loc"], message) if file else ""
    return ": ".join(filter(None, [place, where, message]))


def from_keys(keys: object, file: Yaml | None = None) -> Study:
    try:
        return CheckedStudy.model_validate(keys)
    except ValidationError as error:
        lines = [_explain(found, file) for found in error.errors()[:_SHOWN_ERRORS]]
        more = error.error_count() - len(lines)
        raise InputError("\n".join(lines + [f"And {more:,} more."] * bool(more))) from error


def load(path: Path) -> Study:
    file = Yaml(path)
    return from_keys(file.data, file)


def built_in() -> dict[str, Path]:
    files = (path for path in visible_files(paths.CONFIGS, "*/*.yaml") if path.name != PUBLISHED)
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
    """The studies' files by name, from papers (`gaps`), tables (`gaps/table4`) and paths."""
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
    """Where the user's own files lie, as seen from `out`: a project may move with its results."""
    own = {name: path for name, path in files.items() if name not in built_in()}
    return {name: os.path.relpath(path.resolve(), out.resolve()) for name, path in own.items()}
