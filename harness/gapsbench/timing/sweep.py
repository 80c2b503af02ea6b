"""The pieces of a plan: what one piece of compiled code is to be timed on."""

from pydantic import BaseModel

from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.inputs.workload import Workload
from gapsbench.results.schema import Cell, Conditions, Series, Skipped


def inputs_of(operation: str, conditions: Conditions) -> SeededInputs:
    return SeededInputs(conditions.seed, operation, Workload.parse(conditions.workload))


class Sweep(BaseModel):
    """One operation of one unit, over batch sizes. Studies and variants that agree share it."""

    operation: str
    variant: str  # Empty for a library.
    backend: str
    conditions: Conditions
    runner: str
    unit: str
    helpers: dict[str, str]  # Units, by operation.
    server: str | None = None  # These two for a load on the service.
    cpu_unit: str | None = None
    budgets: dict[int, float] = {}  # Seconds, by batch size.
    run: str | None = None  # If set, the cells of other runs do not count.

    @property
    def inputs(self) -> SeededInputs:
        return inputs_of(self.operation, self.conditions)

    @property
    def timed_builds(self) -> list[str]:
        return [self.server or self.runner, self.unit, *filter(None, [self.cpu_unit])]

    @property
    def label(self) -> str:
        conditions = self.conditions
        facts = [
            self.variant,
            conditions.workload,
            str(conditions.load or conditions.timing.replace("_", " ")),
        ]
        facts += [f"{conditions.threads} threads"] * (conditions.threads > 1)
        said = ", ".join(fact for fact in facts if fact not in ("", "default", "kernel"))
        return f"{self.operation}{f' ({said})' * bool(said)} on {self.backend}"

    def settled(self, series: Series, batch: int, budget: float) -> Cell | None:
        """The stored cell, if it was measured or found to be beyond this budget."""
        cell = series.cell(self.conditions, batch)
        if cell and isinstance(cell.result, Skipped) and (cell.result.budget or 0) < budget:
            return None
        return cell if cell and self.run in (None, cell.origin.run) else None

    def open_batches(self, series: Series) -> list[int]:
        return sorted(
            b for b, budget in self.budgets.items() if not self.settled(series, b, budget)
        )


class ThresholdSearch(BaseModel):
    """Two sweeps that take the sizes which gapsbench/timing/crossing.py asks for."""

    cpu: str
    gpu: str
    grid: list[int]
    budget: float
