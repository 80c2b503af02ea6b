"""No number without a check: a batch's outputs against the reference, and against stored runs."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gapsbench.catalog import catalog
from gapsbench.checks.identities import Identity
from gapsbench.checks.reference_pool import ReferencePool
from gapsbench.common import paths
from gapsbench.common.errors import JobError, WrongOutputError
from gapsbench.inputs.record_layout import Column
from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.results.schema import Cell, Measured, Origin
from gapsbench.results.store import MachineFolder

_RANDOM_ITEMS = 2
_SHOWN_BYTES = 512
_COMPARED_BYTES = 2**18
_SEARCHED_ITEMS = 256  # By the reference, for a nonce that two runs disagree on.


class WrongStoredRunError(JobError):
    """An earlier measurement proved wrong, and is withdrawn."""


@dataclass(frozen=True)
class Peer:
    """A stored measurement of the same inputs."""

    path: Path
    batch: int
    digest: str
    origin: Origin
    is_suspect: bool  # It may be withdrawn.


def items_to_check(inputs: SeededInputs, batch: int) -> list[int]:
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


def against_reference(reference: ReferencePool, outputs: Column, items: Sequence[int]) -> None:
    for index, expected in zip(items, reference.outputs(items), strict=True):
        actual = outputs[index].tobytes()
        if actual != expected.ljust(len(actual), b"\0"):  # A text may leave room unused.
            raise WrongOutputError(
                f"wrong output for item {index} of the batch of {len(outputs)} "
                f"(seed {reference.inputs.seed}). Its time was not stored.\n"
                f"  reference: {expected[:_SHOWN_BYTES].hex()}\n"
                f"  kernel:    {actual[:_SHOWN_BYTES].hex()}"
            )


def every_output(reference: ReferencePool, outputs: Column) -> list[int]:
    """Checks a few items against the reference, which are returned, and all by their identity."""
    items = items_to_check(reference.inputs, len(outputs))
    against_reference(reference, outputs, items)
    if (identity := reference.identity) and len(items) < len(outputs):
        confirmed = outputs[:0] if reference.confirmed is None else reference.confirmed
        wrong = first_difference(confirmed[: len(outputs)], outputs[: len(confirmed)])
        if wrong is None and (run := reference.broken_run(identity, outputs, len(confirmed))):
            wrong = _first_broken(identity, outputs, run)
        if wrong is not None:
            against_reference(reference, outputs, [wrong])
            raise WrongOutputError(
                f"item {wrong} of the batch of {len(outputs)} (seed {reference.inputs.seed}) does "
                "not pass the check of every output. Its time was not stored."
            )
        reference.confirmed = max(confirmed, outputs, key=len)
    return items


def _first_broken(identity: Identity, outputs: Column, run: range) -> int:
    while len(run) > 1:
        first, second = run[: len(run) // 2], run[len(run) // 2 :]
        run = second if identity.holds(first, outputs[first.start : first.stop]) else first
    return run.start


class Checker:
    """Compares a batch that has passed its own checks with the stored runs of the same inputs."""

    def __init__(self, results: MachineFolder, reference: ReferencePool) -> None:
        self._inputs, self.reference = reference.inputs, reference
        self._peers: list[Peer] = []
        self._hashed: dict[int, tuple[Column, str]] = {}
        for folder in [results, *MachineFolder.below(paths.REFERENCE_RUN)]:
            for path, series in folder.all_series(self._inputs.operation).items():
                for cell in series.cells:
                    self.remember(path, cell, is_users=folder is results)

    def remember(self, path: Path, cell: Cell, is_users: bool = True) -> None:
        """Later outputs must agree with this cell's, if it had the same inputs."""
        inputs, theirs = self._inputs, cell.conditions
        ours = str(inputs.workload), catalog.operations()[inputs.operation].chain, inputs.seed
        same = (theirs.workload, theirs.links, theirs.seed) == ours and not theirs.load
        if same and isinstance(cell.result, Measured):
            # Every output of a cell that has a setup was checked.
            suspect = is_users and theirs.setup is None
            self._peers.append(Peer(path, cell.batch, cell.result.digest, cell.origin, suspect))

    def agreed_digest(self, outputs: Column) -> str:
        digest = self._digest(outputs)
        for peer in self._peers:
            if peer.batch == len(outputs) and peer.digest != digest:
                raise self._blame(outputs, peer)
        return digest

    def _digest(self, outputs: Column) -> str:
        """Comparing with outputs that were hashed before is several times quicker than hashing."""
        earlier, digest = self._hashed.get(len(outputs), (outputs[:0], ""))
        if earlier.shape != outputs.shape or first_difference(earlier, outputs) is not None:
            _, digest = self._hashed[len(outputs)] = outputs, digest_of(outputs)
        return digest

    def _blame(self, outputs: Column, peer: Peer) -> JobError:
        """A stored run is withdrawn only if it was checked less than these outputs were."""
        is_unique = "nonce" not in catalog.operations()[self._inputs.operation].input.values()
        if not is_unique:  # Outputs can pass their round trips, and yet have another nonce.
            against_reference(self.reference, outputs, range(min(peer.batch, _SEARCHED_ITEMS)))
        stored = f"the stored run {peer.path} ({peer.origin.library or peer.origin.switches})"
        if peer.is_suspect and (is_unique or peer.batch <= _SEARCHED_ITEMS):
            peer.path.rename(peer.path.with_suffix(".wrong"))
            return WrongStoredRunError(
                f"{stored} has a wrong output in the batch of {peer.batch}. "
                "Its file now ends in .wrong, and is no longer used."
            )
        return JobError(
            f"the outputs for the batch of {peer.batch} pass their checks, but differ from those "
            f"of {stored}. To find the item, `compare` the two with this --batch and --seed."
        )
