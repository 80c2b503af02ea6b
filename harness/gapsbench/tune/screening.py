"""Quick, checked times of many variants on one operation. They only steer a search."""

import math
import statistics
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from gapsbench.build import build
from gapsbench.build.build import Build
from gapsbench.catalog.variant import HELPER_VARIANT
from gapsbench.checks import check
from gapsbench.checks.reference_pool import ReferencePool
from gapsbench.common.errors import JobError, WrongOutputError
from gapsbench.compare import paired_timing
from gapsbench.host.toolchain import Target
from gapsbench.inputs import protocols
from gapsbench.results.schema import Conditions
from gapsbench.runner.client import OutOfMemoryError
from gapsbench.timing.loaded_kernel import LoadedKernel
from gapsbench.timing.sampler import Sampler
from gapsbench.timing.shared_runner import SharedRunner
from gapsbench.timing.sweep import inputs_of

_SAMPLES = {"cuda": 3, "cpu": 9}
_SAMPLE_SECONDS = 0.003


@dataclass
class Screening:
    operation: str
    conditions: Conditions
    target: Target
    batch: int | None  # If not given, the first unit decides it.
    _digest: str | None = None

    def builds(self) -> list[Build]:
        """What it needs besides the units."""
        return [build.runner(self.target), *self._helpers().values()]

    def times(self, units: list[Path]) -> Iterator[float | JobError]:
        """Each unit's seconds, or how it failed. The first that was ever timed must not fail.

        Raises DisturbedError if the machine stays busy.
        """
        inputs = inputs_of(self.operation, self.conditions)
        helpers = {name: unit.path for name, unit in self._helpers().items()}
        pending = list(units)
        with ExitStack() as stack:
            reference = None if self._digest else stack.enter_context(ReferencePool(inputs, []))
            while pending:
                try:
                    with SharedRunner(
                        build.runner(self.target).path, pending, helpers, inputs
                    ) as place:
                        yield from self._each(place, pending, reference)
                except JobError as error:
                    if not pending or not self._digest:
                        raise
                    del pending[0]
                    yield error

    def _each(
        self, place: SharedRunner, pending: list[Path], reference: ReferencePool | None
    ) -> Iterable[float]:
        while pending:
            with place.load(pending[0], self.conditions) as loaded:
                seconds = self._seconds(loaded)
                self._check(loaded, reference)
            del pending[0]
            yield seconds

    def _seconds(self, loaded: LoadedKernel) -> float:
        def warm(batch: int) -> float:
            loaded.select(batch)
            loaded.kernel.run()
            return loaded.kernel.run()

        backend = self.target.backend
        self.batch = self.batch or paired_timing.fitting_batch(backend, warm)
        loaded.select(self.batch)
        iterations = math.ceil(_SAMPLE_SECONDS / loaded.kernel.run())
        loaded.kernel.poison()
        sampler = Sampler(loaded.kernel, backend, self.conditions)
        samples = (sampler.take(1, iterations)[0] for _ in range(_SAMPLES[backend]))
        return statistics.median(own.seconds[0] for own in samples)

    def _check(self, loaded: LoadedKernel, reference: ReferencePool | None) -> None:
        """The first outputs are checked in full. All others must equal them."""
        outputs = loaded.outputs()
        if reference and not self._digest:
            loaded.check(reference, outputs)
            self._digest = check.digest_of(outputs)
        elif check.digest_of(outputs) != self._digest:
            raise WrongOutputError(f"its outputs for {self.operation} differ from the start's.")

    def _helpers(self) -> dict[str, Build]:
        names = protocols.helpers_of(self.operation)
        return {name: build.unit(name, HELPER_VARIANT, self.target) for name in names}


def is_fault(error: JobError) -> bool:
    """Lack of memory only rules a variant out."""
    return not isinstance(error, OutOfMemoryError)
