"""Checks the outputs of one timed batch: a few against the reference, and all by an identity."""

import hashlib
import random
from collections.abc import Sequence

import numpy as np

from gapsbench.catalog import catalog
from gapsbench.checks.identities import Identity
from gapsbench.checks.reference_pool import ReferencePool
from gapsbench.common.errors import WrongOutputError
from gapsbench.inputs import round_trip
from gapsbench.inputs.record_layout import Column
from gapsbench.inputs.seeded_inputs import SeededInputs

_RANDOM_ITEMS = 2
_SHOWN_BYTES = 512
_COMPARED_BYTES = 2**18  # Compared at a time, so that they stay in the CPU's cache.


def items_to_check(inputs: SeededInputs, batch: int) -> list[int]:
    """The items that the reference computes: the first, the last, and some at random."""
    rng = random.Random(f"{inputs.seed}/{inputs.operation}/{batch}")
    return sorted({0, batch - 1, *(rng.randrange(batch) for _ in range(_RANDOM_ITEMS))})


def digest_of(outputs: Column) -> str:
    return hashlib.sha256(outputs.data).hexdigest()


def first_difference(a: Column, b: Column) -> int | None:
    """The index of the first row in which two batches differ, or None."""
    rows = max(1, _COMPARED_BYTES // a.shape[1])
    for start in range(0, len(a), rows):
        x, y = a[start : start + rows], b[start : start + rows]
        if not np.array_equal(x, y):
            return start + int((x != y).any(axis=1).argmax())
    return None


def against_reference(reference: ReferencePool, outputs: Column, items: Sequence[int]) -> None:
    """Raises WrongOutputError unless these items' outputs are those of the reference."""
    for index, expected in zip(items, reference.outputs(items), strict=True):
        actual = outputs[index].tobytes()
        if actual != expected.ljust(len(actual), b"\0"):  # A text may leave room unused.
            raise WrongOutputError(
                f"wrong output for item {index} of the batch of {len(outputs)} "
                f"(seed {reference.inputs.seed}). Its time was not stored.\n"
                f"  reference: {expected[:_SHOWN_BYTES].hex()}\n"
                f"  kernel:    {actual[:_SHOWN_BYTES].hex()}\n"
                + _input_lines(reference.inputs, index)
            )


def _input_lines(inputs: SeededInputs, index: int) -> str:
    values, operation = round_trip.input_of(inputs, index), catalog.operations()[inputs.operation]
    shown = (field for field in operation.given_fields() if values.get(field))
    lines = [f"  input '{field}': {values[field][:_SHOWN_BYTES].hex()}" for field in shown]
    if operation.chain > 1:
        lines.append(
            f"  The item is a chain, which applies the operation {operation.chain:,} times."
        )
    return "\n".join(lines)


def every_output(reference: ReferencePool, outputs: Column) -> list[int]:
    """Checks a whole batch. Returns the items that the reference itself has computed."""
    items = items_to_check(reference.inputs, len(outputs))
    against_reference(reference, outputs, items)
    if (identity := reference.identity) and len(items) < len(outputs):
        # Items that passed in an earlier batch need only have the same outputs again.
        confirmed = outputs[:0] if reference.confirmed is None else reference.confirmed
        wrong = first_difference(confirmed[: len(outputs)], outputs[: len(confirmed)])
        if wrong is None and (part := reference.failing_part(identity, outputs, len(confirmed))):
            wrong = _first_wrong_item(identity, outputs, part)
        if wrong is not None:
            against_reference(reference, outputs, [wrong])
            raise WrongOutputError(
                f"item {wrong} of the batch of {len(outputs)} (seed {reference.inputs.seed}) does "
                "not pass the check of every output. Its time was not stored."
            )
        reference.confirmed = max(confirmed, outputs, key=len)
    return items


def _first_wrong_item(identity: Identity, outputs: Column, items: range) -> int:
    """Bisects a range of items for which the identity does not hold."""
    while len(items) > 1:
        first, second = items[: len(items) // 2], items[len(items) // 2 :]
        items = second if identity.holds(first, outputs[first.start : first.stop]) else first
    return items.start
