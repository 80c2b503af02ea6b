"""Which of our files a source includes, and a hash of their content. File times play no part."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gapsbench import paths

_INCLUDE = re.compile(rb'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)


class _Source(NamedTuple):
    place: Path
    content: bytes
    includes: list[Path]


def _read(file: Path) -> _Source:
    content = file.read_bytes()
    folders = (file.parent, paths.HARNESS, paths.KERNELS, paths.BASELINES)
    named = (folder / name.decode() for name in _INCLUDE.findall(content) for folder in folders)
    return _Source(file.resolve(), content, [path for path in named if path.is_file()])


_reader: ContextVar[Callable[[Path], _Source]] = ContextVar("reader", default=_read)


@contextmanager
def read_once() -> Iterator[None]:
    """For naming many builds at a time. A file that changes meanwhile fails its build."""
    token = _reader.set(cache(_read))
    try:
        yield
    finally:
        _reader.reset(token)


def with_includes(files: Iterable[Path]) -> dict[Path, bytes]:
    """The files and all that they include, on either side of any #if."""
    found: dict[Path, bytes] = {}
    pending, read = list(files), cache(_reader.get())
    while pending:
        source = read(pending.pop())
        if source.place not in found:
            found[source.place] = source.content
            pending += source.includes
    return found


def fingerprint(parts: Iterable[bytes]) -> str:
    whole = hashlib.sha256()
    for part in parts:
        whole.update(hashlib.sha256(part).digest())
    return whole.hexdigest()[:16]
