"""An operation's measured inputs and their round trips, made once for any number of kernels."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from gapsbench.catalog import catalog
from gapsbench.checks.check import first_difference
from gapsbench.common.errors import WrongOutputError
from gapsbench.inputs.record_layout import Column, Columns, kernel_layout
from gapsbench.inputs.round_trip import RoundTrip
from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.runner.client import Kernel, OutOfMemoryError, Session

Measured = Callable[[Columns], Columns]

_HOST_COPIES = 5  # Of a batch, between this process and the runner.
_PROTOCOL_BYTES = 1024  # What a round trip holds of an item, besides its texts.


class Helpers:
    """The units that make one operation's inputs and check its outputs, by what they compute."""

    def __init__(self, session: Session, units: dict[str, Path]) -> None:
        self._session, self._units = session, units
        self._open: dict[str, Kernel] = {}

    def run(self, inputs: SeededInputs, operation: str, columns: Columns) -> Columns:
        if operation not in self._open:
            layout = kernel_layout(operation)
            base = layout.pack_base(inputs.shared(operation))
            self._open[operation] = self._session.open(self._units[operation], layout, base)
            self._open[operation].seed(inputs.nonce_key)
        return self._open[operation](columns)


class InputCache:
    """It keeps the inputs of its largest batch. A smaller one is their start."""

    def __init__(self, inputs: SeededInputs, helpers: Helpers) -> None:
        self.inputs, self._helpers = inputs, helpers
        self.size = self.record_bytes = 0
        self._parts: list[tuple[range, Column]] = []
        self._unfinished: list[RoundTrip] = []
        self._passed: Column | None = None
        self._refusals: list[tuple[range, Columns, Columns]] = []  # Altered items, and answers.

    def run_helper(self, operation: str, columns: Columns) -> Columns:
        return self._helpers.run(self.inputs, operation, columns)

    def records(self, items: range) -> Iterator[Column]:
        """In as many parts as they were made in."""
        if items.stop > self.size:
            self._grow(items.stop)
        for made, records in self._parts:
            part = records[max(0, items.start - made.start) : max(0, items.stop - made.start)]
            yield from [part] * bool(len(part))

    def checkable(self, batch: int) -> int:
        """The least size from this one on that cuts no unfinished round trip in two."""
        return next((t.items.stop for t in self._unfinished if batch - 1 in t.items), batch)

    def finish(self, outputs: Column, measured: Measured, after: int) -> None:
        """Items that passed before, in any batch or kernel, need only give the same again.

        So do the altered ones, from the item `after` on.
        """
        passed = outputs if self._passed is None else self._passed
        index = first_difference(passed[: len(outputs)], outputs[: len(passed)])
        if index is not None:
            raise WrongOutputError(
                f"the output for item {index} (seed {self.inputs.seed}) differs between the "
                f"batches of {len(passed)} and {len(outputs)}."
            )
        for items, request, answer in self._refusals:
            if after <= items.start < len(outputs):
                self._require_same(items, measured(request), answer)
        while self._unfinished and self._unfinished[0].items.stop <= len(outputs):
            self._finish(self._unfinished.pop(0), outputs, measured)
        self._passed = max(passed, outputs, key=len)

    def _finish(self, trip: RoundTrip, outputs: Column, measured: Measured) -> None:
        def recorded(request: Columns) -> Columns:
            answer = measured(request)
            self._refusals.append((trip.items, {k: v.copy() for k, v in request.items()}, answer))
            return answer

        records = outputs[trip.items.start : trip.items.stop]
        trip.finish(self.inputs.layout.output.unpack_columns(records), recorded)

    def _require_same(self, items: range, found: Columns, answer: Columns) -> None:
        if not all(np.array_equal(found[field], rows) for field, rows in answer.items()):
            raise WrongOutputError(
                f"an altered item from {items.start} on (seed {self.inputs.seed}) is not refused "
                "as it must be. Its time was not stored."
            )

    def _grow(self, batch: int) -> None:
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        if _HOST_COPIES * batch * self._item_bytes() > memory:
            raise OutOfMemoryError("out of memory (the batch does not fit the host)")
        trip = RoundTrip(self.inputs, range(self.size, batch), self.run_helper)
        records = self.inputs.layout.input.pack_columns(trip.request)
        self.size, self.record_bytes = batch, records.shape[1]
        shape = len(trip.items), self.record_bytes
        self._parts.append((trip.items, np.broadcast_to(records, shape)))
        self._unfinished.append(trip)

    def _item_bytes(self) -> int:
        layout, workload = self.inputs.layout, self.inputs.workload
        size = layout.input.head_bytes + layout.output.head_bytes
        size += 2 * (workload.id_bytes + workload.message_bytes + workload.key_bytes)
        return size + _PROTOCOL_BYTES * bool(catalog.operations()[self.inputs.operation].protocol)
