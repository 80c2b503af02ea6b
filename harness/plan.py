"""From studies to the builds and measurements that are still missing."""

import subprocess
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from gapsbench import paths
from gapsbench.harness import build, catalog, sources
from gapsbench.harness.build import Build
from gapsbench.harness.kinds import groups
from gapsbench.harness.study import Study
from gapsbench.harness.toolchain import Target
from gapsbench.harness.variant import Variant
from gapsbench.records import (
    Conditions,
    Machine,
    MachineFolder,
    Series,
    Skipped,
    StudyRow,
    StudyRun,
)

_INPUT_MAKER = Variant("paper")  # Its fixed-base kernels make the random points.


class Sweep(BaseModel):
    """One operation of one unit, over batch sizes. Studies and variants that agree share it."""

    operation: str
    variant: str
    conditions: Conditions
    unit: str
    input_units: dict[str, str]  # By fixed-base operation.
    budgets: dict[int, float] = {}  # Seconds, by batch size.

    @property
    def label(self) -> str:
        timing = "" if self.conditions.timing == "kernel" else ", end to end"
        return f"{self.operation} ({self.variant}{timing})"

    def open_batches(self, series: Series) -> list[int]:
        """The sizes not yet measured, nor found to be beyond their budget."""

        def is_open(batch: int, budget: float) -> bool:
            cell = series.cell(self.conditions, batch)
            if cell and isinstance(cell.result, Skipped):
                return (cell.result.budget or 0) < budget
            return cell is None

        return sorted(batch for batch, budget in self.budgets.items() if is_open(batch, budget))


class PlannedStudy(BaseModel):
    run: StudyRun  # Its rows wait for the hashes of the compiled code.
    rows: list[tuple[str, str]] = []  # The variant as the study names it, and its sweep.


class Plan(BaseModel):
    out: Path
    machine: Machine
    target: Target
    run_id: str
    commit: str | None
    runner: Build
    units: dict[str, Build] = {}
    sweeps: dict[str, Sweep] = {}
    studies: list[PlannedStudy] = []

    @classmethod
    def make(
        cls, studies: dict[str, Study], machine: Machine, target: Target, quick: bool, out: Path
    ) -> "Plan":
        plan = cls(
            out=out.absolute(),
            machine=machine,
            target=target,
            run_id=time.strftime("%Y%m%dT%H%M%SZ-", time.gmtime()) + uuid.uuid4().hex[:6],
            commit=_commit(),
            runner=build.runner(),
        )
        for name, study in studies.items():
            plan._add_study(name, study.sized(target.backend, quick), quick)
        return plan

    @property
    def results(self) -> MachineFolder:
        return MachineFolder(self.out / "results" / self.machine.name)

    @property
    def figures(self) -> Path:
        return self.out / "paper_figs" / self.machine.name

    @property
    def builds(self) -> dict[str, Build]:
        return {self.runner.name: self.runner} | self.units

    def code(self, sweep: Sweep) -> str:
        """The hash of the compiled code that a sweep times."""
        files = (self.runner.path, self.units[sweep.unit].path)
        return sources.fingerprint(file.read_bytes() for file in files)

    def series(self, sweep: Sweep) -> Series:
        return self.results.series(sweep.operation, self.target.backend, self.code(sweep))

    def pending_builds(self) -> list[str]:
        return [missing.name for missing in build.missing(self.builds.values())]

    def pending_sweeps(self) -> list[str]:
        """A sweep whose unit is yet to be built may find, once it is, that nothing changed."""
        unbuilt = set(self.pending_builds())
        return [
            name
            for name, sweep in self.sweeps.items()
            if unbuilt & {self.runner.name, sweep.unit} or sweep.open_batches(self.series(sweep))
        ]

    def study_runs(self) -> Iterator[StudyRun]:
        for study in self.studies:
            sweeps = [(variant, self.sweeps[name]) for variant, name in study.rows]
            rows = [
                StudyRow(
                    operation=s.operation, variant=v, conditions=s.conditions, code=self.code(s)
                )
                for v, s in sweeps
            ]
            yield study.run.model_copy(update={"rows": rows})

    def _add_study(self, name: str, study: Study, quick: bool) -> None:
        run = StudyRun(
            name=name,
            title=study.title or name,
            view=study.view,
            backend=self.target.backend,
            quick=quick,
            batches=study.batch,
            rows=[],
            published=study.published,
        )
        planned = PlannedStudy(run=run)
        for operation, variant in study.pairs():
            for timing in study.timing:
                conditions = Conditions(
                    timing=timing,
                    links=catalog.operations()[operation].chain,
                    seed=study.seed,
                    repetitions=study.repetitions,
                )
                key = self._add_sweep(operation, variant, conditions)
                budgets = self.sweeps[key].budgets
                budgets |= {size: max(study.budget, budgets.get(size, 0)) for size in study.batch}
                planned.rows.append((str(variant), key))
        self.studies.append(planned)

    def _add_sweep(self, operation: str, variant: Variant, conditions: Conditions) -> str:
        unit = self._add_unit(operation, variant)
        key = f"{operation}-{sources.fingerprint([unit.encode(), repr(conditions).encode()])}"
        if key not in self.sweeps:
            makers = [g.fixed_base for g in groups(catalog.operations()[operation].input)]
            self.sweeps[key] = Sweep(
                operation=operation,
                variant=str(variant),
                conditions=conditions,
                unit=unit,
                input_units={maker: self._add_unit(maker, _INPUT_MAKER) for maker in makers},
            )
        return key

    def _add_unit(self, operation: str, variant: Variant) -> str:
        unit = build.unit(operation, variant, self.target)
        return self.units.setdefault(unit.name, unit).name


def _commit() -> str | None:
    """The checkout's commit, marked if tracked files other than results differ from it."""
    if paths.CHECKOUT and (paths.CHECKOUT / ".git").exists():
        git = ["git", "-C", str(paths.CHECKOUT)]
        with suppress(OSError, subprocess.CalledProcessError):
            head = subprocess.run([*git, "rev-parse", "HEAD"], capture_output=True, check=True)
            diff = [*git, "diff", "--quiet", "HEAD", "--", ".", ":!results", ":!paper_figs"]
            return head.stdout.decode().strip() + ("-dirty" if subprocess.call(diff) else "")
    return None
