"""No number without a check: a batch's outputs against the reference, and against stored runs."""

import hashlib
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from gapsbench import paths
from gapsbench.errors import JobError
from gapsbench.harness import catalog
from gapsbench.harness.inputs import Inputs
from gapsbench.harness.kinds import size_of
from gapsbench.harness.oracle import Oracle
from gapsbench.records import Conditions, MachineFolder, Measured, Origin

_RANDOM_ITEMS = 2
_SEARCHED_ITEMS = 256  # By the reference, when a disagreeing run cannot be repeated.


class WrongStoredRunError(JobError):
    """An earlier measurement proved wrong, and is withdrawn."""


@dataclass(frozen=True)
class Peer:
    """A stored measurement of the same inputs."""

    path: Path
    batch: int
    digest: str
    origin: Origin
    removable: bool


def _peers(results: MachineFolder, operation: str, conditions: Conditions) -> Iterator[Peer]:
    """From this machine, on any back end, and from the reference run."""
    for folder in [results, *MachineFolder.below(paths.REFERENCE)]:
        for path, series in folder.all_series(operation).items():
            for cell in series.cells:
                theirs = cell.conditions
                keys = ("workload", "links", "seed")
                same = all(getattr(theirs, key) == getattr(conditions, key) for key in keys)
                if same and isinstance(cell.result, Measured):
                    yield Peer(path, cell.batch, cell.result.digest, cell.origin, folder is results)


def items_to_check(inputs: Inputs, batch: int) -> list[int]:
    chance = random.Random(f"{inputs.seed}/{inputs.operation}/{batch}")
    return sorted({0, batch - 1, *(chance.randrange(batch) for _ in range(_RANDOM_ITEMS))})


class Checker:
    """`rerun` gives a stored run's outputs for a batch again, or None if its unit is gone."""

    def __init__(
        self,
        inputs: Inputs,
        conditions: Conditions,
        results: MachineFolder,
        oracle: Oracle,
        rerun: Callable[[Origin, int], bytes | None],
    ) -> None:
        self._inputs, self._oracle, self._rerun = inputs, oracle, rerun
        self._size = size_of(catalog.operations()[inputs.operation].output)
        self._peers = list(_peers(results, inputs.operation, conditions))

    def check(self, outputs: bytes) -> tuple[str, list[int]]:
        """Returns the digest of the canonical outputs, and the items that the reference made."""
        batch = len(outputs) // self._size
        items = items_to_check(self._inputs, batch)
        self._against_reference(outputs, items)
        digest = hashlib.sha256(outputs).hexdigest()
        for peer in self._peers:
            if peer.batch == batch and peer.digest != digest:
                raise self._blame(outputs, peer)
        return digest, items

    def _item(self, outputs: bytes, index: int) -> bytes:
        return outputs[index * self._size : (index + 1) * self._size]

    def _against_reference(self, outputs: bytes, items: Sequence[int]) -> None:
        for index, expected in zip(items, self._oracle.outputs(items), strict=True):
            if (actual := self._item(outputs, index)) != expected:
                raise JobError(
                    f"wrong output for item {index} of the batch of {len(outputs) // self._size} "
                    f"(seed {self._inputs.seed}). Its time was not stored.\n"
                    f"  reference: {expected.hex()}\n  kernel:    {actual.hex()}"
                )

    def _blame(self, outputs: bytes, peer: Peer) -> JobError:
        """Finds an item on which two runs differ, and lets the reference say which is wrong."""
        items = range(peer.batch)
        theirs = self._rerun(peer.origin, peer.batch)
        differing = (i for i in items if theirs and self._item(theirs, i) != self._item(outputs, i))
        index = next(differing, None)
        self._against_reference(outputs, items[:_SEARCHED_ITEMS] if index is None else [index])

        stored = f"the stored run {peer.path} ({peer.origin.switches})"
        if peer.removable and (index is not None or peer.batch <= _SEARCHED_ITEMS):
            peer.path.rename(peer.path.with_suffix(".wrong"))
            what = "an item" if index is None else f"item {index}"
            return WrongStoredRunError(
                f"{stored} has a wrong output for {what} of the batch of {peer.batch}. "
                "Its file now ends in .wrong, and is no longer used."
            )
        return JobError(
            f"the outputs for the batch of {peer.batch} differ from those of {stored}, at an item "
            f"past {_SEARCHED_ITEMS - 1}. To find it, measure a second variant with another `seed`."
        )
