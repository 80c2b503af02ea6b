"""What the reference says of measured items, worked out on all cores while nothing is timed."""

import ctypes
import math
import multiprocessing
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from types import TracebackType

from gapsbench.checks import folding
from gapsbench.checks.identities import Identity, identity_of
from gapsbench.common.errors import JobError
from gapsbench.host import machine
from gapsbench.inputs import round_trip
from gapsbench.inputs.record_layout import Column
from gapsbench.inputs.seeded_inputs import SeededInputs

_MAX_WORKERS = 16
_SHORTEST_RUN = 4096  # Items. Each run has a fixed cost.
_RUN_BYTES = 2**24  # So that a worker needs little memory.
_PR_SET_PDEATHSIG = 1


def end_with_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


class ReferencePool:
    """Make it before any runner starts, so that its workers hold none of a runner's pipes."""

    def __init__(self, inputs: SeededInputs, upcoming: Sequence[int]) -> None:
        self.inputs, self.identity = inputs, identity_of(inputs)
        self.confirmed: Column | None = None  # The largest batch that the identity has covered.
        self._expected = partial(round_trip.expected_output, inputs)
        self._upcoming = list(dict.fromkeys(upcoming))
        round_trip.packed_base(inputs)  # The workers inherit the pairing that this caches.
        if self.identity:
            folding.library()
        self._known: dict[int, bytes] = {}
        self._workers = min(_MAX_WORKERS, machine.cores())
        self._pool = ProcessPoolExecutor(
            self._workers, multiprocessing.get_context("fork"), end_with_parent
        )
        self._pool.submit(int)  # The first task forks them all.

    def __enter__(self) -> "ReferencePool":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._pool.shutdown(cancel_futures=True)

    def outputs(self, items: Sequence[int]) -> list[bytes]:
        """Workers that these items would leave idle take upcoming ones."""
        new = [index for index in items if index not in self._known]
        later = [index for index in self._upcoming if index not in self._known and index not in new]
        new += later[: -len(new) % self._workers]
        with _naming_a_death():
            self._known.update(zip(new, self._pool.map(self._expected, new), strict=True))
        return [self._known[index] for index in items]

    def broken_run(self, identity: Identity, outputs: Column, start: int) -> range | None:
        """The first run of items, from `start` on, for which the identity does not hold."""
        workload = self.inputs.workload
        item_bytes = workload.id_bytes + workload.message_bytes + outputs.shape[1]
        share = max(_SHORTEST_RUN, math.ceil((len(outputs) - start) / self._workers))
        length = min(share, math.ceil(_RUN_BYTES / item_bytes))
        runs = [range(i, min(i + length, len(outputs))) for i in range(start, len(outputs), length)]
        parts = [outputs[run.start : run.stop] for run in runs]
        with _naming_a_death(), ThreadPoolExecutor(self._workers) as threads:
            predicted = self._pool.map(identity.predicted, runs)
            observed = threads.map(identity.observed, runs, parts)
            results = list(zip(runs, predicted, observed, strict=True))
        return next((run for run, due, found in results if due != found), None)


@contextmanager
def _naming_a_death() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor as error:
        raise JobError("a process of the reference was killed.") from error
