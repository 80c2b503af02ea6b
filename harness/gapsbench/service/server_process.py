"""Runs a server as a child process, for as long as a block of code needs it."""

import os
import select
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from gapsbench.checks.reference_pool import end_with_parent
from gapsbench.common.errors import JobError
from gapsbench.host import machine

_START_SECONDS = 300


class RunningServer(NamedTuple):
    process: subprocess.Popen[bytes]
    port: int


@contextmanager
def running(program: Path, config: bytes, command: str = "serve") -> Iterator[RunningServer]:
    """Starts a server, and kills it at the end. Raises JobError then if the server had failed."""
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stderr:
        stdin.write(config)
        stdin.seek(0)
        with subprocess.Popen(
            [program, command],
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=stderr,
            env=os.environ | machine.one_gpu_environment(),
            preexec_fn=end_with_parent,
        ) as process:
            try:
                out = process.stdout
                ready = out and select.select([out], [], [], _START_SECONDS)[0] and out.readline()
                if ready:
                    yield RunningServer(process, int(ready.split()[-1]))
            finally:
                process.kill()
                status = process.wait()
                stderr.seek(0)
                message = stderr.read(4000).decode(errors="replace").strip().removeprefix("error: ")
                if not ready or message or status not in (0, -signal.SIGKILL):
                    raise JobError(f"the server failed: {message or f'its status is {status}'}")
