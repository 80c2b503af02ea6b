"""Reads files, a user's within a limit on their size, and writes files atomically."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from gapsbench.common.errors import InputError

MAX_NESTING = 16  # How deep the lists and mappings of a user's file may nest.


def read_bytes(path: Path, limit: int) -> bytes:
    """Reads a user's file, or refuses it at once if it has more than `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > limit:
        size = f"{limit >> 20} MiB" if limit >> 20 else f"{limit >> 10} KiB"
        raise InputError(f"{path} is larger than {size}, which is the limit. Split it.")
    return data


def read_own_yaml(path: Path) -> dict[str, Any]:
    """Reads a YAML file of the project, with libyaml if PyYAML has it: that is ten times faster."""
    try:
        return dict(yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
    except yaml.YAMLError as error:
        raise InputError(f"{path.parent.name}/{path.name}: {error}") from error


def visible_files(folder: Path, pattern: str) -> list[Path]:
    """The matching files, without hidden ones such as Jupyter's checkpoints or a Mac's ._ files."""
    found = sorted(folder.glob(pattern))
    return [p for p in found if not any(part[0] == "." for part in p.relative_to(folder).parts)]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a temporary path, which is renamed to `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield temporary
        with temporary.open("rb") as file:
            os.fsync(file.fileno())  # A network file system may report a full disk only here.
        temporary.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        temporary.unlink(missing_ok=True)


def write_atomically(path: Path, content: str | bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(content.encode() if isinstance(content, str) else content)


def write_new(path: Path, content: str) -> None:
    """Writes a file atomically, or raises FileExistsError if its name is taken."""
    path.touch(exist_ok=False)
    try:
        write_atomically(path, content)
    except OSError:
        path.unlink()
        raise
