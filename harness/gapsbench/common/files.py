"""Reading a user's files within a limit, and writing files whole or not at all."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gapsbench.common.errors import InputError

MAX_NESTING = 16  # Of lists and mappings in a user's file.


def read_bytes(path: Path, limit: int) -> bytes:
    """A user's file, which is refused at once if it has more than `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > limit:
        size = f"{limit >> 20} MiB" if limit >> 20 else f"{limit >> 10} KiB"
        raise InputError(f"{path} is larger than {size}, which is the limit. Split it.")
    return data


def visible_files(folder: Path, pattern: str) -> list[Path]:
    """Without what other programs hide there, such as Jupyter's checkpoints or a Mac's ._ files."""
    found = sorted(folder.glob(pattern))
    return [p for p in found if not any(part[0] == "." for part in p.relative_to(folder).parts)]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path that becomes `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield temporary
        with temporary.open("rb") as file:
            os.fsync(file.fileno())  # A network's disk may only now turn out to be full.
        temporary.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        temporary.unlink(missing_ok=True)


def write_atomically(path: Path, content: str | bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(content.encode() if isinstance(content, str) else content)


def write_new(path: Path, content: str) -> None:
    """Writes a file whole, or raises FileExistsError if its name is taken."""
    path.touch(exist_ok=False)
    try:
        write_atomically(path, content)
    except OSError:
        path.unlink()
        raise
