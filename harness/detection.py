"""What CMake found out about a set of compilers, kept for the next build.

Finding it out takes as long as compiling a small unit. A CMake that does not take it up finds it
out again.
"""

import json
import threading
from collections.abc import Iterable
from pathlib import Path

from gapsbench import paths
from gapsbench.files import write_whole
from gapsbench.harness import sources

_writing = threading.Lock()  # The threads of a process share write_whole's temporary name.


class Detection:
    def __init__(self, facts: Iterable[str]) -> None:
        self._path = paths.cache() / f"cmake-{sources.fingerprint(map(str.encode, facts))}.json"

    def restore(self, folder: Path) -> list[str]:
        """Puts it into a new build folder, and gives the options that make CMake trust it."""
        try:
            files: dict[str, str] = json.loads(self._path.read_bytes())
        except (OSError, ValueError):
            return []
        for name, text in files.items():
            write_whole(folder / name, text)
        return ["-DCMAKE_PLATFORM_INFO_INITIALIZED=1"]

    def keep(self, folder: Path) -> None:
        """From a folder in which a build has succeeded."""
        found = folder.glob("CMakeFiles/[0-9]*/CMake*.cmake")
        files = {str(file.relative_to(folder)): file.read_text("utf-8") for file in found}
        with _writing:
            write_whole(self._path, json.dumps(files))
