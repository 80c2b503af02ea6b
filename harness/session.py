"""Drives a runner process. Its requests are listed in harness/runner/main.cpp."""

import os
import shlex
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import IO, NoReturn, cast

from gapsbench.errors import JobError
from gapsbench.harness import catalog
from gapsbench.harness.kinds import size_of
from gapsbench.records import Timing


class OutOfMemoryError(JobError):
    """The host or the device has no room for the batch. The session is over."""


class Session:
    """One process, and so one CUDA context, for any number of units."""

    def __init__(self, runner: Path, units: Sequence[Path]) -> None:
        self._units = list(dict.fromkeys(units))
        self._slots = 0
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115 (closed in __exit__)
        launcher = shlex.split(os.environ.get("GAPSBENCH_LAUNCHER", ""))
        self._process = subprocess.Popen(
            [*launcher, runner, *self._units],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            # Google Benchmark takes options from the environment, such as dropping samples.
            env={k: v for k, v in os.environ.items() if not k.startswith("BENCHMARK_")},
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)

    def __enter__(self) -> "Session":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if error:
            self._process.kill()
        with suppress(BrokenPipeError):
            self._requests.close()
        with self._stderr, self._replies:
            if self._process.wait() != 0 and not error:
                self._died()

    def open(self, unit: Path, operation: str, base: bytes = b"") -> "Kernel":
        self._slots += 1
        return Kernel(self, self._slots, self._units.index(unit), operation, base)

    def request(self, *words: object, data: bytes | None = None) -> list[str]:
        line = " ".join(map(str, words if data is None else (*words, len(data))))
        with suppress(BrokenPipeError):  # The reply, or its absence, says why.
            self._requests.write(f"{line}\n".encode())
            self._requests.write(data or b"")
            self._requests.flush()
        status, _, rest = self._replies.readline().decode(errors="replace").strip().partition(" ")
        if status == "memory":
            raise OutOfMemoryError(f"out of memory ({rest})")
        if not status:
            self._died()
        if status != "ok":
            raise JobError(f"the runner failed: {rest if status == 'error' else status + rest}")
        return rest.split()

    def receive(self, size: int) -> bytes:
        data = self._replies.read(size)
        if len(data) != size:
            self._died()
        return data

    def _died(self) -> NoReturn:
        status = self._process.wait()
        self._stderr.seek(0)
        said = self._stderr.read().decode(errors="replace").strip()[-1000:]
        how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        raise JobError(f"the runner stopped ({how}). {said}".strip())


class Kernel:
    """An operation that is open in a session."""

    def __init__(self, session: Session, slot: int, unit: int, operation: str, base: bytes) -> None:
        self._session, self._slot = session, slot
        shape = session.request("open", slot, unit, operation, data=base)
        self.input_bytes, self.output_bytes, self.table_bytes = map(int, shape[:3])
        self.table_seconds = float(shape[3])
        if self.input_bytes != size_of(catalog.operations()[operation].input):
            raise JobError(f"the Input of {operation} does not match variants/operations.yaml.")

    def put_inputs(self, first: int, packed: bytes) -> None:
        """Sets the items from `first` on."""
        self._session.request("inputs", self._slot, first * self.input_bytes, data=packed)

    def select(self, count: int, links: int = 1, timing: Timing = "kernel") -> None:
        """Later runs take the first `count` items. Their outputs are poisoned."""
        self._session.request("select", self._slot, count, links, timing)

    def run(self) -> float:
        return float(self._session.request("run", self._slot)[0])

    def sample(self, repetitions: int, iterations: int) -> tuple[list[float], int]:
        """Seconds per repetition, and the device memory in use."""
        memory, *seconds = self._session.request("sample", self._slot, repetitions, iterations)
        return [float(value) for value in seconds], int(memory)

    def outputs(self) -> bytes:
        return self._session.receive(int(self._session.request("outputs", self._slot)[0]))

    def __call__(self, packed: bytes, links: int = 1) -> bytes:
        """The outputs for these items, untimed."""
        self.put_inputs(0, packed)
        self.select(len(packed) // self.input_bytes, links, "end_to_end")
        self.run()
        return self.outputs()
