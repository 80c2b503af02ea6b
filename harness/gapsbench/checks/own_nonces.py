"""Signatures from a kernel with a nonce generator of its own, which no other kernel can repeat."""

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
    return operation in signatures.SIGNERS and "own_nonces" in dict(session.about(unit))


def is_signature(operation: str, values: Values) -> bool:
    """Whether some nonce makes the reference give this r and s."""
    with suppress(RefusedError):
        nonce = {"nonce": signatures.nonce_of(operation, values).to_bytes(32)}
        return evaluate(operation, values | nonce).items() <= values.items()
    return False


def canonical(input_cache: InputCache, records: Column) -> Column:
    """Verifies all, and returns the signatures that the default generator gives in their place."""
    inputs, batch = input_cache.inputs, len(records)
    name, outputs = inputs.operation, inputs.layout.output.unpack_columns(records)
    trip = RoundTrip(inputs, range(batch), input_cache.run_helper)
    trip.finish(outputs, lambda request: input_cache.run_helper(name, request))
    signed = trip.request | outputs
    for i in check.items_to_check(inputs, batch):
        if not is_signature(name, row(signed, i)):
            raise _wrong(input_cache, i, "the reference refuses its signature")
    seen: dict[int, int] = {}
    for i in range(min(batch, _COMPARED_NONCES)):
        if (other := seen.setdefault(signatures.nonce_of(name, row(signed, i)), i)) != i:
            raise _wrong(input_cache, i, f"it has the nonce of item {other}")
    return inputs.layout.output.pack_columns(input_cache.run_helper(name, trip.request))


def _wrong(input_cache: InputCache, item: int, claim: str) -> WrongOutputError:
    return WrongOutputError(
        f"wrong output for item {item} (seed {input_cache.inputs.seed}): {claim}. "
        "Its time was not stored."
    )
