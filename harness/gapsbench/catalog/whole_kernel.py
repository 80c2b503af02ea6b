"""The class WholeKernel: a user's source or library behind kernels/gapsbench/whole_kernel.h."""

import os
import re
from dataclasses import dataclass
from functools import cache

from gapsbench.catalog import user_code
from gapsbench.catalog.catalog import Switch
from gapsbench.common.errors import InputError

_VERSION = 1
_IN_A_SOURCE = re.compile(rb'^\s*GAPSBENCH_KERNEL\s*\(((?:\s*"[^"]*")+)\s*\)', re.MULTILINE)
_IN_A_LIBRARY = re.compile(rb"gapsbench whole kernel (\d+) (cpu|cuda) ([^\0]*)\0")


@dataclass(frozen=True)
class WholeKernel:
    label: str
    backend: str
    kernels: tuple[str, ...]  # Its operations, each perhaps with a workload: sm9.sign/fixed_key.
    is_built: bool
    switches: dict[str, Switch]  # The macros that a variant may set, and that `tune` varies.

    @property
    def operations(self) -> list[str]:
        return [name for name in self.kernels if "/" not in name]


def is_declared(label: str) -> bool:
    content = user_code.content_of(label)
    return bool(_IN_A_SOURCE.search(content) or _IN_A_LIBRARY.search(content))


def load(label: str) -> WholeKernel:
    found = os.stat(label)
    return _load(label, (found.st_ino, found.st_size, found.st_ctime_ns))


@cache
def _load(label: str, _version: tuple[int, ...]) -> WholeKernel:
    content, suffix = user_code.content_of(label), os.path.splitext(label)[1].lower()
    is_built = suffix not in (".cu", ".cpp", ".cxx", ".cc")
    if not (match := (_IN_A_LIBRARY if is_built else _IN_A_SOURCE).search(content)):
        raise InputError(
            f"{label} does not say what it computes. Its source needs a line such as "
            'GAPSBENCH_KERNEL("g1.mul"). `gapsbench new g1.mul FILE` writes a file to start from.'
        )
    if is_built and int(match[1]) != _VERSION:
        raise InputError(
            f"{label} was built for version {int(match[1])} of gapsbench/whole_kernel.h, and this "
            f"gapsbench has version {_VERSION}."
        )
    names = tuple(re.findall(r"[\w./]+", match.groups()[-1].decode("ascii", "replace")))
    if is_built:
        return WholeKernel(label, match[2].decode(), names, True, {})
    return WholeKernel(label, "cuda" if suffix == ".cu" else "cpu", names, False, _switches(label))


def _switches(label: str) -> dict[str, Switch]:
    switches = {}
    for name, text in user_code.directives(label, "switch"):
        values = text.replace(",", " ").split()
        if not (name and values and all(re.fullmatch(r"[\w.-]+", value) for value in values)):
            raise InputError(f"{label}: write a switch as `// gapsbench switch BLOCK: 128 256`.")
        switches[name] = Switch(summary="A macro.", values=[*values], default=values[0])
    return switches
