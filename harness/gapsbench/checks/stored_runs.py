"""Checks that a batch's outputs are those of every stored run of the same inputs."""

from dataclasses import dataclass, replace
from pathlib import Path

from gapsbench.catalog import catalog
from gapsbench.checks import check
from gapsbench.checks.reference_pool import ReferencePool
from gapsbench.common import paths
from gapsbench.common.errors import JobError
from gapsbench.inputs.record_layout import Column
from gapsbench.results.schema import Cell, Measured, Origin
from gapsbench.results.store import MachineFolder

# When two runs of an operation with nonces disagree, the reference recomputes this many items.
_RECOMPUTED_ITEMS = 256


class WrongStoredRunError(JobError):
    """An earlier measurement proved wrong, and has been withdrawn."""


@dataclass(frozen=True)
class _StoredCell:
    path: Path
    batch: int
    digest: str
    origin: Origin
    may_be_withdrawn: bool


class StoredRuns:
    """The digests that the user's results and the reference run hold for one set of inputs."""

    def __init__(self, results: MachineFolder, reference: ReferencePool) -> None:
        self._inputs, self.reference = reference.inputs, reference
        self._cells: list[_StoredCell] = []
        self._hashed: dict[int, tuple[Column, str]] = {}  # Outputs and their digest, by batch size.
        for folder in [results, *MachineFolder.below(paths.REFERENCE_RUN)]:
            for path, series in folder.all_series(self._inputs.operation).items():
                # An operation that had another name in format 1 also drew other inputs there.
                for cell in series.cells if path.parent.name == series.operation else []:
                    self.remember(path, cell, is_users=folder is results)

    def remember(self, path: Path, cell: Cell, is_users: bool = True) -> None:
        """Requires later outputs to agree with this cell's, if the cell had the same inputs."""
        inputs, theirs = self._inputs, cell.conditions
        ours = str(inputs.workload), catalog.operations()[inputs.operation].chain, inputs.seed
        same = (theirs.workload, theirs.links, theirs.seed) == ours and not theirs.load
        # A user's operation or curve may have been redefined under the same name.
        operation = catalog.operations()[inputs.operation]
        is_ours = not (operation.file or operation.curve_file)
        if same and is_ours and isinstance(cell.result, Measured):
            # A cell without a setup is from the first release, which checked only four outputs.
            is_doubtful = is_users and theirs.setup is None
            digest = cell.result.digest
            self._cells.append(_StoredCell(path, cell.batch, digest, cell.origin, is_doubtful))

    def agreed_digest(self, outputs: Column, of_users_code: bool = False) -> str:
        """Returns the digest of outputs that passed their checks, unless a stored one differs.

        A user's code never has a stored run withdrawn.
        """
        digest = self._digest(outputs)
        for cell in self._cells:
            if cell.batch == len(outputs) and cell.digest != digest:
                raise self._disagreement(
                    outputs, replace(cell, may_be_withdrawn=False) if of_users_code else cell
                )
        return digest

    def _digest(self, outputs: Column) -> str:
        # Comparing with outputs that were hashed before is several times quicker than hashing.
        earlier, digest = self._hashed.get(len(outputs), (outputs[:0], ""))
        if earlier.shape != outputs.shape or check.first_difference(earlier, outputs) is not None:
            _, digest = self._hashed[len(outputs)] = outputs, check.digest_of(outputs)
        return digest

    def _disagreement(self, outputs: Column, cell: _StoredCell) -> JobError:
        """Returns the error, and withdraws the stored run if that one was checked less well."""
        has_nonce = "nonce" in catalog.operations()[self._inputs.operation].input.values()
        if has_nonce:  # Outputs can pass their round trips, and yet come from a wrong nonce.
            items = range(min(cell.batch, _RECOMPUTED_ITEMS))
            check.against_reference(self.reference, outputs, items)
        stored = f"the stored run {cell.path} ({cell.origin.library or cell.origin.switches})"
        if cell.may_be_withdrawn and (not has_nonce or cell.batch <= _RECOMPUTED_ITEMS):
            cell.path.rename(cell.path.with_suffix(".wrong"))
            return WrongStoredRunError(
                f"{stored} has a wrong output in the batch of {cell.batch}. "
                "Its file now ends in .wrong, and is no longer used."
            )
        return JobError(
            f"the outputs for the batch of {cell.batch} pass their checks, but differ from those "
            f"of {stored}. To find the item, `compare` the two with this --batch and --seed."
        )
