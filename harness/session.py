"""Drives a runner process. Its requests are listed in harness/runner/main.cpp."""

import fcntl
import os
import shlex
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import BufferedReader
from itertools import pairwise
from pathlib import Path
from types import TracebackType
from typing import IO, NoReturn, Self, cast

import numpy as np

from gapsbench.errors import JobError
from gapsbench.harness.layout import RECORD_STEP, Column, Columns, Form, column
from gapsbench.records import Timing

_PIPE_BYTES = 2**20  # A batch can be hundreds of megabytes.


class OutOfMemoryError(JobError):
    """The host or the device has no room for the batch. The session is over."""


class Session:
    """One process, and so one CUDA context, for any number of units."""

    def __init__(
        self,
        runner: Path,
        units: Sequence[Path],
        launcher: Sequence[str] = (),
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self._units = list(dict.fromkeys(units))
        self._slots = 0
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115 (closed in __exit__)
        launcher = launcher or shlex.split(os.environ.get("GAPSBENCH_LAUNCHER", ""))
        self._process = subprocess.Popen(
            [*launcher, runner, *self._units],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            # Google Benchmark takes options from the environment, such as dropping samples.
            env={k: v for k, v in os.environ.items() if not k.startswith("BENCHMARK_")}
            | dict(environment or {}),
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(BufferedReader, self._process.stdout)
        for pipe in (self._requests, self._replies):
            with suppress(OSError):  # Over the user's limit, it keeps its size.
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)

    def __enter__(self) -> Self:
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

    def pin(self, core: int) -> None:
        with suppress(ProcessLookupError):  # The next request says why it has gone.
            os.sched_setaffinity(self._process.pid, {core})

    def about(self, unit: Path) -> list[tuple[str, str]]:
        """An adapter's keys and texts (baselines/common/offer.hpp). Our own units have none."""
        text = bytes(self.receive(int(self.request("about", self._units.index(unit))[0])))
        return [line.partition(" ")[::2] for line in text.decode(errors="replace").splitlines()]

    def open(
        self,
        unit: Path,
        form: Form,
        base: bytes,
        replace: bool = False,
        threads: int = 1,
        slot: int | None = None,
    ) -> "Kernel":
        """It replaces the kernel opened last, or the one of `slot`, and keeps that one's inputs."""
        self._slots += not replace and slot is None
        return Kernel(self, slot or self._slots, self._units.index(unit), form, base, threads)

    def request(self, *words: object, data: bytes | memoryview | None = None) -> list[str]:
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

    def receive(self, size: int) -> memoryview:
        """NumPy asks for huge pages, which makes a large buffer much quicker to fill."""
        data = np.empty(size, np.uint8).data
        if self._replies.readinto(data) != size:
            self._died()
        return data

    def _died(self) -> NoReturn:
        status = self._process.wait()
        self._stderr.seek(0)
        said = self._stderr.read().decode(errors="replace").strip()[-1000:]
        how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        raise JobError(f"the runner stopped ({how}). {said}".strip())


@dataclass(frozen=True)
class Samples:
    """Seconds per repetition. The two parts are those of an end-to-end time."""

    seconds: list[float]
    allocation_seconds: list[float]
    kernel_seconds: list[float]
    device_bytes: int
    cache_hits: int  # In the last batch.


def _flat(records: Column) -> memoryview:
    return np.ascontiguousarray(records).reshape(-1).data


class Kernel:
    """An operation that is open in a session."""

    def __init__(
        self, session: Session, slot: int, unit: int, form: Form, base: bytes, threads: int
    ) -> None:
        self._session, self.slot, self._form = session, slot, form
        *sizes, seconds = session.request("open", slot, unit, form.kernel, threads, data=base)
        input_bytes, output_bytes, self.cache_bytes, self.table_bytes = map(int, sizes)
        self.table_seconds = float(seconds)
        if (input_bytes, output_bytes) != (form.input.head_bytes, form.output.head_bytes):
            raise JobError(f"the records of {form.kernel} do not match variants/operations.yaml.")

    def seed(self, key: bytes) -> None:
        """Every batch then draws the same nonces, as a measurement needs."""
        self._session.request("seed", self.slot, data=key)

    def add_inputs(self, records: Column) -> None:
        self._session.request("inputs", self.slot, data=_flat(records))

    def select(self, links: int, size: int, timing: Timing) -> None:
        """Later runs take the first `size` bytes of the inputs. Their outputs are poisoned."""
        self._session.request("select", self.slot, links, size, timing)

    def poison(self) -> None:
        """Overwrites the outputs, and a table that is timed."""
        self._session.request("poison", self.slot)

    def close(self) -> None:
        """Frees all but its inputs."""
        self._session.request("close", self.slot)

    def prime(self, records: Column) -> None:
        """Until the next `select`, each run finds just these items' identities in the cache."""
        self._session.request("prime", self.slot, data=_flat(records))

    def run(self) -> float:
        return float(self._session.request("run", self.slot)[0])

    def sample(self, repetitions: int, iterations: int) -> Samples:
        memory, hits, *rest = self._session.request("sample", self.slot, repetitions, iterations)
        times = [float(value) for value in rest]
        return Samples(times[0::3], times[1::3], times[2::3], int(memory), int(hits))

    def outputs(self) -> memoryview:
        return self._session.receive(int(self._session.request("outputs", self.slot)[0]))

    def serve(self, records: Sequence[bytes]) -> list[bytes]:
        """The output records for input records of any sizes, untimed."""
        outputs, places = self._serve(b"".join(records))
        starts = [RECORD_STEP * int(place) for place in np.frombuffer(places, "<u4")[1::2]]
        starts = starts or list(range(0, len(outputs) + 1, self._form.output.head_bytes))
        return [bytes(outputs[start:stop]) for start, stop in pairwise(starts)]

    def __call__(self, columns: Columns) -> Columns:
        """The same for items of one size."""
        records = self._form.input.pack_columns(columns)
        outputs, _ = self._serve(_flat(records))
        return self._form.output.unpack_columns(column(outputs, len(records)))

    def _serve(self, packed: bytes | memoryview) -> list[memoryview]:
        sizes = self._session.request("serve", self.slot, data=packed)
        return [self._session.receive(int(size)) for size in sizes]
