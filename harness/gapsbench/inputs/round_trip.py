"""Takes a range of items through their protocol, and pauses at the operation that is measured."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from gapsbench.catalog import catalog
from gapsbench.common.errors import WrongOutputError
from gapsbench.inputs import protocols
from gapsbench.inputs.protocols import BrokenItemError, Request
from gapsbench.inputs.record_layout import (
    OK,
    Column,
    Columns,
    Values,
    column,
    defaults_of,
    explain_status,
    row,
)
from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.reference.nonces import nonce_stream
from gapsbench.reference.operations import evaluate, order_of
from gapsbench.reference.symmetric import advance_counter

Helper = Callable[[str, Columns], Columns]  # Computes the named operation on these inputs.


class RoundTrip:
    """Runs a protocol up to the measured operation, whose inputs are then in `request`."""

    def __init__(self, inputs: SeededInputs, items: range, helper: Helper) -> None:
        self._inputs, self.items, self._helper = inputs, items, helper
        self._protocol = protocols.start(inputs, items)
        self._nonces_drawn = 0
        request = next(self._protocol)
        while request.operation != inputs.operation:
            request = self._protocol.send(self._ask_helper(request))
        self.request = _with_defaults(request)

    def finish(self, outputs: Columns, measured: Callable[[Columns], Columns]) -> None:
        """Runs the rest of the protocol on the measured outputs, and raises if a check fails."""
        self._require_ok(self._inputs.operation, outputs)
        try:
            with suppress(StopIteration):
                while True:
                    request = self._protocol.send(outputs)
                    if request.altered and request.operation == self._inputs.operation:
                        outputs = measured(_with_defaults(request))
                    else:
                        outputs = self._ask_helper(request)
        except BrokenItemError as error:
            raise self._failure(error.offset, error.reason) from error

    def _ask_helper(self, request: Request) -> Columns:
        """Gives the helper seeded nonces, so that its outputs do not depend on the batch size."""
        columns = _with_defaults(request)
        if "nonce" in catalog.operations()[request.operation].input.values():
            self._nonces_drawn += 1
            columns["nonce"] = self._inputs.numbers(f"nonce{self._nonces_drawn}", self.items)
        outputs = self._helper(request.operation, columns)
        if not request.altered:
            self._require_ok(request.operation, outputs)
        return outputs

    def _require_ok(self, operation: str, outputs: Columns) -> None:
        if "status" in outputs and (bad := (outputs["status"] != column(OK)).any(axis=1)).any():
            offset = int(np.argmax(bad))
            why = explain_status(outputs["status"][offset].tobytes())
            raise self._failure(offset, f"{operation} refuses it, as {why}")

    def _failure(self, offset: int, reason: str) -> WrongOutputError:
        return WrongOutputError(
            f"wrong output for item {self.items[offset]} (seed {self._inputs.seed}): {reason}. "
            "Its time was not stored."
        )


def _with_defaults(request: Request) -> Columns:
    defaults = defaults_of(request.operation).items()
    return {field: column(value) for field, value in defaults} | request.columns


def _evaluate_all(inputs: SeededInputs, operation: str, columns: Columns) -> Columns:
    shared, count = inputs.shared(operation), max(map(len, columns.values()))
    outputs = [evaluate(operation, shared | row(columns, i)) for i in range(count)]
    return {field: column(b"".join(one[field] for one in outputs), count) for field in outputs[0]}


def _request_by_reference(inputs: SeededInputs, items: range) -> Columns:
    """Makes the items' inputs, with the reference in place of the helper kernels."""
    return RoundTrip(inputs, items, partial(_evaluate_all, inputs)).request


def input_of(inputs: SeededInputs, index: int) -> Values:
    """One item's fields, with those that all items share."""
    request = _request_by_reference(inputs, range(index, index + 1))
    return inputs.shared(inputs.operation) | row(request, 0)


def expected_outputs(inputs: SeededInputs, items: range) -> Column:
    """The output records of an operation that has no chain, nonce or counter, by the reference."""
    request = _request_by_reference(inputs, items)
    return inputs.layout.output.pack_columns(_evaluate_all(inputs, inputs.operation, request))


def packed_base(inputs: SeededInputs) -> bytes:
    """The record that all items of the measured operation share."""
    fixed_key = inputs.workload.fixed_key
    values = input_of(inputs, 0) if fixed_key else inputs.shared(inputs.operation)
    return inputs.layout.pack_base(values)


def expected_output(inputs: SeededInputs, index: int, links: int | None = None) -> bytes:
    """One item's canonical output record, computed by the reference alone."""
    links = links or catalog.operations()[inputs.operation].chain
    stream = nonce_stream(inputs.nonce_key, 0, index, order_of(inputs.operation))
    values = input_of(inputs, index)
    if "counter" in values:
        values["counter"] = advance_counter(values["counter"], index)
    outputs = evaluate(inputs.operation, values, links, stream)
    return inputs.layout.output.pack(outputs | {"status": OK})
