"""Runs the Python reference on all cores, at moments when nothing is being timed."""

import ctypes
import math
import multiprocessing
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import partial

from gapsbench.checks import folding
from gapsbench.checks.identities import Identity, identity_of
from gapsbench.common.errors import JobError
from gapsbench.host import machine
from gapsbench.inputs import round_trip
from gapsbench.inputs.record_layout import Column
from gapsbench.inputs.seeded_inputs import SeededInputs

_MAX_WORKERS = 16
_MIN_PART_ITEMS = 4096  # A batch is checked in parts, and each part has a fixed cost.
_MAX_PART_BYTES = 2**24  # This bounds a worker's memory.
_PR_SET_PDEATHSIG = 1


def end_with_parent() -> None:
    """Makes this child process ignore Ctrl-C, and die when its parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def preload(inputs: SeededInputs) -> None:
    """Caches what the workers need for these inputs, so that those forked later inherit it."""
    round_trip.packed_base(inputs)
    if identity_of(inputs):
        folding.library()


class ReferencePool(AbstractContextManager["ReferencePool"]):
    """The worker processes that compute the expected outputs for one set of inputs.

    Create the pool before any runner starts, so that its workers do not inherit a runner's socket.
    `upcoming` lists items that later batches will ask for. With `workers_of`, the pool has no
    workers of its own, and uses those of that pool.
    """

    def __init__(
        self,
        inputs: SeededInputs,
        upcoming: Sequence[int],
        workers_of: "ReferencePool | None" = None,
    ) -> None:
        self.inputs, self.identity = inputs, identity_of(inputs)
        self.confirmed: Column | None = None  # The largest batch that has passed the identity.
        self._expected = partial(round_trip.expected_output, inputs)
        self._upcoming = list(dict.fromkeys(upcoming))
        preload(inputs)
        self._known: dict[int, bytes] = {}
        self._workers = min(_MAX_WORKERS, machine.cores())
        if workers_of:
            self._pool: ProcessPoolExecutor = workers_of._pool
        else:
            context = multiprocessing.get_context("fork")
            self._pool = ProcessPoolExecutor(self._workers, context, end_with_parent)
            self._pool.submit(int)  # The first task forks all the workers.

    def __exit__(self, *_exception: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def outputs(self, items: Sequence[int]) -> list[bytes]:
        """The items' expected outputs. Workers that would be idle compute upcoming items."""
        new = [index for index in items if index not in self._known]
        later = [index for index in self._upcoming if index not in self._known and index not in new]
        new += later[: -len(new) % self._workers]
        with _reporting_killed_workers():
            self._known.update(zip(new, self._pool.map(self._expected, new), strict=True))
        return [self._known[index] for index in items]

    def failing_part(self, identity: Identity, outputs: Column, start: int) -> range | None:
        """The first range of items, from `start` on, for which the identity does not hold."""
        workload = self.inputs.workload
        item_bytes = workload.id_bytes + workload.message_bytes + outputs.shape[1]
        share = max(_MIN_PART_ITEMS, math.ceil((len(outputs) - start) / self._workers))
        length = min(share, math.ceil(_MAX_PART_BYTES / item_bytes))
        parts = [
            range(i, min(i + length, len(outputs))) for i in range(start, len(outputs), length)
        ]
        records = [outputs[part.start : part.stop] for part in parts]
        with _reporting_killed_workers(), ThreadPoolExecutor(self._workers) as threads:
            predicted = self._pool.map(identity.predicted, parts)
            observed = threads.map(identity.observed, parts, records)
            results = list(zip(parts, predicted, observed, strict=True))
        return next((part for part, expected, found in results if expected != found), None)


@contextmanager
def _reporting_killed_workers() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor as error:
        raise JobError("a process of the reference was killed.") from error
