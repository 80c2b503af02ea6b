"""What a build has read, by the account of the compiler, the linker and CMake.

A cached product is used only while all of that is unchanged. File times decide nothing.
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
_DEFAULT_FOLDERS = re.compile(r'_IMPLICIT_INCLUDE_DIRECTORIES "(.*)"')
_OPTIONAL_HEADER = re.compile(rb'__has_include\w*\s*\(\s*["<]([^">]+)')


def fingerprint(parts: Iterable[bytes]) -> str:
    whole = hashlib.sha256()
    for part in parts:
        whole.update(hashlib.sha256(part).digest())
    return whole.hexdigest()[:16]


@cache
def _hash_of_version(path: str, *_version: int) -> str:
    return fingerprint([Path(path).read_bytes()])


def file_hash(path: str | Path) -> str:
    """The hash of a file's content, or nothing if it cannot be read."""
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
    """Our own files are named from the project's root, so that two checkouts can share a cache."""
    return os.path.relpath(path, _ROOT) if f"{path}/".startswith(_OUR_FOLDERS) else path


class Sources(BaseModel):
    """The files that one build read, and the folders in which it looked for them."""

    files: list[str]
    search_folders: list[str]
    sought_names: list[str]  # Each part of the path of a file that was read or asked for.

    @classmethod
    def of_build(cls, folder: Path, log: str) -> "Sources":
        """Asks Ninja after a build in `folder`. The linker has listed its inputs in the log."""
        words = shlex.split(_ninja(folder, "commands"))
        dependencies = _ninja(folder, "deps")
        listed = f"{dependencies}{_ninja(folder, 'query', 'build.ninja')}{log}"
        named = [line.lstrip(" |") for line in listed.splitlines()]
        named += [word[1:] for word in words if word.startswith("@")]  # Files of more options.
        files = [path for path in _outside(folder, named) if os.path.isfile(path)]

        options = ((_SEARCH_OPTION.fullmatch(word), after) for word, after in pairwise(words))
        searched = [option[1] or after for option, after in options if option]
        for variable in SEARCH_PATH_VARIABLES:
            searched += os.environ.get(variable, "").split(os.pathsep)

        for detected in folder.glob("CMakeFiles/*/CMake*Compiler.cmake"):
            searched += ";".join(_DEFAULT_FOLDERS.findall(detected.read_text())).split(";")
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
        """A hash of the files as they are now, and of any that could be found in their place."""
        facts = [f"{file} {file_hash(os.path.join(_ROOT, file))}" for file in self.files]
        names = set(self.sought_names)
        facts += [path for folder in self.search_folders for path in _findable(folder, names)]
        return fingerprint([os.fsencode("\n".join(facts))])

    def changed_since(self, nanoseconds: int) -> bool:
        """Whether a file was written after that moment, so the compiler may have read another."""
        return any(Path(_ROOT, file).stat().st_ctime_ns > nanoseconds for file in self.files)


def _ninja(folder: Path, *tool: str) -> str:
    command = [toolchain.require("ninja").path, "-t", *tool]
    return os.fsdecode(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)


def _outside(folder: Path, named: Iterable[str]) -> list[str]:
    """What lies in the build's own folder is generated, from facts that name the build."""
    absolute = {path for path in named if os.path.isabs(path)}
    return sorted(path for path in absolute if not Path(path).is_relative_to(folder))


def _findable(folder: str, names: set[str], depth: int = 8) -> Iterator[str]:
    """The paths below a folder that are made of these names. The depth ends a loop of links."""
    with suppress(OSError):  # It is a file, or it is absent.
        for name in sorted(names.intersection(os.listdir(os.path.join(_ROOT, folder)))):
            yield f"{folder}/{name}"
            if depth:
                yield from _findable(f"{folder}/{name}", names, depth - 1)
