"""Starts a runner process and sends it the requests that harness/native/runner/main.cpp lists."""

import os
import signal
import socket
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count, pairwise
from pathlib import Path
from typing import NoReturn, Self

import numpy as np

from gapsbench.common.errors import JobError, WrongOutputError
from gapsbench.host import machine, setups
from gapsbench.inputs.record_layout import RECORD_STEP, Column, Columns, KernelLayout, column
from gapsbench.results.schema import Timing
from gapsbench.runner import timeout

# Unless the user sets a limit, a runner counts as hung once it is silent for the sum of these:
_SILENT_SECONDS = 300
_SILENT_BUDGETS = 10  # This many times the budget of a cell.
_SILENT_SECONDS_PER_ITEM = 0.05  # For each item of an untimed batch.
_LONGEST_TIMEOUT = 2e6  # The most seconds that a socket accepts.
_EXIT_SECONDS = 10


class BatchTooLargeError(JobError):
    """This machine cannot run the batch, or any larger one. The runner has exited."""


class OutOfMemoryError(BatchTooLargeError):
    """The host or the device has no room for the batch."""


class WatchdogError(BatchTooLargeError):
    """The card's watchdog ended a launch, although launches are split down to one wave."""


@dataclass(frozen=True)
class Usage:
    """How much of the machine some timed runs got. Times are in seconds."""

    wall: float = 0
    cpu: float = 0  # The processor time of all the threads that compute.
    cpu_tick: float = 0  # The step of a thread's CPU clock.
    threads: float = 1
    all_busy: float = 0  # The part of `wall` in which each of those threads had items.
    waiting: float = 0  # How long the thread that feeds a GPU waited for a core.
    card_lost: float = 0  # The share of the card that other processes took, just before or after.

    @classmethod
    def parse(cls, words: list[str]) -> Self:
        pairs = (word.split("=") for word in words)
        return cls(**{name: float(value) for name, value in pairs})


@dataclass(frozen=True)
class Samples:
    """The seconds of each repetition. Allocation and kernel are parts of an end-to-end time."""

    seconds: list[float]
    allocation_seconds: list[float]
    kernel_seconds: list[float]
    device_bytes: int
    cache_hits: int  # The identity cache's hits in the last batch.
    usage: Usage


class Session:
    """A runner process, and so one CUDA context, in which any number of units are loaded."""

    def __init__(
        self,
        runner: Path,
        units: Sequence[Path],
        launcher: Sequence[str] = (),
        environment: Mapping[str, str] | None = None,
        budget: float = 0,
        silent_seconds: float = _SILENT_SECONDS,
    ) -> None:
        self._silent_seconds = silent_seconds
        self._units, self._new_slots = list(dict.fromkeys(units)), count(1)
        self._users_timeout, self._budget = timeout.from_environment(), budget
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115 (closed in __exit__)
        # Google Benchmark takes options from the environment, such as dropping samples.
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("BENCHMARK_")}
        # The runner's stdin and stdout are a socket, since a socket can time out and a pipe cannot.
        self._socket, runners_end = socket.socketpair()
        self._replies = self._socket.makefile("rb")
        self._set_timeout()
        with runners_end:
            self._process = subprocess.Popen(
                [*(launcher or setups.launcher()), runner, *self._units],
                stdin=runners_end.fileno(),
                stdout=runners_end.fileno(),
                stderr=self._stderr,
                env=inherited | machine.one_gpu_environment() | dict(environment or {}),
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _type: object, error: object, _traceback: object) -> None:
        with self._stderr, self._socket, self._replies:
            self._socket.shutdown(socket.SHUT_WR)
            if error:
                self._kill()
            elif self._exit_status() != 0:
                self._report_exit()

    def printed(self) -> str:
        """All that the runner and its kernels have printed so far."""
        size = os.fstat(self._stderr.fileno()).st_size
        return os.pread(self._stderr.fileno(), size, 0).decode(errors="replace").strip()

    def pin(self, core: int) -> None:
        with suppress(ProcessLookupError):  # The next request reports why the runner has gone.
            os.sched_setaffinity(self._process.pid, {core})

    def about(self, unit: Path) -> list[tuple[str, str]]:
        """The keys and texts of an adapter (baselines/common/registry.hpp) or a whole kernel."""
        (text,) = self.request_data("about", self._units.index(unit))
        return [line.partition(" ")[::2] for line in str(text, errors="replace").splitlines()]

    def probe(self, threads: int, on_card: bool) -> Usage:
        """The usage of threads that only spin, which shows whether other work is running."""
        return Usage.parse(self.request("probe", threads, int(on_card)))

    def open(
        self,
        unit: Path,
        layout: KernelLayout,
        base: bytes,
        threads: int = 1,
        slot: int | None = None,
    ) -> "Kernel":
        """Opens an operation. With `slot`, it replaces that slot's kernel and keeps the inputs."""
        slot, index = slot or next(self._new_slots), self._units.index(unit)
        reply = self.request("open", slot, index, layout.kernel, threads, data=base)
        input_bytes, output_bytes, cache_bytes, table_bytes = map(int, reply[:4])
        if (input_bytes, output_bytes) != (layout.input.head_bytes, layout.output.head_bytes):
            raise JobError(f"the records of {layout.kernel} do not match variants/operations.yaml.")
        return Kernel(self, slot, layout, cache_bytes, table_bytes, table_seconds=float(reply[4]))

    def request(
        self, *words: object, data: bytes | memoryview | None = None, items: int = 0
    ) -> list[str]:
        """Sends a request, and returns the words after "ok". `items` lengthens the timeout."""
        line = " ".join(map(str, words if data is None else (*words, len(data))))
        self._set_timeout(items)
        reply = b""
        with self._noticing_a_hang():
            # If the runner has gone, its last reply or its exit status says why.
            with suppress(ConnectionError):
                self._socket.sendall(f"{line}\n".encode())
                self._socket.sendall(data or b"")
            with suppress(ConnectionError):
                reply = self._replies.readline()
        status, _, rest = reply.decode(errors="replace").strip().partition(" ")
        if status == "memory":
            raise OutOfMemoryError(f"out of memory ({rest})")
        if status == "timeout":
            raise WatchdogError("the card's watchdog ended a launch that ran for too long")
        if status == "fault":
            cause, _, sentence = rest.partition(": ")
            raise WrongOutputError(f"{sentence}.").caused_by(cause)
        if not status:
            self._report_exit()
        if status != "ok":
            raise JobError(f"the runner failed: {rest if status == 'error' else status + rest}")
        return rest.split()

    def request_data(
        self, *words: object, data: bytes | memoryview | None = None, items: int = 0
    ) -> list[memoryview]:
        """Sends a request whose reply lists sizes, and returns the bytes that follow the reply."""
        sizes = self.request(*words, data=data, items=items)
        # NumPy asks for huge pages, which makes a large buffer much quicker to fill.
        buffers = [np.empty(int(size), np.uint8).data for size in sizes]
        with self._noticing_a_hang():
            if any(self._replies.readinto(buffer) != len(buffer) for buffer in buffers):
                self._report_exit()
        return buffers

    def _set_timeout(self, items: int = 0) -> None:
        usual = self._silent_seconds + _SILENT_BUDGETS * self._budget
        usual += _SILENT_SECONDS_PER_ITEM * items
        self._socket.settimeout(min(self._users_timeout or usual, _LONGEST_TIMEOUT))

    @contextmanager
    def _noticing_a_hang(self) -> Iterator[None]:
        try:
            yield
        except (TimeoutError, subprocess.TimeoutExpired) as error:
            self._kill()
            raise JobError(
                f"the runner hung: it was silent for {self._socket.timeout:g} s, and was stopped. "
                f"If it is only slow, set {timeout.VARIABLE} to more seconds."
            ).caused_by("hang") from error

    def _kill(self) -> None:
        self._process.kill()
        with suppress(subprocess.TimeoutExpired):  # A runner that is stuck in a driver never exits.
            self._process.wait(_EXIT_SECONDS)

    def _exit_status(self) -> int:
        with self._noticing_a_hang():
            return self._process.wait(self._socket.timeout)

    def _report_exit(self) -> NoReturn:
        status = self._exit_status()
        message = self.printed()[-1000:]
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        raise JobError(f"the runner stopped ({cause}). {message}".strip())


def _as_bytes(records: Column) -> memoryview:
    return np.ascontiguousarray(records).reshape(-1).data


@dataclass(eq=False)
class Kernel:
    """An operation that is open in one of a runner's slots."""

    _session: Session
    slot: int
    _layout: KernelLayout
    cache_bytes: int
    table_bytes: int
    table_seconds: float

    def seed(self, key: bytes) -> None:
        """Makes every later batch draw the same nonces, as a measurement needs."""
        self._session.request("seed", self.slot, data=key)

    def add_inputs(self, records: Column) -> None:
        self._session.request("inputs", self.slot, data=_as_bytes(records))

    def select(self, links: int, size: int, timing: Timing) -> None:
        """Makes the first `size` bytes of the inputs the batch, and poisons its outputs."""
        self._session.request("select", self.slot, links, size, timing)

    def poison(self) -> None:
        """Overwrites the outputs, and also the table if the table is what is timed."""
        self._session.request("poison", self.slot)

    def close(self) -> None:
        """Frees all that the slot holds, except for its inputs."""
        self._session.request("close", self.slot)

    def set_decoy(self, records: Column, links: int, differs: bool) -> None:
        """Has a whole kernel compute these records before each timed run of the selected batch."""
        self._session.request("decoy", self.slot, links, int(differs), data=_as_bytes(records))

    def prime(self, records: Column) -> None:
        """Until the next `select`, each run finds just these items' identities in the cache."""
        self._session.request("prime", self.slot, data=_as_bytes(records))

    def prepare(self, nonces: int) -> None:
        """Has a signer make so many nonces now. The next batches use each of them once."""
        self._session.request("prepare", self.slot, nonces)

    def profile_next_run(self) -> None:
        """Shows a profiler the launches that `run` times, and none that only prepare for them."""
        self._session.request("profile", self.slot)

    def run(self) -> float:
        return float(self._session.request("run", self.slot)[0])

    def start_repeats(self) -> None:
        self._session.request("start_repeats", self.slot)

    def repeat(self, seconds: float) -> tuple[int, float, float]:
        """Repeats the batch. Returns the runs, all their seconds, and those that would be timed."""
        runs, taken, timed = self._session.request("repeat", self.slot, seconds)
        return int(runs), float(taken), float(timed)

    def sample(self, repetitions: int, iterations: int) -> Samples:
        memory, hits, *rest = self._session.request("sample", self.slot, repetitions, iterations)
        times = [float(word) for word in rest[: 3 * repetitions]]
        usage = Usage.parse(rest[3 * repetitions :])
        return Samples(times[0::3], times[1::3], times[2::3], int(memory), int(hits), usage)

    def outputs(self) -> memoryview:
        return self._session.request_data("outputs", self.slot)[0]

    def compute(self, records: Sequence[bytes]) -> list[bytes]:
        """Computes the output records for input records of any sizes, untimed."""
        outputs, offsets = self._compute(b"".join(records), len(records))
        starts = [RECORD_STEP * int(offset) for offset in np.frombuffer(offsets, "<u4")[1::2]]
        starts = starts or list(range(0, len(outputs) + 1, self._layout.output.head_bytes))
        return [bytes(outputs[start:stop]) for start, stop in pairwise(starts)]

    def __call__(self, columns: Columns) -> Columns:
        """Computes the outputs for items that all have one size, untimed."""
        records = self._layout.input.pack_columns(columns)
        outputs, _ = self._compute(_as_bytes(records), len(records))
        return self._layout.output.unpack_columns(column(outputs, len(records)))

    def _compute(self, records: bytes | memoryview, items: int) -> list[memoryview]:
        return self._session.request_data("compute", self.slot, data=records, items=items)
