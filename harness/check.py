"""No number without a check: a batch's outputs against the reference, and against stored runs."""

import hashlib
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gapsbench import paths
from gapsbench.errors import JobError, WrongOutputError
from gapsbench.harness import catalog
from gapsbench.harness.inputs import Inputs
from gapsbench.harness.layout import Column
from gapsbench.harness.oracle import Oracle
from gapsbench.records import Cell, MachineFolder, Measured, Origin

_RANDOM_ITEMS = 2
_SHOWN_BYTES = 512
_COMPARED_BYTES = 2**18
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


def items_to_check(inputs: Inputs, batch: int) -> list[int]:
    chance = random.Random(f"{inputs.seed}/{inputs.operation}/{batch}")
    return sorted({0, batch - 1, *(chance.randrange(batch) for _ in range(_RANDOM_ITEMS))})


def digest_of(outputs: Column) -> str:
    return hashlib.sha256(outputs.data).hexdigest()


def first_difference(a: Column, b: Column) -> int | None:
    """In pieces that stay in the cache."""
    rows = max(1, _COMPARED_BYTES // a.shape[1])
    for start in range(0, len(a), rows):
        x, y = a[start : start + rows], b[start : start + rows]
        if not np.array_equal(x, y):
            return start + int((x != y).any(axis=1).argmax())
    return None


def against_reference(oracle: Oracle, outputs: Column, items: Sequence[int]) -> None:
    for index, expected in zip(items, oracle.outputs(items), strict=True):
        actual = outputs[index].tobytes()
        if actual != expected.ljust(len(actual), b"\0"):  # A text may leave room unused.
            raise WrongOutputError(
                f"wrong output for item {index} of the batch of {len(outputs)} "
                f"(seed {oracle.seed}). Its time was not stored.\n"
                f"  reference: {expected[:_SHOWN_BYTES].hex()}\n"
                f"  kernel:    {actual[:_SHOWN_BYTES].hex()}"
            )


Rerun = Callable[[Origin, int], Column | None]


class Checker:
    """For all measurements of the same inputs."""

    def __init__(self, inputs: Inputs, results: MachineFolder, oracle: Oracle) -> None:
        self._inputs, self._oracle = inputs, oracle
        self._peers: list[Peer] = []
        self._hashed: dict[int, tuple[Column, str]] = {}
        for folder in [results, *MachineFolder.below(paths.REFERENCE)]:
            for path, series in folder.all_series(inputs.operation).items():
                for cell in series.cells:
                    self.remember(path, cell, removable=folder is results)

    def remember(self, path: Path, cell: Cell, removable: bool = True) -> None:
        """Later outputs must agree with this cell's, if it had the same inputs."""
        inputs, theirs = self._inputs, cell.conditions
        ours = str(inputs.workload), catalog.operations()[inputs.operation].chain, inputs.seed
        same = (theirs.workload, theirs.links, theirs.seed) == ours and not theirs.load
        if same and isinstance(cell.result, Measured):
            self._peers.append(Peer(path, cell.batch, cell.result.digest, cell.origin, removable))

    def check(self, outputs: Column, rerun: Rerun) -> tuple[str, list[int]]:
        """Returns the digest of the canonical outputs, and the items that the reference made.

        `rerun` gives a stored run's outputs for a batch again, or None if it cannot.
        """
        batch = len(outputs)
        items = items_to_check(self._inputs, batch)
        against_reference(self._oracle, outputs, items)
        digest = self._digest(outputs)
        for peer in self._peers:
            if peer.batch == batch and peer.digest != digest:
                raise self._blame(outputs, peer, rerun(peer.origin, batch))
        return digest, items

    def _digest(self, outputs: Column) -> str:
        """Comparing with outputs that were hashed before is several times quicker than hashing."""
        earlier, digest = self._hashed.get(len(outputs), (outputs[:0], ""))
        if earlier.shape != outputs.shape or first_difference(earlier, outputs) is not None:
            _, digest = self._hashed[len(outputs)] = outputs, digest_of(outputs)
        return digest

    def _blame(self, outputs: Column, peer: Peer, theirs: Column | None) -> JobError:
        """Finds an item on which two runs differ, and lets the reference say which is wrong."""
        index = None if theirs is None else first_difference(theirs, outputs)
        searched = range(min(peer.batch, _SEARCHED_ITEMS))
        against_reference(self._oracle, outputs, searched if index is None else [index])

        stored = f"the stored run {peer.path} ({peer.origin.library or peer.origin.switches})"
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
