"""A runner in which kernels of the same inputs are measured one after another."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from gapsbench.checks.input_cache import Helpers, Supply
from gapsbench.inputs.seeded_inputs import Inputs
from gapsbench.results.schema import Conditions
from gapsbench.runner.client import Session
from gapsbench.timing.loaded_kernel import Bench


class Station(Session):
    """Its start, the inputs and their round trips are paid for once."""

    def __init__(
        self,
        runner: Path,
        units: Sequence[Path],
        helpers: dict[str, Path],
        inputs: Inputs,
        budget: float = 0,
    ) -> None:
        super().__init__(runner, [*units, *helpers.values()], budget=budget)
        self._supply = Supply(inputs, Helpers(self, helpers))
        self._last: Bench | None = None

    @contextmanager
    def bench(self, unit: Path, conditions: Conditions) -> Iterator[Bench]:
        """One at a time. After a failure, the station is of no more use."""
        self._last = Bench(self, unit, conditions, self._supply, self._last)
        yield self._last
        self._last.kernel.close()
