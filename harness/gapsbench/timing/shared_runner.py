"""A runner in which kernels of the same inputs are measured one after another."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from gapsbench.checks.input_cache import Helpers, InputCache
from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.results.schema import Conditions
from gapsbench.runner.client import Session
from gapsbench.timing.loaded_kernel import LoadedKernel


class SharedRunner(Session):
    """Its start, the inputs and their round trips are paid for once."""

    def __init__(
        self,
        runner: Path,
        units: Sequence[Path],
        helpers: dict[str, Path],
        inputs: SeededInputs,
        budget: float = 0,
    ) -> None:
        super().__init__(runner, [*units, *helpers.values()], budget=budget)
        self._input_cache = InputCache(inputs, Helpers(self, helpers))
        self._last: LoadedKernel | None = None

    @contextmanager
    def load(self, unit: Path, conditions: Conditions) -> Iterator[LoadedKernel]:
        """One at a time. After a failure, the station is of no more use."""
        self._last = LoadedKernel(self, unit, conditions, self._input_cache, self._last)
        yield self._last
        self._last.kernel.close()
