"""Finds the libraries of the baselines: an installed copy if there is one, or else a wheel's."""

import os
import subprocess
import sysconfig
import tempfile
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

from gapsbench.catalog import catalog
from gapsbench.common import paths
from gapsbench.host import toolchain


class UnavailableError(Exception):
    """A library cannot be measured. The message says why, and what to do about it."""


@dataclass(frozen=True)
class Copy:
    """One copy of a library on this machine."""

    file: Path
    headers: Path | None
    source: str  # Where the copy comes from, in words.


def _installed(name: str, root: str) -> tuple[Path | None, Path | None]:
    """Has CMake look for the library's file and for the folder of its headers."""
    library = catalog.libraries()[name]
    definitions = {
        "PACKAGE": name,
        "ROOT": os.path.abspath(os.path.expanduser(root)) if root else "",
        "NAMES": ";".join(library.files),
        "HEADER": library.header,
        "CMAKE_LIBRARY_ARCHITECTURE": sysconfig.get_config_var("MULTIARCH") or "",
        "CMAKE_MAKE_PROGRAM": toolchain.require("ninja").path,
    }
    with tempfile.TemporaryDirectory(prefix="gapsbench-") as folder:
        project = (paths.BASELINES / "find").resolve()
        command = [toolchain.require("cmake").path, "-G", "Ninja", "-S", str(project), "-B", folder]
        command += [f"-D{key}={value}" for key, value in definitions.items()]
        result = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if result.returncode:
            raise UnavailableError(f"CMake could not look for it ({result.stderr.strip()[:300]})")
        lines = os.fsdecode(Path(folder, "found.txt").read_bytes()).splitlines()
    file, headers = (Path(line) if os.path.isabs(line) else None for line in lines)
    return file, headers


def _in_wheel(wheel: str) -> Copy | None:
    try:
        package = metadata.distribution(wheel)
    except metadata.PackageNotFoundError:
        return None
    files = (Path(str(file.locate())) for file in package.files or [] if file.suffix == ".so")
    source = f"the wheel {wheel} {package.version}"
    return next((Copy(file.absolute(), None, source) for file in files if file.exists()), None)


@cache
def locate(name: str) -> Copy:
    """Finds a library, or raises UnavailableError. If NAME_ROOT is set, only that folder counts."""
    library, variable = catalog.libraries()[name], f"{name.upper()}_ROOT"
    root = os.environ.get(variable) or os.environ.get(f"{name}_ROOT", "")
    file, headers = _installed(name, root)
    if file and library.header and not headers:
        raise UnavailableError(f"{file} comes without {library.header}")
    if file and not library.header and file.suffix == ".a":
        raise UnavailableError(f"{file} is static, and the adapter needs the shared library")
    if file:
        return Copy(file, headers, "an installed copy")
    if root:
        raise UnavailableError(f"{variable} is '{root}', which holds no lib{library.files[0]}")
    if library.wheel and (copy := _in_wheel(library.wheel)):
        return copy
    wheel = f", or install the wheel {library.wheel}" if library.wheel else ""
    raise UnavailableError(f"no copy was found. Set {variable} to where one is installed{wheel}")
