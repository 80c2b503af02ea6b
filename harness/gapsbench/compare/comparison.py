"""`compare`: builds both sides, has them timed in turns, and reads their machine code."""

import statistics
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product

from gapsbench.analysis.statistics.verdict import Speedup
from gapsbench.analysis.tables import outcomes
from gapsbench.analysis.tables.notes import device
from gapsbench.analysis.tables.outcomes import Outcome
from gapsbench.analysis.tables.table import Table
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.common.errors import InputError, JobError, WrongOutputError
from gapsbench.common.progress import console
from gapsbench.compare import paired_timing
from gapsbench.compare.paired_timing import Rounds
from gapsbench.compare.revisions import BuiltSide, Side
from gapsbench.host import setups, toolchain
from gapsbench.host.toolchain import Target
from gapsbench.inputs.workload import Workload
from gapsbench.machine_code.disassembly import TOOLS, disassemble
from gapsbench.results.schema import Conditions, Machine, Timing


def _speedup(rounds: Rounds) -> Speedup:
    return Speedup.of(rounds.a, rounds.again, rounds.b)


@dataclass(frozen=True)
class Comparison:
    a: Side
    b: Side
    operations: list[str]
    machine: Machine
    target: Target
    workload: Workload
    timing: Timing
    batch: int | None
    seconds: float
    seed: int

    def run(self, with_sass: bool) -> tuple[list[Outcome], Table]:
        """Nothing is compiled or disassembled while anything is timed."""
        built = self._built(self.target.architecture, timed=True)
        found = [self._judged(operation, *built) for operation in self.operations]
        notes = [
            *self.idle_changes(),
            f"Speed-up: A's time over B's, on {device(self.machine, self.target.backend)}; "
            f"{self.timing.replace('_', ' ')} time, workload {self.workload}.",
        ]
        notes += [self._add_code(found)] if with_sass else []
        return found, outcomes.table(f"A is {self.a}, B is {self.b}", found, notes)

    def idle_changes(self) -> list[str]:
        """A note on each switch that a side sets in vain. A revision has switches of its own."""
        backend, idle = self.target.backend, dict[str, dict[str, None]]()
        variants = [Variant.parse(side.variant) for side in (self.a, self.b) if not side.commit]
        for variant, name in product(variants, self.operations):
            effective = variant.effective_settings(catalog.operations()[name].family, backend)
            for switch in (switch for switch, _ in variant.changes if switch not in effective):
                idle.setdefault(switch, {})[name] = None
        return [
            f"On the {backend} back end, {switch} has no effect on {', '.join(names)}."
            for switch, names in idle.items()
        ]

    def _built(self, architecture: int | None, timed: bool) -> list[BuiltSide]:
        def build(side: Side, helpers: bool) -> BuiltSide:
            return side.build(self.operations, architecture, helpers, runner=timed)

        with ThreadPoolExecutor(2) as pool:
            return list(pool.map(build, (self.a, self.b), (timed, False)))

    def conditions(self, operation: str) -> Conditions:
        return Conditions(
            workload=str(self.workload.restricted_to(operation)),
            timing=self.timing,
            links=catalog.operations()[operation].chain,
            seed=self.seed,
            repetitions=1,
            setup=setups.of_this_host(self.machine)[self.target.backend],
        )

    def _judged(self, operation: str, a: BuiltSide, b: BuiltSide) -> Outcome:
        console.print(f"comparing {operation}")
        conditions = self.conditions(operation)
        terms = paired_timing.StoppingRule(
            self.target.backend,
            self.batch,
            self.seconds,
            lambda rounds: _speedup(rounds).is_settled,
            setups.why_untimed(self.target.is_draft),
        )
        try:
            rounds = paired_timing.run(operation, conditions, a, b, terms)
        except WrongOutputError as error:
            return Outcome(operation, fault=str(error))
        if rounds.untimed:
            return Outcome(operation, batch=rounds.batch, untimed=rounds.untimed)
        # B's own median could come from other rounds than A's, and so contradict the speed-up.
        speedup = _speedup(rounds)
        rate = rounds.batch * conditions.links / statistics.median(rounds.a)
        rates = rate, rate * speedup.value
        return Outcome(operation, speedup, None, rounds.batch, len(rounds.a), rates)

    def _add_code(self, found: list[Outcome]) -> str:
        """Returns a note. The verdicts stand even if there is no SASS to be had."""
        if lack := toolchain.why_missing(*TOOLS):
            return f"There is no SASS: {lack}"
        architecture = toolchain.native_architecture(self.machine)
        try:
            sides = list(zip((self.a, self.b), self._built(architecture, timed=False), strict=True))
            for outcome in found:
                name = outcome.operation
                kernel = self.workload.restricted_to(name).layout(name).kernel
                a, b = (disassemble(built.units[name], kernel, s.root).code for s, built in sides)
                outcome.code = a, b
        except (JobError, InputError) as error:
            return f"There is no SASS: {error}"
        apart = ", which is not what was timed" * (self.target.backend != "cuda")
        return (
            f"Instructions, registers and spills: static, in the SASS for sm_{architecture}{apart}."
        )
