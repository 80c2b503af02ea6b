"""The classes with which a plan says what to time: sweeps, and searches for a threshold."""

import statistics

from pydantic import BaseModel

from gapsbench.common.number_parsing import AUTO_BATCH
from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.inputs.workload import Workload
from gapsbench.results.schema import Cell, Conditions, Measured, Series, Skipped

# An automatic batch has so many distinct items that a run finds no more of a table in the caches
# than real use does. It takes at least AUTO_SECONDS, or has MAX_AUTO_BATCH items.
AUTO_SECONDS, MAX_AUTO_BATCH = 0.04, 4096
_LEAST_AUTO_SECONDS = AUTO_SECONDS / 2  # Samples may be faster than the run that chose the size.


def inputs_of(operation: str, conditions: Conditions) -> SeededInputs:
    return SeededInputs(conditions.seed, operation, Workload.parse(conditions.workload))


class Sweep(BaseModel):
    """One operation of one unit, timed at several batch sizes. Studies may share a sweep."""

    operation: str
    variant: str  # Empty for a library.
    backend: str
    conditions: Conditions
    runner: str  # This field and the next four hold names of builds.
    unit: str
    helpers: dict[str, str]  # The unit for each helping operation.
    server: str | None = None  # Only a load on the service has a server and a cpu_unit.
    cpu_unit: str | None = None
    budgets: dict[int, float] = {}  # The seconds that each batch size may take.
    only_run_id: str | None = None  # If set, the cells of other runs do not count.

    @property
    def inputs(self) -> SeededInputs:
        return inputs_of(self.operation, self.conditions)

    @property
    def timed_builds(self) -> list[str]:
        """The builds whose code runs during the timing."""
        return [self.server or self.runner, self.unit, *filter(None, [self.cpu_unit])]

    @property
    def label(self) -> str:
        conditions = self.conditions
        facts = [
            self.variant,
            conditions.workload,
            str(conditions.load or conditions.timing.replace("_", " ")),
        ]
        if conditions.threads > 1:
            facts.append(f"{conditions.threads} threads")
        unusual = ", ".join(fact for fact in facts if fact not in ("", "default", "kernel"))
        name = f"{self.operation} ({unusual})" if unusual else self.operation
        return f"{name} on {self.backend}"

    def settles(self, cell: Cell, budget: float) -> bool:
        """Whether a stored cell was measured, or found to be beyond this budget."""
        if isinstance(cell.result, Skipped) and (cell.result.budget or 0) < budget:
            return False
        return self.only_run_id in (None, cell.origin.run)

    def is_settled(self, series: Series, batch: int, budget: float) -> bool:
        if batch == AUTO_BATCH:
            return any(self.settles(cell, budget) for cell in self.automatic_cells(series))
        cell = series.cell(self.conditions, batch)
        return cell is not None and self.settles(cell, budget)

    def automatic_cells(self, series: Series) -> list[Cell]:
        """The stored times that are long enough for an automatic batch. The latest is the last."""
        return [
            cell
            for cell in series.cells
            if cell.conditions.covers(self.conditions)
            and isinstance(cell.result, Measured)
            and (
                cell.batch >= MAX_AUTO_BATCH
                or statistics.median(cell.result.seconds) >= _LEAST_AUTO_SECONDS
            )
        ]

    def latest_cells(self, series: Series) -> list[Cell]:
        """The cells that the last run of this sweep has stored."""
        cells = [cell for cell in series.cells if cell.conditions == self.conditions]
        return [cell for cell in cells if cell.origin.run == cells[-1].origin.run]

    def open_batches(self, series: Series) -> list[int]:
        """The batch sizes that still have to be measured."""
        budgets = self.budgets.items()
        return sorted(size for size, budget in budgets if not self.is_settled(series, size, budget))


class ThresholdSearch(BaseModel):
    """A CPU's sweep and a GPU's, by name, which are timed at the sizes around their crossing."""

    cpu: str
    gpu: str
    grid: list[int]
    budget: float
