"""The reference's outputs for measured items, made on all cores while nothing is being timed."""

import multiprocessing
from collections.abc import Sequence
from functools import partial
from types import TracebackType

from gapsbench.harness import machine, round_trip
from gapsbench.harness.inputs import Inputs

_MAX_WORKERS = 16


class Oracle:
    """Make it before any runner starts, so that its workers hold none of a runner's pipes."""

    def __init__(self, inputs: Inputs, upcoming: Sequence[int]) -> None:
        self.seed = inputs.seed
        self._expected = partial(round_trip.expected, inputs)
        self._upcoming = list(dict.fromkeys(upcoming))
        round_trip.base_of(inputs)  # The workers inherit the pairing that this caches.
        self._known: dict[int, bytes] = {}
        self._workers = min(_MAX_WORKERS, machine.cores())
        self._pool = multiprocessing.get_context("fork").Pool(self._workers)

    def __enter__(self) -> "Oracle":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._pool.terminate()

    def outputs(self, items: Sequence[int]) -> list[bytes]:
        """Workers that these items would leave idle take upcoming ones."""
        new = [index for index in items if index not in self._known]
        later = [index for index in self._upcoming if index not in self._known and index not in new]
        new += later[: -len(new) % self._workers]
        self._known.update(zip(new, self._pool.map(self._expected, new, 1), strict=True))
        return [self._known[index] for index in items]
