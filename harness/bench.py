"""The measured kernel in a session, with the helpers that make its inputs and check its outputs."""

import os
from functools import partial
from pathlib import Path

import numpy as np

from gapsbench.errors import WrongOutputError
from gapsbench.harness import catalog, round_trip
from gapsbench.harness.check import first_difference
from gapsbench.harness.inputs import Inputs
from gapsbench.harness.known_answers import UNDO_POWER
from gapsbench.harness.layout import Column, Columns, column, form_of
from gapsbench.harness.round_trip import RoundTrip
from gapsbench.harness.session import Kernel, OutOfMemoryError, Session
from gapsbench.harness.sweep import inputs_of
from gapsbench.records import Conditions

_HOST_COPIES = 4  # Of a batch, between this process and the runner.
_PROTOCOL_BYTES = 1024  # What a round trip holds of an item, besides its texts.


class Helpers:
    """The units that make one operation's inputs and check its outputs, by what they compute."""

    def __init__(self, session: Session, units: dict[str, Path]) -> None:
        self._session, self._units = session, units
        self._open: dict[str, Kernel] = {}

    def run(self, inputs: Inputs, operation: str, columns: Columns) -> Columns:
        if operation not in self._open:
            form = form_of(operation)
            base = form.pack_base(inputs.shared(operation))
            self._open[operation] = self._session.open(self._units[operation], form, base)
        return self._open[operation](columns)


class Bench:
    """It keeps the inputs of its largest batch. A smaller one is their start."""

    def __init__(
        self, session: Session, unit: Path, operation: str, conditions: Conditions, helpers: Helpers
    ) -> None:
        self._inputs, self._conditions = inputs_of(operation, conditions), conditions
        self._help = partial(helpers.run, self._inputs)
        self._size = self._selected = self._record_bytes = 0
        self._unfinished: list[RoundTrip] = []
        self._primers: list[Column] = []
        self._passed: Column | None = None
        self._powered = operation == "pairing" and "pairing_power" in dict(session.about(unit))
        base, threads = round_trip.base_of(self._inputs), conditions.threads
        self.kernel = session.open(unit, self._inputs.form, base, threads=threads)
        self.kernel.seed(self._inputs.nonce_key)

    def select(self, batch: int) -> None:
        if batch > self._size:
            self._grow(batch)
        elif batch < self._size and self._unfinished:  # The largest went over its budget.
            self.select(self._size)
            self.kernel.run()
            self.finish_round_trips(self.outputs())
        self._selected = batch
        conditions = self._conditions
        self.kernel.select(conditions.links, batch * self._record_bytes, conditions.timing)
        if self._primers and (hits := int(batch * self._inputs.workload.hit_rate)):
            self.kernel.prime(np.concatenate(self._primers)[:hits])

    def outputs(self) -> Column:
        """A canonical record per item."""
        records = column(self.kernel.outputs(), self._selected)
        if canonical := catalog.operations()[self._inputs.operation].canonical:
            (records,) = self._help(canonical, {"value": records}).values()
        if self._powered:
            (records,) = self._help(
                "gt.exp", {"base": records, "scalar": column(UNDO_POWER)}
            ).values()
        return records

    def finish_round_trips(self, outputs: Column) -> None:
        """Items that passed in another batch need only have the same outputs again."""
        passed = outputs if self._passed is None else self._passed
        index = first_difference(passed[: len(outputs)], outputs[: len(passed)])
        if index is not None:
            raise WrongOutputError(
                f"the output for item {index} (seed {self._inputs.seed}) differs between the "
                f"batches of {len(passed)} and {len(outputs)}."
            )
        while self._unfinished:
            trip = self._unfinished.pop(0)
            records = outputs[trip.items.start : trip.items.stop]
            trip.finish(self._inputs.form.output.unpack_columns(records), self.kernel)
        self._passed = max(passed, outputs, key=len)

    def _grow(self, batch: int) -> None:
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        if _HOST_COPIES * batch * self._item_bytes() > memory:
            raise OutOfMemoryError("out of memory (the batch does not fit the host)")
        trip = RoundTrip(self._inputs, range(self._size, batch), self._help)
        records = self._inputs.form.input.pack_columns(trip.request)
        records = np.broadcast_to(records, (len(trip.items), records.shape[1]))
        self.kernel.add_inputs(records)
        self._record_bytes = records.shape[1]
        if self.kernel.cache_bytes:
            # The hits are spread evenly, so that every batch size has its share of them.
            hits_so_far = np.floor(
                np.arange(self._size, batch + 1) * self._inputs.workload.hit_rate
            )
            self._primers.append(records[np.diff(hits_so_far) > 0])
        self._unfinished.append(trip)
        self._size = batch

    def _item_bytes(self) -> int:
        form, workload = self._inputs.form, self._inputs.workload
        size = form.input.head_bytes + form.output.head_bytes
        size += 2 * (workload.id_bytes + workload.message_bytes + workload.key_bytes)
        return size + _PROTOCOL_BYTES * bool(catalog.operations()[self._inputs.operation].protocol)
