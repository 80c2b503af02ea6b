"""Checks a signer that has its own nonce generator, so that no other kernel can repeat it."""

from contextlib import suppress
from pathlib import Path

from gapsbench.checks import check
from gapsbench.checks.input_cache import InputCache
from gapsbench.common.errors import WrongOutputError
from gapsbench.inputs.record_layout import Column, Values, row
from gapsbench.inputs.round_trip import RoundTrip
from gapsbench.reference import signatures
from gapsbench.reference.nonces import RefusedError
from gapsbench.reference.operations import evaluate
from gapsbench.runner.client import Session

_COMPARED_NONCES = 1024


def draws_its_own(session: Session, unit: Path, operation: str) -> bool:
    """Whether the unit says that this signer draws its nonces in a way of its own."""
    return operation in signatures.SIGNERS and "own_nonces" in dict(session.about(unit))


def is_signature(operation: str, values: Values) -> bool:
    """Whether some nonce makes the reference give this r and s."""
    with suppress(RefusedError):
        nonce = {"nonce": signatures.nonce_of(operation, values).to_bytes(32)}
        return evaluate(operation, values | nonce).items() <= values.items()
    return False


def canonical(input_cache: InputCache, records: Column) -> Column:
    """Checks all the signatures, and returns those that the default generator would give."""
    inputs, batch = input_cache.inputs, len(records)
    name, outputs = inputs.operation, inputs.layout.output.unpack_columns(records)
    trip = RoundTrip(inputs, range(batch), input_cache.run_helper)
    trip.finish(outputs, lambda request: input_cache.run_helper(name, request))
    signed = trip.request | outputs
    for i in check.items_to_check(inputs, batch):
        if not is_signature(name, row(signed, i)):
            raise _wrong(input_cache, i, "the reference refuses its signature")
    item_by_nonce: dict[int, int] = {}
    for i in range(min(batch, _COMPARED_NONCES)):
        nonce = signatures.nonce_of(name, row(signed, i))
        if (other := item_by_nonce.setdefault(nonce, i)) != i:
            raise _wrong(input_cache, i, f"it has the nonce of item {other}")
    return inputs.layout.output.pack_columns(input_cache.run_helper(name, trip.request))


def _wrong(input_cache: InputCache, item: int, reason: str) -> WrongOutputError:
    return WrongOutputError(
        f"wrong output for item {item} (seed {input_cache.inputs.seed}): {reason}. "
        "Its time was not stored."
    )
