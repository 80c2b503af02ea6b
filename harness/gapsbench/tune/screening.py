"""Takes quick, checked times of many variants on one operation. These only steer the search."""

import statistics
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from gapsbench.build import build
from gapsbench.build.build import Build
from gapsbench.catalog.variant import HELPER_VARIANT
from gapsbench.checks import check
from gapsbench.checks.reference_pool import ReferencePool
from gapsbench.common.errors import JobError, WrongOutputError
from gapsbench.comparing import paired_timing
from gapsbench.host.toolchain import Target
from gapsbench.inputs import protocols
from gapsbench.results.schema import Conditions
from gapsbench.timing import energy
from gapsbench.timing.loaded_kernel import LoadedKernel
from gapsbench.timing.sampler import Sampler
from gapsbench.timing.shared_runner import SharedRunner
from gapsbench.timing.sweep import inputs_of

_SAMPLES = {"cuda": 3, "cpu": 9}


@dataclass
class Screening:
    """Times units on one operation. The first unit that it ever times is the search's start."""

    operation: str
    conditions: Conditions
    target: Target
    batch: int | None  # If None, the start's speed decides the batch size.
    by_energy: bool  # If so, joules take the place of seconds throughout the search.
    _digest: str | None = None  # The digest of the start's outputs.

    def builds(self) -> list[Build]:
        """The builds that `times` needs besides the units that it is given."""
        return [build.runner(self.target), *self._helpers().values()]

    def times(self, units: list[Path]) -> list[float | JobError]:
        """Each unit's seconds, or the error with which it failed. A failure of the start is raised.

        Raises DisturbedError if the machine stays busy.
        """
        inputs, runner = inputs_of(self.operation, self.conditions), build.runner(self.target).path
        helpers = {name: unit.path for name, unit in self._helpers().items()}
        results: list[float | JobError] = []
        with nullcontext() if self._digest else ReferencePool(inputs, []) as reference:
            while pending := units[len(results) :]:  # A failure ends the runner, so start another.
                try:
                    with SharedRunner(runner, pending, helpers, inputs) as shared:
                        for unit in pending:
                            with shared.load(unit, self.conditions) as loaded:
                                cost = self._cost(loaded)
                                self._check(loaded, reference)
                            results.append(cost)
                except JobError as error:
                    if len(results) == len(units) or not self._digest:
                        raise
                    results.append(error)
        return results

    def _cost(self, loaded: LoadedKernel) -> float:
        backend = self.target.backend
        self.batch = self.batch or paired_timing.fitting_batch(backend, loaded.warm_up)
        if self.by_energy:
            loaded.warm_up(self.batch)
            try:
                return energy.joules_per_batch(loaded.kernel, backend)
            except energy.NoEnergyError as error:
                raise JobError(f"the energy of {self.operation} is unknown: {error}.") from error
        sampler = Sampler(loaded.kernel, backend, self.conditions)
        taken = sampler.samples(_SAMPLES[backend], loaded.warm_up(self.batch))
        return statistics.median(samples.seconds[0] for samples, _ in taken)

    def _check(self, loaded: LoadedKernel, reference: ReferencePool | None) -> None:
        """Checks the start's outputs in full, and requires every other unit's to equal them."""
        outputs = loaded.outputs()
        if reference and not self._digest:
            loaded.check(reference, outputs)
            self._digest = check.digest_of(outputs)
        elif check.digest_of(outputs) != self._digest:
            raise WrongOutputError(f"its outputs for {self.operation} differ from the start's.")

    def _helpers(self) -> dict[str, Build]:
        names = protocols.helpers_of(self.operation)
        return {name: build.unit(name, HELPER_VARIANT, self.target) for name in names}
