"""Makes an operation's inputs once for any number of kernels, and finishes their round trips.

A round trip takes items through a whole protocol: a signature is verified, a ciphertext decrypted.
Its steps before the measured operation make the inputs, and its steps after it check the outputs.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from gapsbench.catalog import catalog
from gapsbench.checks.check import first_difference
from gapsbench.common.errors import WrongOutputError
from gapsbench.host import machine
from gapsbench.inputs.record_layout import Column, Columns, kernel_layout
from gapsbench.inputs.round_trip import RoundTrip
from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.runner.client import Kernel, OutOfMemoryError, Session

MeasuredKernel = Callable[[Columns], Columns]

_HOST_COPIES = 5  # How often this process and the runner together hold a batch.
_PROTOCOL_BYTES = 1024  # The memory of a round trip for one item or pair, besides its texts.


class Helpers:
    """The kernels that run a round trip's other steps. `units` has a unit for each operation."""

    def __init__(self, session: Session, units: dict[str, Path], threads: int = 1) -> None:
        self._session, self._units, self._threads = session, units, threads
        self._open: dict[str, Kernel] = {}

    def run(self, inputs: SeededInputs, operation: str, columns: Columns) -> Columns:
        if operation not in self._open:
            layout = kernel_layout(operation)
            base = layout.pack_base(inputs.shared(operation))
            unit = self._units[operation]
            self._open[operation] = self._session.open(unit, layout, base, self._threads)
            self._open[operation].seed(inputs.nonce_key)
        return self._open[operation](columns)


class InputCache:
    """The inputs of the largest batch so far. Each smaller batch is a prefix of them."""

    def __init__(self, inputs: SeededInputs, helpers: Helpers) -> None:
        self.inputs, self._helpers = inputs, helpers
        self.size = self.record_bytes = 0
        self._parts: list[tuple[range, Column]] = []
        self._unfinished: list[RoundTrip] = []
        self._passed: Column | None = None  # The largest batch of outputs that has passed.
        # Requests that were altered so as to be refused, with their items and the right answers.
        self._refusals: list[tuple[range, Columns, Columns]] = []

    def run_helper(self, operation: str, columns: Columns) -> Columns:
        return self._helpers.run(self.inputs, operation, columns)

    def records(self, items: range) -> Iterator[Column]:
        """Yields the items' input records, in the parts in which they were made."""
        if items.stop > self.size:
            self._grow(items.stop)
        for made, records in self._parts:
            part = records[max(0, items.start - made.start) : max(0, items.stop - made.start)]
            if len(part):
                yield part

    def checkable(self, batch: int) -> int:
        """The smallest batch size, from `batch` on, that splits no unfinished round trip."""
        return next((t.items.stop for t in self._unfinished if batch - 1 in t.items), batch)

    def finish(self, outputs: Column, measured: MeasuredKernel, after: int) -> None:
        """Checks the outputs by finishing their round trips.

        Items that have passed, in any batch or kernel, need only give the same outputs again. From
        the item `after` on, their altered requests must also get the same answers from `measured`.
        """
        passed = outputs if self._passed is None else self._passed
        index = first_difference(passed[: len(outputs)], outputs[: len(passed)])
        if index is not None:
            raise WrongOutputError(
                f"the output for item {index} (seed {self.inputs.seed}) differs between the "
                f"batches of {len(passed)} and {len(outputs)}."
            )
        for items, request, answer in self._refusals:
            found = measured(request) if after <= items.start < len(outputs) else answer
            if not all(np.array_equal(found[field], rows) for field, rows in answer.items()):
                raise WrongOutputError(
                    f"an altered item from {items.start} on (seed {self.inputs.seed}) is not "
                    "refused as it must be. Its time was not stored."
                )
        while self._unfinished and self._unfinished[0].items.stop <= len(outputs):
            self._finish(self._unfinished.pop(0), outputs, measured)
        self._passed = max(passed, outputs, key=len)

    def _finish(self, trip: RoundTrip, outputs: Column, measured: MeasuredKernel) -> None:
        def recorded(request: Columns) -> Columns:
            answer = measured(request)
            self._refusals.append((trip.items, {k: v.copy() for k, v in request.items()}, answer))
            return answer

        records = outputs[trip.items.start : trip.items.stop]
        trip.finish(self.inputs.layout.output.unpack_columns(records), recorded)

    def _grow(self, batch: int) -> None:
        if _HOST_COPIES * batch * self._item_bytes() > machine.memory_bytes():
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
        operation = catalog.operations()[self.inputs.operation]
        rounds = workload.pairs if "pairs" in operation.workloads else 1
        return size + rounds * _PROTOCOL_BYTES if operation.protocol else size
