"""Drives a runner process. Its requests are listed in harness/native/runner/main.cpp."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import BufferedReader, BufferedWriter
from itertools import pairwise
from pathlib import Path
from types import TracebackType
from typing import NoReturn, Self

import numpy as np

from gapsbench.common.errors import JobError
from gapsbench.host import machine, setups
from gapsbench.inputs.record_layout import RECORD_STEP, Column, Columns, KernelLayout, column
from gapsbench.results.schema import Timing
from gapsbench.runner import timeout

# A runner that stays silent for longer hangs.
_PATIENCE_SECONDS = 300
_BUDGETS = 10  # It gets so many of a cell's budgets more,
_ITEM_SECONDS = 0.05  # and this for each item of an untimed batch.
_EXIT_SECONDS = 10


class OutOfMemoryError(JobError):
    """The host or the device has no room for the batch. The session is over."""


@dataclass(frozen=True)
class Usage:
    """How much of the machine some timed runs got. Times are in seconds."""

    wall: float = 0
    cpu: float = 0  # Of all the threads that compute.
    cpu_tick: float = 0  # The step of a thread's CPU clock.
    threads: float = 1
    all_busy: float = 0  # The part of `wall` in which each of those threads had items.
    waiting: float = 0  # For a core, by the thread that feeds a GPU.
    card_lost: float = 0  # The share of the card that others took, just before or after.

    @classmethod
    def among(cls, words: list[str]) -> Self:
        pairs = (word.split("=") for word in words if "=" in word)
        return cls(**{name: float(value) for name, value in pairs})


class Session:
    """One process, and so one CUDA context, for any number of units."""

    def __init__(
        self,
        runner: Path,
        units: Sequence[Path],
        launcher: Sequence[str] = (),
        environment: Mapping[str, str] | None = None,
        budget: float = 0,
    ) -> None:
        self._units = list(dict.fromkeys(units))
        self._slots = 0
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115 (closed in __exit__)
        launcher = launcher or setups.launcher()
        self._timeout_from_environment = timeout.from_environment()
        self._base_patience, self._items = _PATIENCE_SECONDS + _BUDGETS * budget, 0
        # Google Benchmark takes options from the environment, such as dropping samples.
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("BENCHMARK_")}
        (its_input, requests), (replies, its_output) = os.pipe(), os.pipe()
        self._requests = BufferedWriter(timeout.PatientPipe(requests, "w", self._patience))
        self._replies = BufferedReader(timeout.PatientPipe(replies, "r", self._patience))
        with open(its_input, "rb") as stdin, open(its_output, "wb") as stdout:
            self._process = subprocess.Popen(
                [*launcher, runner, *self._units],
                stdin=stdin,
                stdout=stdout,
                stderr=self._stderr,
                env=inherited | machine.one_gpu_environment() | dict(environment or {}),
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._requests.raw.close()
        with self._stderr, self._replies:
            if error:
                self._kill()
            elif self._status() != 0:
                self._died()

    def pin(self, core: int) -> None:
        with suppress(ProcessLookupError):  # The next request says why it has gone.
            os.sched_setaffinity(self._process.pid, {core})

    def about(self, unit: Path) -> list[tuple[str, str]]:
        """An adapter's keys and texts (baselines/common/registry.hpp). Our own units have none."""
        text = bytes(self.receive(int(self.request("about", self._units.index(unit))[0])))
        return [line.partition(" ")[::2] for line in text.decode(errors="replace").splitlines()]

    def probe(self, threads: int, on_card: bool) -> Usage:
        return Usage.among(self.request("probe", threads, int(on_card)))

    def open(
        self,
        unit: Path,
        layout: KernelLayout,
        base: bytes,
        replace: bool = False,
        threads: int = 1,
        slot: int | None = None,
    ) -> "Kernel":
        """It replaces the kernel opened last, or the one of `slot`, and keeps that one's inputs."""
        self._slots += not replace and slot is None
        return Kernel(self, slot or self._slots, self._units.index(unit), layout, base, threads)

    def request(
        self, *words: object, data: bytes | memoryview | None = None, items: int = 0
    ) -> list[str]:
        line = " ".join(map(str, words if data is None else (*words, len(data))))
        self._items = items
        with self._noticing_a_hang():
            with suppress(BrokenPipeError):  # The reply, or its absence, says why.
                self._requests.write(f"{line}\n".encode())
                self._requests.write(data or b"")
                self._requests.flush()
            reply = self._replies.readline()
        status, _, rest = reply.decode(errors="replace").strip().partition(" ")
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
        with self._noticing_a_hang():
            if self._replies.readinto(data) != size:
                self._died()
        return data

    def _patience(self) -> float:
        return self._timeout_from_environment or self._base_patience + _ITEM_SECONDS * self._items

    @contextmanager
    def _noticing_a_hang(self) -> Iterator[None]:
        try:
            yield
        except (TimeoutError, subprocess.TimeoutExpired) as error:
            self._kill()
            raise JobError(
                f"the runner hung: it was silent for {self._patience():g} s, and was stopped. If "
                f"it is only slow, set {timeout.VARIABLE} to more seconds."
            ) from error

    def _kill(self) -> None:
        """One that is stuck in a driver cannot be waited for."""
        self._process.kill()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_EXIT_SECONDS)

    def _status(self) -> int:
        with self._noticing_a_hang():
            return self._process.wait(self._patience())

    def _died(self) -> NoReturn:
        status = self._status()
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
    usage: Usage


def _flat(records: Column) -> memoryview:
    return np.ascontiguousarray(records).reshape(-1).data


class Kernel:
    """An operation that is open in a session."""

    def __init__(
        self,
        session: Session,
        slot: int,
        unit: int,
        layout: KernelLayout,
        base: bytes,
        threads: int,
    ) -> None:
        self._session, self.slot, self._form = session, slot, layout
        *sizes, seconds = session.request("open", slot, unit, layout.kernel, threads, data=base)
        input_bytes, output_bytes, self.cache_bytes, self.table_bytes = map(int, sizes)
        self.table_seconds = float(seconds)
        if (input_bytes, output_bytes) != (layout.input.head_bytes, layout.output.head_bytes):
            raise JobError(f"the records of {layout.kernel} do not match variants/operations.yaml.")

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

    def prepare(self, count: int) -> None:
        """A signer makes so many nonces now, and the next batches take each of them once."""
        self._session.request("prepare", self.slot, count)

    def profile_next_run(self) -> None:
        """A profiler sees the launches that `run` times, and none that only prepare for them."""
        self._session.request("profile", self.slot)

    def run(self) -> float:
        return float(self._session.request("run", self.slot)[0])

    def sample(self, repetitions: int, iterations: int) -> Samples:
        memory, hits, *rest = self._session.request("sample", self.slot, repetitions, iterations)
        times, usage = [float(value) for value in rest[: 3 * repetitions]], Usage.among(rest)
        return Samples(times[0::3], times[1::3], times[2::3], int(memory), int(hits), usage)

    def outputs(self) -> memoryview:
        return self._session.receive(int(self._session.request("outputs", self.slot)[0]))

    def serve(self, records: Sequence[bytes]) -> list[bytes]:
        """The output records for input records of any sizes, untimed."""
        outputs, places = self._serve(b"".join(records), len(records))
        starts = [RECORD_STEP * int(place) for place in np.frombuffer(places, "<u4")[1::2]]
        starts = starts or list(range(0, len(outputs) + 1, self._form.output.head_bytes))
        return [bytes(outputs[start:stop]) for start, stop in pairwise(starts)]

    def __call__(self, columns: Columns) -> Columns:
        """The same for items of one size."""
        records = self._form.input.pack_columns(columns)
        outputs, _ = self._serve(_flat(records), len(records))
        return self._form.output.unpack_columns(column(outputs, len(records)))

    def _serve(self, packed: bytes | memoryview, items: int) -> list[memoryview]:
        sizes = self._session.request("serve", self.slot, data=packed, items=items)
        return [self._session.receive(int(size)) for size in sizes]
