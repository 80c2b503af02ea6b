"""What CMake found out about a set of compilers, kept for the next build.

Finding it out takes as long as compiling a small unit.
"""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from gapsbench.build import sources
from gapsbench.common import paths
from gapsbench.common.files import write_atomically

_CACHE = "CMakeCache.txt"
# Its entries for tools such as nm, for its own version, and the one that makes CMake trust it.
_ENTRIES = r"\w+:FILEPATH|UNAME|EXECUTABLE_FORMAT|CACHE_\w+_VERSION|PLATFORM_INFO_INITIALIZED"
_DETECTED = re.compile(rf"^CMAKE_(?:{_ENTRIES})\b.*\n", re.MULTILINE)


class Detection:
    def __init__(self, facts: Iterable[str]) -> None:
        self._path = paths.cache() / f"cmake-{sources.fingerprint(map(str.encode, facts))}.json"

    def restore(self, folder: Path) -> bool:
        """Puts it into a new build folder, if it has been kept."""
        try:
            files: dict[str, str] = json.loads(self._path.read_bytes())
        except (OSError, ValueError):
            return False
        for name, text in files.items():
            write_atomically(folder / name, text)
        return True

    def keep(self, folder: Path) -> None:
        """From a folder in which a build has succeeded."""
        found = folder.glob("CMakeFiles/[0-9]*/CMake*.cmake")
        files = {str(file.relative_to(folder)): file.read_text("utf-8") for file in found}
        files[_CACHE] = "".join(_DETECTED.findall((folder / _CACHE).read_text("utf-8")))
        write_atomically(self._path, json.dumps(files))
