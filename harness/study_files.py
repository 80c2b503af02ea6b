"""Finds the studies that a user names, and reads them."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from gapsbench import paths
from gapsbench.errors import InputError, unknown
from gapsbench.harness import yaml_text
from gapsbench.harness.study import Study
from gapsbench.harness.study_keys import PUBLISHED


def _explain(error: ErrorDetails) -> str:
    where = ", ".join(f"entry {p + 1}" if isinstance(p, int) else p for p in error["loc"])
    message = str(error.get("ctx", {}).get("error", error["msg"] + "."))
    return f"{where}: {message}" if where else message


def from_keys(keys: object, origin: str = "") -> Study:
    try:
        return Study.model_validate(keys)
    except ValidationError as error:
        raise InputError("\n".join(f"{origin}{_explain(e)}" for e in error.errors())) from error


def load(path: Path) -> Study:
    return from_keys(yaml_text.load(path), f"{path}: ")


def built_in() -> dict[str, Path]:
    files = sorted(path for path in paths.CONFIGS.glob("*/*.yaml") if path.name != PUBLISHED)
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


def resolve(requests: Sequence[str]) -> dict[str, Study]:
    """Studies by name, from papers (`gaps`), tables (`gaps/table4`) and paths."""
    files: dict[str, Path] = {}
    for request in requests:
        for name, path in _files(request).items():
            if files.setdefault(name, path).resolve() != path.resolve():
                raise InputError(f"{files[name]} and {path} would both be '{name}'. Rename one.")
    return {name: load(path) for name, path in files.items()}
