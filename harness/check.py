"""No number without a check: a batch's outputs against the reference, and against stored runs."""

import hashlib
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from gapsbench import paths
from gapsbench.errors import JobError
from gapsbench.harness.inputs import Inputs
from gapsbench.harness.layout import Column
from gapsbench.harness.oracle import Oracle
from gapsbench.records import Conditions, MachineFolder, Measured, Origin

_RANDOM_ITEMS = 2
_SHOWN_BYTES = 512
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


def first_difference(a: Column, b: Column) -> int | None:
    differs = (a != b).any(axis=1)
    return int(differs.argmax()) if differs.any() else None


class Checker:
    """`rerun` gives a stored run's outputs for a batch again, or None if its unit is gone."""

    def __init__(
        self,
        inputs: Inputs,
        conditions: Conditions,
        results: MachineFolder,
        oracle: Oracle,
        rerun: Callable[[Origin, int], Column | None],
    ) -> None:
        self._inputs, self._oracle, self._rerun = inputs, oracle, rerun
        self._peers = list(_peers(results, inputs.operation, conditions))

    def check(self, outputs: Column) -> tuple[str, list[int]]:
        """Returns the digest of the canonical outputs, and the items that the reference made."""
        batch = len(outputs)
        items = items_to_check(self._inputs, batch)
        self._against_reference(outputs, items)
        digest = hashlib.sha256(outputs.data).hexdigest()
        for peer in self._peers:
            if peer.batch == batch and peer.digest != digest:
                raise self._blame(outputs, peer)
        return digest, items

    def _against_reference(self, outputs: Column, items: Sequence[int]) -> None:
        for index, expected in zip(items, self._oracle.outputs(items), strict=True):
            actual = outputs[index].tobytes()
            if actual != expected.ljust(len(actual), b"\0"):  # A text may leave room unused.
                raise JobError(
                    f"wrong output for item {index} of the batch of {len(outputs)} "
                    f"(seed {self._inputs.seed}). Its time was not stored.\n"
                    f"  reference: {expected[:_SHOWN_BYTES].hex()}\n"
                    f"  kernel:    {actual[:_SHOWN_BYTES].hex()}"
                )

    def _blame(self, outputs: Column, peer: Peer) -> JobError:
        """Finds an item on which two runs differ, and lets the reference say which is wrong."""
        theirs = self._rerun(peer.origin, peer.batch)
        index = None if theirs is None else first_difference(theirs, outputs)
        searched = range(min(peer.batch, _SEARCHED_ITEMS))
        self._against_reference(outputs, searched if index is None else [index])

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
