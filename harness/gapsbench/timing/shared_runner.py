"""The class that lets one runner measure several kernels on the same inputs, one after another."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from gapsbench.checks.input_cache import Helpers, InputCache
from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.results.schema import Conditions
from gapsbench.runner.client import Session
from gapsbench.timing.loaded_kernel import LoadedKernel


class SharedRunner(Session):
    """A session whose kernels share the cost of its start, the inputs and their round trips."""

    def __init__(
        self,
        runner: Path,
        units: Sequence[Path],
        helpers: dict[str, Path],
        inputs: SeededInputs,
        budget: float = 0,
        helper_threads: int = 1,
    ) -> None:
        super().__init__(runner, [*units, *helpers.values()], budget=budget)
        self.input_cache = InputCache(inputs, Helpers(self, helpers, helper_threads))
        self._last: LoadedKernel | None = None

    @contextmanager
    def load(self, unit: Path, conditions: Conditions) -> Iterator[LoadedKernel]:
        """Opens a unit's kernel, only one at a time. After a failure, the runner is unusable."""
        self._last = LoadedKernel(self, unit, conditions, self.input_cache, self._last)
        yield self._last
        self._last.kernel.close()
