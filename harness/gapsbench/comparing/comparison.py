"""The class behind `compare`, which builds two sides, times them and reads their machine code."""

import statistics
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from gapsbench.analysis.tables import outcomes
from gapsbench.analysis.tables.notes import device
from gapsbench.analysis.tables.outcomes import Outcome
from gapsbench.analysis.tables.table import Table
from gapsbench.catalog import catalog
from gapsbench.checks import known_answers, pairing_powers
from gapsbench.checks.known_answers import Answer
from gapsbench.common.errors import InputError, JobError, WrongOutputError
from gapsbench.common.progress import console
from gapsbench.comparing import paired_timing
from gapsbench.comparing.paired_timing import TimingOptions
from gapsbench.comparing.revisions import Side
from gapsbench.comparing.side_builds import BuiltSide
from gapsbench.host import setups, toolchain
from gapsbench.host.toolchain import Target
from gapsbench.inputs.workload import Workload
from gapsbench.machine_code import binaries
from gapsbench.machine_code.disassembly import TOOLS, disassemble, disassemble_all
from gapsbench.results.findings import MachineCode
from gapsbench.results.schema import Conditions, Machine, Timing
from gapsbench.runner.client import Session


def _wrong(operation: str, fault: str, cause: str) -> Outcome:
    """The outcome for a wrong side, which the user is told at once."""
    console.print(f"{operation}: wrong ({cause})")
    return Outcome(operation, fault=fault, cause=cause)


def _has_code_for_a_gpu(side: Side) -> bool:
    kernel = side.whole_kernel
    return kernel.backend == "cuda" if kernel else not side.is_library


@dataclass(frozen=True)
class Comparison:
    """Judges B against A on some operations."""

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
    energy: bool = False

    def run(self, with_sass: bool) -> tuple[list[Outcome], Table]:
        """Returns an outcome for each operation, and their table.

        B is built and checked first, since nothing more is needed for an operation that it gets
        wrong. Nothing is compiled or disassembled while anything is timed.
        """
        answers = {name: known_answers.edge_case_answers(name) for name in self.operations}
        b = self.b.build(self.operations, self.target.architecture)
        notes = [*b.notes]
        judged = {name: self._early_fault(name, b, answers[name]) for name in self.operations}
        if remaining := [name for name, outcome in judged.items() if not outcome]:
            has_library = self.a.is_library or self.b.is_library
            powers = has_library and any(map(pairing_powers.undoing_operation, remaining))
            a = self.a.build(
                remaining, self.target.architecture, with_helpers=True, with_gt_exp=powers
            )
            notes = list(dict.fromkeys(a.notes + notes))
            judged |= {name: self._judged(name, (a, b), answers[name]) for name in remaining}
        found = [outcome for outcome in judged.values() if outcome]
        notes += [
            *self.notes_on_idle_switches(),
            f"Speed-up: A's time over B's, on {device(self.machine, self.target.backend)}; "
            f"{self.timing.replace('_', ' ')} time, workload {self.workload}.",
        ]
        has_sass = with_sass and all(map(_has_code_for_a_gpu, (self.a, self.b)))
        if has_sass and (right := [outcome for outcome in found if not outcome.fault]):
            notes.append(self._add_machine_code(right))
        return found, outcomes.table(f"A is {self.a}, B is {self.b}", found, notes)

    def notes_on_idle_switches(self) -> list[str]:
        """Names each switch that a side sets to no effect. A revision's switches are unknown."""
        backend, idle = self.target.backend, dict[str, dict[str, None]]()
        variants = [variant for side in (self.a, self.b) if (variant := side.parsed)]
        for variant, name in product(variants, self.operations):
            family = catalog.operations()[name].qualified_family
            effective = variant.effective_settings(family, backend)
            for switch in (switch for switch, _ in variant.changes if switch not in effective):
                idle.setdefault(switch, {})[name] = None
        return [
            f"On the {backend} back end, {switch} has no effect on {', '.join(names)}."
            for switch, names in idle.items()
        ]

    def conditions(self, operation: str) -> Conditions:
        return Conditions(
            workload=str(self.workload.restricted_to(operation)),
            timing=self.timing,
            links=catalog.operations()[operation].chain,
            seed=self.seed,
            repetitions=1,
            setup=setups.of_this_host(self.machine)[self.target.backend],
        )

    def _early_fault(self, operation: str, b: BuiltSide, answers: list[Answer]) -> Outcome | None:
        """The outcome `wrong`, if B fails a known answer.

        A crash of our own code decides nothing yet: it is B's fault only if A runs, which `_judged`
        finds out.
        """
        unit = b.units[operation]
        try:
            if b.has_users_code:
                known_answers.require_of_users_code(b.runner, unit, operation, answers)
            elif not self.b.is_library:
                with Session(b.runner, [unit]) as session:
                    known_answers.require(session, unit, operation, answers)
        except JobError as error:
            if isinstance(error, WrongOutputError) or b.has_users_code:
                return _wrong(
                    operation, f"{'A' if self.a == self.b else 'B'}: {error}", error.cause
                )
        return None

    def _judged(
        self, operation: str, sides: tuple[BuiltSide, BuiltSide], answers: list[Answer]
    ) -> Outcome:
        console.print(f"comparing {operation}")
        conditions, untimed = self.conditions(operation), setups.why_untimed(self.target.is_draft)
        options = TimingOptions(self.target.backend, self.batch, self.seconds, untimed, self.energy)
        # A library has passed the checks of its adapter, and need not handle our edge cases.
        required = [] if self.a.is_library else answers, [] if self.b.is_library else answers
        try:
            rounds = paired_timing.run(operation, conditions, sides, required, options)
        except WrongOutputError as error:
            return _wrong(operation, str(error), error.cause)
        if rounds.untimed:
            return Outcome(operation, batch=rounds.batch, untimed=rounds.untimed)
        speedup = rounds.speedup()
        console.print(f"{operation}: {speedup.verdict}, {speedup.value:.3f}×")
        # B's own median could come from other rounds than A's, and so contradict the speed-up.
        rate = rounds.batch * conditions.links / statistics.median(rounds.a)
        rates = rate, rate * speedup.value
        outcome = Outcome(operation, speedup, None, rounds.batch, len(rounds.a), rates)
        outcome.untimed_work, outcome.no_energy = rounds.untimed_work, rounds.no_energy
        if rounds.joules:
            a, b = ([j / rounds.batch / conditions.links for j in own] for own in rounds.joules)
            outcome.joules = a, b
        return outcome

    def _add_machine_code(self, found: list[Outcome]) -> str:
        """Adds both sides' SASS to the outcomes, and returns a note on it or on its absence."""
        if why := toolchain.why_missing(*TOOLS):
            return f"There is no SASS: {why}"
        architecture = toolchain.native_architecture(self.machine)
        names = [outcome.operation for outcome in found]
        kernels = {name: self.workload.restricted_to(name).layout(name).kernel for name in names}

        def read(side: Side) -> list[MachineCode]:
            units = side.build(names, architecture, only_sass=True).units
            if not (kernel := side.whole_kernel):
                return [disassemble(units[name], kernels[name], side.root).code for name in names]
            if kernel.is_built:
                return [binaries.all_kernels(Path(kernel.label), architecture).code] * len(names)
            return [disassemble_all(units[name]).code for name in names]

        try:
            with ThreadPoolExecutor(2) as pool:
                for outcome, a, b in zip(found, *pool.map(read, (self.a, self.b)), strict=True):
                    outcome.code = a, b
        except (JobError, InputError) as error:
            return f"There is no SASS: {error}"
        note = f"Instructions, registers and spills: static, in the SASS for sm_{architecture}"
        if self.a.whole_kernel or self.b.whole_kernel:
            note += ", over all kernels in a whole kernel's file"
        return f"{note}." if self.target.nvcc else f"{note}, which is not what was timed."
