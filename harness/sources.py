"""Which of our files a source includes, and a hash of their content. File times play no part."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from gapsbench import paths

_INCLUDE = re.compile(rb'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)


def with_includes(files: Iterable[Path]) -> dict[Path, bytes]:
    """The files and all that they include, on either side of any #if."""
    found: dict[Path, bytes] = {}
    pending = list(files)
    while pending:
        file = pending.pop()
        if file.resolve() in found:
            continue
        content = found[file.resolve()] = file.read_bytes()
        for name in _INCLUDE.findall(content):
            folders = (file.parent, paths.HARNESS, paths.KERNELS, paths.BASELINES)
            pending += [path for folder in folders if (path := folder / name.decode()).is_file()]
    return found


def fingerprint(parts: Iterable[bytes]) -> str:
    whole = hashlib.sha256()
    for part in parts:
        whole.update(hashlib.sha256(part).digest())
    return whole.hexdigest()[:16]
