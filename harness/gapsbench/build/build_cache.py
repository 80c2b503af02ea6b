"""The build cache: a folder for each build, and in it one for each state of the build's sources."""

import gzip
import shutil
import tempfile
import threading
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from gapsbench.build.sources import Sources, file_hash
from gapsbench.catalog import catalog
from gapsbench.catalog.catalog import Value
from gapsbench.common.files import replacing, write_whole

_MANIFEST = "manifest.json"
_LOCKS: dict[Path, threading.Lock] = defaultdict(threading.Lock)


class _Manifest(BaseModel):
    """Written last, so a folder without one is not finished."""

    sources: Sources
    switch_values: dict[str, list[Value]]  # As switches.hpp declared them.
    products: dict[str, str]  # The hash of each file.

    def is_current(self, folder: Path) -> bool:
        return (
            self.sources.key() == folder.name
            and all(file_hash(folder / name) == known for name, known in self.products.items())
            and self._switches_have_only_gained_values()
        )

    def _switches_have_only_gained_values(self) -> bool:
        """A unit's code may name any switch's values and compare their order."""
        declared = {name: switch.values for name, switch in catalog.switches().items()}
        return all(
            [value for value in declared.get(name, []) if value in values] == values
            for name, values in self.switch_values.items()
        )


def find(build_folder: Path) -> str:
    """The key of the whole product that was built from the sources as they are, or nothing."""
    for file in build_folder.glob(f"*/{_MANIFEST}"):
        with suppress(OSError, ValidationError):
            if _Manifest.model_validate_json(file.read_bytes()).is_current(file.parent):
                return file.parent.name
    return ""


def add(folder: Path, sources: Sources, products: Iterable[Path], has_switches: bool) -> None:
    """Copies a build's files to the folder that `sources.key()` names, over any damaged ones."""
    shutil.rmtree(folder, ignore_errors=True)
    hashes = {}
    for product in products:
        with replacing(folder / product.name) as temporary:
            shutil.copy(product, temporary)
        hashes[product.name] = file_hash(product)
    switches = catalog.switches().items() if has_switches else ()
    values = {name: switch.values for name, switch in switches if isinstance(switch.default, str)}
    manifest = _Manifest(sources=sources, switch_values=values, products=hashes)
    write_whole(folder / _MANIFEST, manifest.model_dump_json())


def derived_text(path: Path, make: Callable[[Path], str]) -> str:
    """A text that is kept beside a product. `make` gets a scratch folder to make it in.

    It is compressed for gzip's checksum, by which a damaged file is made again.
    """
    with _LOCKS[path]:
        with suppress(OSError, EOFError, zlib.error):
            if text := gzip.decompress(path.read_bytes()).decode():
                return text
        with tempfile.TemporaryDirectory(prefix="gapsbench-") as scratch:
            text = make(Path(scratch))
        write_whole(path, gzip.compress(text.encode(), compresslevel=1))
        return text
