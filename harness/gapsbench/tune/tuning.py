"""`tune`: searches each family's switches, and has `compare` confirm the winner."""

import math
import statistics
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial

import pandas as pd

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
from gapsbench.compare.comparison import Comparison
from gapsbench.compare.revisions import Side
from gapsbench.host import machine
from gapsbench.timing.sampler import DisturbedError
from gapsbench.tune import screening
from gapsbench.tune.hill_climb import HillClimb
from gapsbench.tune.screening import Screening

_NARROWEST = 4  # Variants that are built and timed together, on few cores.
_COLUMNS = [
    Column("operation", "Operation"),
    Column("tried", "Tried", "{:,.0f}"),
    Column("found", "Found"),
    Column("verdict", "Verdict"),
    Column("speedup", "Speed-up", "{:.3f}×"),
    Column("batch", "N", "{:,.0f}"),
    Column("kept", "Kept"),
]


@dataclass
class _Family:
    search: HillClimb
    trials: list[Screening]
    changes: Settings = field(default_factory=dict)
    outcomes: dict[str, Outcome] = field(default_factory=dict)

    @property
    def is_confirmed(self) -> bool:
        verdicts = {outcome.verdict for outcome in self.outcomes.values()}
        return "faster" in verdicts and not verdicts & {"slower", "wrong"}


class Tuning:
    """`terms` compares the start with itself. Its operations and conditions are the search's."""

    def __init__(self, terms: Comparison, switches: list[str], seconds: float) -> None:
        self._terms, self._start = terms, Variant.parse(terms.a.variant)
        self._deadline = time.monotonic() + seconds
        self._families: dict[str, _Family] = {}
        self.faults: list[str] = []
        for name in terms.operations:
            family = catalog.operations()[name].family
            search = HillClimb(family, terms.target.backend, switches, self._start)
            own = self._families.setdefault(family, _Family(search, []))
            own.trials.append(Screening(name, terms.conditions(name), terms.target, terms.batch))

    def run(self) -> None:
        """The families take turns, so that each gets its share of the time."""
        families, width = list(self._families.values()), max(machine.cores(), _NARROWEST)
        while searching := [family for family in families if not family.search.finished]:
            if self._is_late():
                break
            for family in searching:
                family.search.step(partial(self._race, family), width)
        for family in families:
            self._confirm(family)

    def preset(self) -> Preset:
        terms, backend = self._terms, self._terms.target.backend
        rules = [
            Rule(families=[name], backends=[backend], set=family.changes)
            for name, family in self._families.items()
            if family.is_confirmed
        ]
        summary = (
            f"{self._start}, tuned on {device(terms.machine, backend)} for the "
            f"{terms.timing.replace('_', ' ')} time of {', '.join(terms.operations)}."
        )
        return Preset(summary=summary, base=self._start.preset, rules=self._start.rules() + rules)

    def table(self) -> Table:
        rows = [
            {
                "operation": trial.operation,
                "tried": len(family.search.tried) - 1,
                "found": format_changes(tuple(family.changes.items())) or "nothing faster",
                "verdict": (outcome := family.outcomes.get(trial.operation)) and outcome.verdict,
                "speedup": outcome and outcome.speedup and outcome.speedup.value,
                "batch": trial.batch,
                "kept": ("yes" if family.is_confirmed else "no") if outcome else None,
            }
            for family in self._families.values()
            for trial in family.trials
        ]
        notes = ["A change is kept if `compare` says faster, and for none of its family slower."]
        if late := [name for name, family in self._families.items() if not family.search.finished]:
            notes.append(f"The time ran out in {', '.join(late)}. More --seconds may find more.")
        return Table(f"Tuning {self._start}", _COLUMNS, pd.DataFrame(rows), notes + self.faults)

    def _is_late(self) -> bool:
        return time.monotonic() > self._deadline

    def _race(self, family: _Family, variants: Sequence[Variant]) -> dict[Variant, float]:
        """Nothing is compiled while anything is timed."""
        if self._is_late():
            return {}
        operation, target = family.trials[0].operation, self._terms.target
        units = {variant: build.unit(operation, variant, target) for variant in variants}
        build.run_all([units[variants[0]], *(b for trial in family.trials for b in trial.builds())])
        with ThreadPoolExecutor(machine.cores()) as pool:
            built = dict(zip(units, pool.map(self._built, units.values()), strict=True))
        ratios = {variant: math.inf for variant in variants if built[variant] is False}
        code = {variant: units[variant].path.read_bytes() for variant in variants if built[variant]}
        firsts = {content: variant for variant, content in reversed(code.items())}
        distinct = [variant for variant in code if firsts[code[variant]] == variant]
        times: dict[Variant, list[float]] = {variant: [] for variant in distinct}
        for trial in family.trials:
            try:
                found = list(trial.times([units[variant].path for variant in distinct]))
            except DisturbedError as error:
                console.print(f"{trial.operation} stayed disturbed, as {error}. Trying again.")
                return {}
            for variant, result in zip(distinct, found, strict=True):
                times[variant].append(self._seconds(variant, result))
        means = {variant: statistics.geometric_mean(own) for variant, own in times.items()}
        if math.isinf(means[variants[0]]):
            raise JobError(f"{variants[0]} ran before, and now fails. {' '.join(self.faults[-1:])}")
        for variant in code:
            ratios[variant] = means[firsts[code[variant]]] / means[variants[0]]
            if variant != variants[0] and ratios[variant] < math.inf:
                console.print(f"{family.search.family}: {1 / ratios[variant]:.3f}× with {variant}")
        return ratios

    def _built(self, unit: Build) -> bool | None:
        """None if there is no time left for it."""
        if self._is_late() and not unit.path.exists():
            return None
        try:
            unit.run()
        except JobError as error:
            self.faults.append(str(error))
            return False
        return True

    def _seconds(self, variant: Variant, result: float | JobError) -> float:
        if not isinstance(result, JobError):
            return result
        console.print(f"left out {variant}: {result}")
        self.faults += [f"{variant}: {result}"] * screening.is_fault(result)
        return math.inf

    def _confirm(self, family: _Family) -> None:
        search = family.search
        before = self._start.settings(search.family, search.backend)
        after = search.best.settings(search.family, search.backend)
        family.changes = {name: value for name, value in after.items() if value != before[name]}
        for trial in family.trials if family.changes else ():
            terms = replace(
                self._terms,
                b=Side(str(search.best)),
                operations=[trial.operation],
                batch=trial.batch,
            )
            ((outcome,), _) = terms.run(with_sass=False)
            family.outcomes[trial.operation] = outcome
            self.faults += [f"{search.best}: {outcome.fault}"] * bool(outcome.fault)
