"""The class behind `tune`, which searches each family's switches and confirms the winners."""

import math
import statistics
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial

import pandas as pd

from gapsbench.analysis.statistics.verdict import BAND
from gapsbench.analysis.tables.notes import device
from gapsbench.analysis.tables.outcomes import Outcome
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.build import build
from gapsbench.build.build import Build
from gapsbench.catalog import catalog
from gapsbench.catalog.catalog import Preset, Rule, Settings
from gapsbench.catalog.variant import Variant, format_changes
from gapsbench.common.errors import JobError
from gapsbench.common.progress import console
from gapsbench.comparing.comparison import Comparison
from gapsbench.comparing.revisions import Side
from gapsbench.host import machine
from gapsbench.runner.client import BatchTooLargeError
from gapsbench.timing.sampler import DisturbedError
from gapsbench.tune.hill_climb import HillClimb
from gapsbench.tune.screening import Screening

_FEWEST_IN_A_RACE = 4  # A race has a variant for each core, but at least this many.
_COLUMNS = [
    Column("operation", "Operation"),
    Column("tried", "Tried", "{:,.0f}"),
    Column("found", "Found"),
    Column("verdict", "Verdict"),
    Column("speedup", "Speed-up", "{:.3f}×"),
    Column("energy_ratio", "Less energy", "{:.3f}×"),
    Column("batch", "N", "{:,.0f}"),
    Column("kept", "Kept"),
]


@dataclass
class _Family:
    """The search for one family, with a screening for each of its operations."""

    search: HillClimb
    screenings: list[Screening]
    changes: Settings = field(default_factory=dict)  # From the start to the winner.
    outcomes: dict[str, Outcome] = field(default_factory=dict)  # From `compare`, by operation.

    @property
    def is_confirmed(self) -> bool:
        outcomes = self.outcomes.values()
        if self.screenings[0].by_energy:
            ratios = [outcome.energy_ratio for outcome in outcomes]
            is_never_worse = all(ratio and ratio > 1 - BAND for ratio in ratios)
            return is_never_worse and any(outcome.saves_energy for outcome in outcomes)
        verdicts = {outcome.verdict for outcome in outcomes}
        return "faster" in verdicts and not verdicts & {"slower", "wrong"}


class Tuning:
    """A search. Its `comparison` has the start on both sides, and gives the conditions."""

    def __init__(self, comparison: Comparison, switches: list[str], seconds: float) -> None:
        self._comparison = comparison
        self._start = Variant.parse(comparison.a.variant).on(comparison.target.card)
        self._deadline = time.monotonic() + seconds
        self._families: dict[str, _Family] = {}
        self.faults: list[str] = []
        target = comparison.target
        for name in comparison.operations:
            family = catalog.operations()[name].qualified_family
            search = HillClimb(family, target.backend, switches, self._start)
            conditions = comparison.conditions(name)
            screening = Screening(name, conditions, target, comparison.batch, comparison.energy)
            # A whole kernel has a unit for each of its operations.
            unit = name if self._start.whole_kernel else family
            self._families.setdefault(unit, _Family(search, [])).screenings.append(screening)

    def run(self) -> None:
        """Searches, then confirms. The families take turns, so each gets its share of the time."""
        families, width = list(self._families.values()), max(machine.cores(), _FEWEST_IN_A_RACE)
        while searching := [family for family in families if not family.search.finished]:
            if self._is_late():
                break
            for family in searching:
                family.search.step(partial(self._race, family), width)
        for family in families:
            self._confirm(family)

    def preset(self) -> Preset:
        """The start, with a rule for each family whose winner was confirmed."""
        comparison, backend = self._comparison, self._comparison.target.backend
        rules = [
            Rule.for_family(name, backend, family.changes)
            for name, family in self._families.items()
            if family.is_confirmed
        ]
        goal = "energy" if comparison.energy else "time"
        summary = (
            f"{self._start}, tuned on {device(comparison.machine, backend)} for the "
            f"{comparison.timing.replace('_', ' ')} {goal} of {', '.join(comparison.operations)}."
        )
        return Preset(summary=summary, base=self._start.preset, rules=self._start.rules() + rules)

    def winners(self) -> dict[str, Variant]:
        """For each family, its confirmed winner, or else the start."""
        families = self._families.items()
        return {
            name: own.search.best if own.is_confirmed else self._start for name, own in families
        }

    def table(self) -> Table:
        rows = [
            {
                "operation": screening.operation,
                "tried": len(family.search.tried) - 1,
                "found": format_changes(tuple(family.changes.items())) or "nothing better",
                "verdict": (outcome := family.outcomes.get(screening.operation))
                and outcome.verdict,
                "speedup": outcome and outcome.speedup and outcome.speedup.value,
                "energy_ratio": outcome and outcome.energy_ratio,
                "batch": screening.batch,
                "kept": ("yes" if family.is_confirmed else "no") if outcome else None,
            }
            for family in self._families.values()
            for screening in family.screenings
        ]
        notes = ["A change is kept if one operation of its family is faster, and none is slower."]
        if self._comparison.energy:
            notes = ["A change is kept if one operation of its family saves energy and none loses."]
        if late := [name for name, family in self._families.items() if not family.search.finished]:
            notes.append(f"The time ran out in {', '.join(late)}. More --seconds may find more.")
        return Table(f"Tuning {self._start}", _COLUMNS, pd.DataFrame(rows), notes + self.faults)

    def _is_late(self) -> bool:
        return time.monotonic() > self._deadline

    def _race(self, family: _Family, variants: Sequence[Variant]) -> dict[Variant, float]:
        """A hill_climb.Race. Nothing is compiled while anything is timed."""
        if self._is_late():
            return {}
        best, operation = variants[0], family.screenings[0].operation
        units = {v: build.unit(operation, v, self._comparison.target) for v in variants}
        build.run_all([units[best], *(b for each in family.screenings for b in each.builds())])
        with ThreadPoolExecutor(machine.cores()) as pool:
            built = dict(zip(units, pool.map(self._try_to_build, units.values()), strict=True))
        ratios = {variant: math.inf for variant in variants if built[variant] is False}
        # Of the variants that compile to the same code, only the first is timed.
        first_with: dict[bytes, Variant] = {}
        timed_as = {
            variant: first_with.setdefault(units[variant].path.read_bytes(), variant)
            for variant in variants
            if built[variant]
        }
        times: dict[Variant, list[float]] = {variant: [] for variant in first_with.values()}
        for screening in family.screenings:
            try:
                results = screening.times([units[variant].path for variant in times])
            except DisturbedError as error:
                console.print(f"{screening.operation} stayed disturbed, as {error}. Trying again.")
                return {}
            for variant, result in zip(times, results, strict=True):
                times[variant].append(self._seconds(variant, result))
        means = {variant: statistics.geometric_mean(seconds) for variant, seconds in times.items()}
        if math.isinf(means[best]):
            raise JobError(f"{best} ran before, and now fails. {' '.join(self.faults[-1:])}")
        for variant, timed in timed_as.items():
            ratios[variant] = means[timed] / means[best]
            if variant != best and ratios[variant] < math.inf:
                console.print(f"{family.search.family}: {1 / ratios[variant]:.3f}× with {variant}")
        return ratios

    def _try_to_build(self, unit: Build) -> bool | None:
        """Whether the unit could be built, or None if there is no time left to try."""
        if self._is_late() and not unit.path.exists():
            return None
        try:
            unit.run()
        except JobError as error:
            self.faults.append(str(error))
            return False
        return True

    def _seconds(self, variant: Variant, result: float | JobError) -> float:
        """A screening's seconds. A failure is reported, and counts as infinitely slow."""
        if not isinstance(result, JobError):
            return result
        console.print(f"left out {variant}: {result}")
        if not isinstance(result, BatchTooLargeError):  # That is the machine's limit, not a fault.
            self.faults.append(f"{variant}: {result}")
        return math.inf

    def _confirm(self, family: _Family) -> None:
        """Has `compare` judge the family's winner against the start, on each operation."""
        search = family.search
        before = self._start.settings(search.family, search.backend)
        after = search.best.settings(search.family, search.backend)
        family.changes = {name: value for name, value in after.items() if value != before[name]}
        if not family.changes:
            return
        winner = replace(self._comparison, b=Side(str(search.best)))
        for screening in family.screenings:
            comparison = replace(winner, operations=[screening.operation], batch=screening.batch)
            (outcome,), _ = comparison.run(with_sass=False)
            family.outcomes[screening.operation] = outcome
            if outcome.fault:
                self.faults.append(f"{search.best}: {outcome.fault}")
