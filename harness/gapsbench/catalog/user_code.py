"""Finds the files of a user's own code, and reads what they declare (docs/reference/interfaces.md).

A file is known by its label: a path that leads to it from the working folder.
"""

import hashlib
import os
import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import pairwise
from pathlib import Path

from gapsbench.common.errors import InputError, explain

HEADER = re.compile(r"\.(hpp|hxx|hh|h|cuh)$", re.IGNORECASE)
KERNEL = re.compile(r"\.(cu|cpp|cxx|cc|so(\.\d+)*)$", re.IGNORECASE)
CURVE = re.compile(r"\.ya?ml$", re.IGNORECASE)

_PATH_OPTION = re.compile(r"-I|-L|-isystem|-iquote|-include")
_written_in: ContextVar[Path] = ContextVar("written_in", default=Path())


@contextmanager
def relative_to(folder: Path) -> Iterator[None]:
    """Within the block, a relative path starts from this folder, as one in a study's file does."""
    token = _written_in.set(folder)
    try:
        yield
    finally:
        _written_in.reset(token)


def label_of(written: str) -> str:
    """The label of the file that a user has named. Raises unless that file can be read."""
    label = str(_written_in.get() / os.path.expanduser(written.strip()))
    if re.search(r'["\\\n]', os.path.abspath(label)):
        raise InputError(f"{label!r} cannot be compiled: its path has a quote or a backslash.")
    content_of(label, limit=0)
    return label if label.startswith(("/", "../")) else f"./{label}"


def content_of(label: str, limit: int = -1) -> bytes:
    try:
        with open(label, "rb") as file:
            return file.read(limit)
    except OSError as error:
        raise InputError(explain(error)) from error


def digest_of(label: str) -> str:
    return hashlib.sha256(content_of(label)).hexdigest()


def directives(label: str, kind: str) -> list[tuple[str, str]]:
    """The name and the text of each comment of the form `// gapsbench KIND [NAME]: TEXT`."""
    text = content_of(label).decode("utf-8-sig", "surrogateescape")
    found = re.findall(r"^\s*// *gapsbench +(\w+) *(\w*) *:(.*)", text, re.MULTILINE)
    if other := next((k for k, _, _ in found if k not in ("flags", "link", "switch")), None):
        raise InputError(f"{label}: after `// gapsbench` comes flags, link or switch, not {other}.")
    return [(name, rest.strip()) for own, name, rest in found if own == kind]


def flags_of(label: str, kind: str = "flags") -> list[str]:
    """A file's flags, with variables expanded. A relative path starts from the file's folder."""
    try:
        words = [word for _, text in directives(label, kind) for word in shlex.split(text)]
    except ValueError as error:
        raise InputError(f"{label}: its {kind} cannot be split into words: {error}.") from error
    if unset := [n for n in re.findall(r"\$\{?(\w+)", " ".join(words)) if n not in os.environ]:
        raise InputError(f"{label}: its {kind} need the variable {unset[0]}, which is not set.")
    folder = os.path.dirname(os.path.abspath(label))

    def absolute(path: str) -> str:
        return os.path.normpath(os.path.join(folder, os.path.expanduser(path)))

    flags = []
    for before, word in pairwise(["", *map(os.path.expandvars, words)]):
        option = _PATH_OPTION.match(word)
        if option and option[0] != word:
            flags.append(option[0] + absolute(word[option.end() :]))
        elif _PATH_OPTION.fullmatch(before) or re.fullmatch(r"[^-].*\.(a|o|so[.\d]*)", word):
            flags.append(absolute(word))
        else:
            flags.append(word)
    return flags
