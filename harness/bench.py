"""The measured kernel in a session, and the batch that it is to run."""

from pathlib import Path

import numpy as np

from gapsbench.harness import catalog, own_nonces, round_trip
from gapsbench.harness.known_answers import UNDO_POWER
from gapsbench.harness.layout import Column, column
from gapsbench.harness.session import Kernel, Session
from gapsbench.harness.supply import Supply
from gapsbench.records import Conditions


class Bench:
    def __init__(
        self,
        session: Session,
        unit: Path,
        conditions: Conditions,
        supply: Supply,
        after: "Bench | None" = None,
    ) -> None:
        """It takes over the inputs that a closed bench of the same runner and supply has loaded."""
        self._conditions, self._supply, inputs = conditions, supply, supply.inputs
        self._loaded: int = after._loaded if after else 0
        self._selected = self._finished = 0
        self._powered = inputs.operation == "pairing" and "pairing_power" in dict(
            session.about(unit)
        )
        self._own_nonces = own_nonces.draws_its_own(session, unit, inputs.operation)
        base, threads = round_trip.base_of(inputs), conditions.threads
        slot: int | None = after.kernel.slot if after else None
        self.kernel: Kernel = session.open(unit, inputs.form, base, threads=threads, slot=slot)
        self.kernel.seed(inputs.nonce_key)

    def select(self, batch: int) -> None:
        supply, conditions = self._supply, self._conditions
        if (larger := supply.checkable(batch)) > batch:  # That one went over its budget.
            self.select(larger)
            self.kernel.run()
            self.finish_round_trips(self.outputs())
        for records in supply.records(range(self._loaded, batch)):
            self.kernel.add_inputs(records)
        self._loaded, self._selected = max(self._loaded, batch), batch
        self.kernel.select(conditions.links, batch * supply.record_bytes, conditions.timing)
        if self.kernel.cache_bytes and int(batch * (rate := supply.inputs.workload.hit_rate)):
            # The hits are spread evenly, so that every batch size has its share of them.
            hits = np.diff(np.floor(np.arange(batch + 1) * rate)) > 0
            self.kernel.prime(np.concatenate(list(supply.records(range(batch))))[hits])

    def outputs(self) -> Column:
        """A canonical record per item."""
        records, help_with = column(self.kernel.outputs(), self._selected), self._supply.help
        if canonical := catalog.operations()[self._supply.inputs.operation].canonical:
            (records,) = help_with(canonical, {"value": records}).values()
        if self._powered:
            (records,) = help_with(
                "gt.exp", {"base": records, "scalar": column(UNDO_POWER)}
            ).values()
        return own_nonces.canonical(self._supply, records) if self._own_nonces else records

    def finish_round_trips(self, outputs: Column) -> None:
        self._supply.finish(outputs, self.kernel, after=self._finished)
        self._finished = max(self._finished, len(outputs))
