"""The class that opens a kernel in a runner, gives it a batch, and checks its outputs."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from gapsbench.catalog import catalog
from gapsbench.checks import check, own_nonces, pairing_powers
from gapsbench.checks.input_cache import InputCache
from gapsbench.checks.reference_pool import ReferencePool
from gapsbench.common.errors import WrongOutputError
from gapsbench.inputs import round_trip
from gapsbench.inputs.record_layout import Column, column
from gapsbench.results.schema import CONVERSIONS, NONCES, Conditions
from gapsbench.runner.client import Kernel, Session


class LoadedKernel:
    """One operation of a unit, open in a session, with the inputs that it has been sent."""

    def __init__(
        self,
        session: Session,
        unit: Path,
        conditions: Conditions,
        input_cache: InputCache,
        after: "LoadedKernel | None" = None,
    ) -> None:
        """Opens the kernel. `after` is a closed kernel of the same session and input cache.

        The new kernel then reuses that kernel's slot, so that its inputs are not sent again.
        """
        self._conditions, self._input_cache, inputs = conditions, input_cache, input_cache.inputs
        self._session, self._unit = session, unit
        self._sent_items: int = after._sent_items if after else 0
        self._batch = self._checked_items = 0
        self._correction = pairing_powers.correction(session, unit, inputs.operation)
        self._own_nonces = own_nonces.draws_its_own(session, unit, inputs.operation)
        base, threads = round_trip.packed_base(inputs), conditions.threads
        slot: int | None = after.kernel.slot if after else None
        self.kernel: Kernel = session.open(unit, inputs.layout, base, threads=threads, slot=slot)
        self.kernel.seed(inputs.nonce_key)
        about = dict(session.about(unit))
        self._is_whole_kernel = "whole_kernel" in about
        # What a user's whole kernel leaves out of its time, and our kernels do not.
        self.untimed_work: list[str] = []
        if "converts" in about and conditions.timing == "kernel":
            self.untimed_work.append(CONVERSIONS)
        if (
            self._is_whole_kernel
            and "nonce" in catalog.operations()[inputs.operation].input.values()
        ):
            self.untimed_work.append(NONCES)

    def select(self, batch: int) -> None:
        """Makes later runs take the first `batch` items, and sends those that the runner lacks."""
        input_cache, conditions = self._input_cache, self._conditions
        if self._is_whole_kernel and batch == 1 and input_cache.size < 2:
            list(input_cache.records(range(2)))  # A decoy needs a second item.
        larger = input_cache.checkable(batch)
        # Inputs that were made for a larger, skipped batch can only be checked all together.
        if larger > batch:
            self.select(larger)
            self.kernel.run()
            self._finish_round_trips(self.outputs())
        for records in input_cache.records(range(self._sent_items, batch)):
            self.kernel.add_inputs(records)
        self._sent_items, self._batch = max(self._sent_items, batch), batch
        self.kernel.select(conditions.links, batch * input_cache.record_bytes, conditions.timing)
        if self._is_whole_kernel:
            self._set_decoy(batch)
        if self.kernel.cache_bytes and int(batch * (rate := input_cache.inputs.workload.hit_rate)):
            # The hits are spread evenly, so that every batch size has its share of them.
            hits = np.diff(np.floor(np.arange(batch + 1) * rate)) > 0
            self.kernel.prime(np.concatenate(list(input_cache.records(range(batch))))[hits])

    def warm_up(self, batch: int) -> float:
        """Selects a batch, runs it twice, and returns the second run's seconds."""
        self.select(batch)
        self.kernel.run()  # The first launch also loads the code.
        return self.kernel.run()

    def outputs(self) -> Column:
        """The last run's output records, in the canonical form on which all variants agree."""
        records, helper = column(self.kernel.outputs(), self._batch), self._input_cache.run_helper
        if canonical := catalog.operations()[self._input_cache.inputs.operation].canonical:
            (records,) = helper(canonical, {"value": records}).values()
        if self._correction:
            name, scalar = self._correction
            (records,) = helper(name, {"base": records, "scalar": column(scalar)}).values()
        return own_nonces.canonical(self._input_cache, records) if self._own_nonces else records

    def check(self, reference: ReferencePool, outputs: Column) -> list[int]:
        """Checks every one of the outputs. Returns the items that the reference has computed."""
        items = check.every_output(reference, outputs)
        self._finish_round_trips(outputs)
        if catalog.operations()[reference.inputs.operation].plain_twin:
            self._compare_with_twin(reference, outputs)
        return items

    def _set_decoy(self, batch: int) -> None:
        """Each item of the decoy is the batch's next one. A verifier's items are altered too."""
        inputs = self._input_cache.inputs
        operation, layout = catalog.operations()[inputs.operation], inputs.layout.input
        records = np.concatenate(list(self._input_cache.records(range(max(batch, 2)))))
        decoy = np.roll(records, -1, axis=0)[:batch]
        if inputs.operation.endswith(".verify") and not operation.file:
            signed = "message" if "message" in layout.types else "digest"
            layout.unpack_columns(decoy)[signed][:, -1] ^= 1
        may_agree = operation.file or operation.protocol in ("membership", "pairing_check")
        self.kernel.set_decoy(decoy, self._conditions.links, differs=not may_agree)

    def _compare_with_twin(self, reference: ReferencePool, outputs: Column) -> None:
        """Requires that the operation's version in plain arithmetic gives the same outputs."""
        layout = reference.inputs.layout
        twin = self._session.open(self._unit, replace(layout, kernel=f"{layout.kernel}/plain"), b"")
        for records in self._input_cache.records(range(len(outputs))):
            twin.add_inputs(records)
        twin.select(self._conditions.links, len(outputs) * self._input_cache.record_bytes, "kernel")
        twin.run()
        index = check.first_difference(outputs, column(twin.outputs(), len(outputs)))
        twin.close()
        if index is not None:
            check.against_reference(reference, outputs, [index])
            raise WrongOutputError(f"its plain twin has a wrong output for item {index}.")

    def _finish_round_trips(self, outputs: Column) -> None:
        self._input_cache.finish(outputs, self.kernel, after=self._checked_items)
        self._checked_items = max(self._checked_items, len(outputs))
