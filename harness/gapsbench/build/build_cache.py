"""The build cache has a folder for each build, with an entry for each state of its sources."""

import gzip
import os
import shutil
import tempfile
import threading
import zlib
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from gapsbench.build.sources import Sources, file_hash, fingerprint, hash_of_our_sources
from gapsbench.common.files import replacing, write_atomically

_MANIFEST = "manifest.json"
_LOCKS: dict[Path, threading.Lock] = defaultdict(threading.Lock)


class _Manifest(BaseModel):
    """What a cache entry was built from, and what it holds."""

    sources: Sources
    key: str  # The hash of those sources when they were compiled.
    products: dict[str, str]  # The hash of each file of the entry.

    def is_current(self, folder: Path) -> bool:
        is_intact = all(file_hash(folder / name) == known for name, known in self.products.items())
        return is_intact and self.sources.key() == self.key


def entry_name(build_folder: Path, product: str) -> str:
    """The entry that was built from the sources as they are, or else the name for a new one.

    Only a compiler can list what a build reads, but the workflow must name the product beforehand.
    So a new entry is named by a hash of all our sources, and of the outdated entries, so that it
    never replaces one that another run may still be using.
    """
    outdated = sorted(file.parent for file in build_folder.glob(f"*/{product}"))
    for folder in outdated:
        with suppress(OSError, ValidationError):
            if _Manifest.model_validate_json((folder / _MANIFEST).read_bytes()).is_current(folder):
                return folder.name
    return fingerprint([hash_of_our_sources().encode(), *map(os.fsencode, outdated)])


def add(folder: Path, sources: Sources, key: str, files: list[Path]) -> None:
    """Copies a build's files to its entry. The product comes last, and completes the entry."""
    shutil.rmtree(folder, ignore_errors=True)
    hashes = {file.name: file_hash(file) for file in files}
    manifest = _Manifest(sources=sources, key=key, products=hashes)
    write_atomically(folder / _MANIFEST, manifest.model_dump_json())
    for file in files:
        with replacing(folder / file.name) as temporary:
            shutil.copy(file, temporary)


def files_read(folder: Path) -> list[str]:
    """The files that went into an entry. Our own have relative paths, and all others absolute."""
    return _Manifest.model_validate_json((folder / _MANIFEST).read_bytes()).sources.files


def derived_text(path: Path, make: Callable[[Path], str]) -> str:
    """Returns the text that is kept at `path`, beside a product. If there is none, `make` makes it.

    `make` is given a scratch folder. The file is compressed because gzip's checksum reveals damage.
    """
    with _LOCKS[path]:
        with suppress(OSError, EOFError, zlib.error):
            if text := gzip.decompress(path.read_bytes()).decode():
                return text
        with tempfile.TemporaryDirectory(prefix="gapsbench-") as scratch:
            text = make(Path(scratch))
        write_atomically(path, gzip.compress(text.encode(), compresslevel=1))
        return text
