"""The classes with which a plan says what to time: sweeps, and searches for a threshold."""

from pydantic import BaseModel

from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.inputs.workload import Workload
from gapsbench.results.schema import Cell, Conditions, Series, Skipped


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

    def settled(self, series: Series, batch: int, budget: float) -> Cell | None:
        """The stored cell, if it was measured or found to be beyond this budget."""
        cell = series.cell(self.conditions, batch)
        if cell and isinstance(cell.result, Skipped) and (cell.result.budget or 0) < budget:
            return None
        return cell if cell and self.only_run_id in (None, cell.origin.run) else None

    def open_batches(self, series: Series) -> list[int]:
        """The batch sizes that still have to be measured."""
        budgets = self.budgets.items()
        return sorted(size for size, budget in budgets if not self.settled(series, size, budget))


class ThresholdSearch(BaseModel):
    """A CPU's sweep and a GPU's, by name, which are timed at the sizes that crossing.py chooses."""

    cpu: str
    gpu: str
    grid: list[int]
    budget: float
