"""The reference's outputs for measured items, made on all cores while nothing is being timed."""

import ctypes
import multiprocessing
import signal
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from types import TracebackType

from gapsbench.errors import JobError
from gapsbench.harness import machine, round_trip
from gapsbench.harness.inputs import Inputs

_MAX_WORKERS = 16
_PR_SET_PDEATHSIG = 1


def end_with_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


class Oracle:
    """Make it before any runner starts, so that its workers hold none of a runner's pipes."""

    def __init__(self, inputs: Inputs, upcoming: Sequence[int]) -> None:
        self.seed = inputs.seed
        self._expected = partial(round_trip.expected, inputs)
        self._upcoming = list(dict.fromkeys(upcoming))
        round_trip.base_of(inputs)  # The workers inherit the pairing that this caches.
        self._known: dict[int, bytes] = {}
        self._workers = min(_MAX_WORKERS, machine.cores())
        self._pool = ProcessPoolExecutor(
            self._workers, multiprocessing.get_context("fork"), end_with_parent
        )
        self._pool.submit(int)  # The first task forks them all.

    def __enter__(self) -> "Oracle":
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
        try:
            self._known.update(zip(new, self._pool.map(self._expected, new), strict=True))
        except BrokenExecutor as error:
            raise JobError("a process of the reference was killed.") from error
        return [self._known[index] for index in items]
