"""Has cli/notebooks.py carry out a request in a process of its own, and returns the reply."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from gapsbench.common import paths
from gapsbench.common.errors import InputError, JobError


def _plain(value: object) -> object:
    """What JSON cannot hold by itself: a path, a range, or one of NumPy's numbers or arrays."""
    if isinstance(value, os.PathLike):
        return os.path.join(os.curdir, value)
    return (
        list(value) if isinstance(value, range | set) else getattr(value, "tolist", value.__str__)()
    )


def call(name: str, **arguments: object) -> Any:  # noqa: ANN401
    """The process shows its progress on stderr. Its errors are raised here."""
    search = [str(paths.PACKAGE.parent)] if paths.CHECKOUT else []
    search += filter(None, [os.environ.get("PYTHONPATH")])
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(search)}
    with tempfile.NamedTemporaryFile(prefix="gapsbench-") as file:
        command = [sys.executable, "-P", "-m", "gapsbench.cli.notebooks", file.name]
        request = json.dumps([name, arguments], default=_plain).encode()
        if subprocess.run(
            command, input=request, stdout=subprocess.DEVNULL, env=environment
        ).returncode:
            raise JobError(f"gapsbench.{name} failed, as it says above.")
        reply = json.loads(Path(file.name).read_bytes())
    if "error" in reply:
        is_input = reply["exit_status"] == InputError.exit_status
        raise (InputError if is_input else JobError)(reply["error"])
    return reply["value"]
