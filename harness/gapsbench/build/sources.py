"""Lists and hashes the files that a build has read, as the compiler, the linker and CMake say.

A cached product is used only while the content of all those files is unchanged.
"""

import hashlib
import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import pairwise
from pathlib import Path

from pydantic import BaseModel

from gapsbench.common import paths
from gapsbench.host import toolchain

SEARCH_PATH_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH")

_ROOT = str(paths.ROOT)
_OUR_FOLDERS = tuple(f"{_ROOT}/{name}/" for name in ("harness/native", "kernels", "baselines"))
_SEARCH_OPTION = re.compile(r"(?:-I|-L|-isystem|-iquote|-idirafter)=?(.*)")
_OPTIONAL_HEADER = re.compile(rb'__has_include\w*\s*\(\s*["<]([^">]+)')


def fingerprint(parts: Iterable[bytes]) -> str:
    """A short hash of a sequence of byte strings."""
    whole = hashlib.sha256()
    for part in parts:
        whole.update(hashlib.sha256(part).digest())
    return whole.hexdigest()[:16]


@cache
def _hash_of_version(path: str, *_version: int) -> str:
    """Hashes a file once per version. The numbers in `_version` change whenever the file does."""
    return fingerprint([Path(path).read_bytes()])


def file_hash(path: str | Path) -> str:
    """The hash of a file's content, or an empty string if the file cannot be read."""
    try:
        found = os.stat(path)
        return _hash_of_version(str(path), found.st_ino, found.st_size, found.st_ctime_ns)
    except OSError:
        return ""


def hash_of_our_sources() -> str:
    """A hash of this checkout's C++ and CMake files, with their paths."""
    walks = (os.walk(folder) for folder in _OUR_FOLDERS)
    files = sorted(f"{top}/{name}" for walk in walks for top, _, names in walk for name in names)
    return fingerprint(os.fsencode(f"{file} {file_hash(file)}") for file in files)


def portable(path: str) -> str:
    """Makes a path of our own sources relative, so that two checkouts can share a cache."""
    return os.path.relpath(path, _ROOT) if f"{path}/".startswith(_OUR_FOLDERS) else path


class Sources(BaseModel):
    """The files that one build read, and the folders in which the tools looked for files."""

    files: list[str]
    search_folders: list[str]
    sought_names: list[str]  # Each part of the path of each file that was read or looked for.

    @classmethod
    def of_build(cls, folder: Path, log: str, compiler: str) -> "Sources":
        """Asks Ninja what the build in `folder` read. The linker's inputs are in the `log`."""
        words = shlex.split(_ninja(folder, "commands"))
        dependencies = _ninja(folder, "deps")
        listed = dependencies + log
        if (folder / "CMakeCache.txt").exists():
            listed += _ninja(folder, "query", "build.ninja")  # The files that CMake read.
        named = [line.lstrip(" |") for line in listed.splitlines()]
        named += [word[1:] for word in words if word.startswith("@")]  # Files of more options.
        files = [path for path in _outside(folder, named) if os.path.isfile(path)]

        options = ((_SEARCH_OPTION.fullmatch(word), after) for word, after in pairwise(words))
        searched = [option[1] or after for option, after in options if option]
        for variable in SEARCH_PATH_VARIABLES:
            searched += os.environ.get(variable, "").split(os.pathsep)
        searched += _default_header_folders(compiler)
        # A header in quotes is sought beside the file that includes it, before anywhere else.
        below = tuple(f"{path}/" for path in _outside(folder, searched))
        compiled = _outside(folder, map(str.strip, dependencies.splitlines()))
        searched += [os.path.dirname(path) for path in compiled if not path.startswith(below)]

        sought = [portable(path) for path in files]
        for path in files:
            sought += map(os.fsdecode, _OPTIONAL_HEADER.findall(Path(path).read_bytes()))
        return cls(
            files=[portable(path) for path in files],
            search_folders=[portable(path) for path in _outside(folder, searched)],
            sought_names=sorted({name for path in sought for name in path.split("/")}),
        )

    def key(self) -> str:
        """A hash of the files as they are now, and of any that a build would find instead."""
        facts = [f"{file} {file_hash(os.path.join(_ROOT, file))}" for file in self.files]
        names = set(self.sought_names)
        facts += [path for folder in self.search_folders for path in _findable(folder, names)]
        return fingerprint([os.fsencode("\n".join(facts))])

    def changed_since(self, nanoseconds: int) -> bool:
        """Whether a file was written after that moment, perhaps after the compiler had read it."""
        return any(Path(_ROOT, file).stat().st_ctime_ns > nanoseconds for file in self.files)


def _ninja(folder: Path, *tool: str) -> str:
    command = [toolchain.require("ninja").path, "-t", *tool]
    return os.fsdecode(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)


@cache
def _default_header_folders(compiler: str) -> list[str]:
    """The folders in which a C++ compiler looks for headers without being told to."""
    command = [compiler, "-E", "-Wp,-v", "-x", "c++", os.devnull]
    listing = os.fsdecode(subprocess.run(command, capture_output=True).stderr)
    return re.findall(r"^ (/.*)", listing, re.MULTILINE)


def is_of_system(file: str, compiler: str) -> bool:
    """Whether a file that a build has read is a library, or a header that the compiler brings."""
    folders = tuple(os.path.realpath(folder) + "/" for folder in _default_header_folders(compiler))
    return os.path.realpath(file).startswith(folders) or bool(re.search(r"\.(o|a|so[.\d]*)$", file))


def _outside(folder: Path, named: Iterable[str]) -> list[str]:
    """The absolute paths outside a build's folder. The build's name covers the files inside."""
    absolute = {path for path in named if os.path.isabs(path)}
    return sorted(path for path in absolute if not f"{path}/".startswith(f"{folder}/"))


def _findable(folder: str, names: set[str], depth: int = 8) -> Iterator[str]:
    """The paths below a folder that consist of these names. `depth` ends a loop of symlinks."""
    with suppress(OSError):  # The path is not a folder.
        for name in sorted(names.intersection(os.listdir(os.path.join(_ROOT, folder)))):
            yield f"{folder}/{name}"
            if depth:
                yield from _findable(f"{folder}/{name}", names, depth - 1)
