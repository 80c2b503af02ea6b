"""From studies to the builds and measurements that are still missing."""

import subprocess
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from gapsbench import paths
from gapsbench.harness import build, catalog, protocols, sources
from gapsbench.harness.build import Build
from gapsbench.harness.inputs import Inputs
from gapsbench.harness.study import Row, Study
from gapsbench.harness.toolchain import Target
from gapsbench.harness.variant import Variant
from gapsbench.harness.workload import Workload
from gapsbench.records import (
    Conditions,
    Machine,
    MachineFolder,
    Series,
    Skipped,
    StudyRow,
    StudyRun,
)

_HELPER = Variant("paper")  # Its kernels make the inputs and finish the round trips.
_TABLE_CHECK_ITEMS = 256  # A timed table is checked through a batch of this size.


class Sweep(BaseModel):
    """One operation of one unit, over batch sizes. Studies and variants that agree share it."""

    operation: str
    variant: str
    backend: str
    conditions: Conditions
    runner: str
    unit: str
    helpers: dict[str, str]  # Units, by operation.
    budgets: dict[int, float] = {}  # Seconds, by batch size.

    @property
    def inputs(self) -> Inputs:
        workload = Workload.parse(self.conditions.workload)
        return Inputs(self.conditions.seed, self.operation, workload)

    @property
    def label(self) -> str:
        workload, timing = self.conditions.workload, self.conditions.timing.replace("_", " ")
        facts = [fact for fact in (workload, timing) if fact not in ("default", "kernel")]
        return f"{self.operation} ({', '.join([self.variant, *facts])}) on {self.backend}"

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
    sweeps: list[str] = []  # One for each row.


class Plan(BaseModel):
    out: Path
    machine: Machine
    run_id: str
    commit: str | None
    builds: dict[str, Build] = {}
    sweeps: dict[str, Sweep] = {}
    studies: list[PlannedStudy] = []

    @classmethod
    def empty(cls, machine: Machine, out: Path) -> "Plan":
        run_id = time.strftime("%Y%m%dT%H%M%SZ-", time.gmtime()) + uuid.uuid4().hex[:6]
        return cls(out=out.absolute(), machine=machine, run_id=run_id, commit=_commit())

    @property
    def results(self) -> MachineFolder:
        return MachineFolder(self.out / "results" / self.machine.name)

    @property
    def figures(self) -> Path:
        return self.out / "paper_figs" / self.machine.name

    def code(self, sweep: Sweep) -> str:
        """The hash of the compiled code that a sweep times."""
        files = (self.builds[name].path for name in (sweep.runner, sweep.unit))
        return sources.fingerprint(file.read_bytes() for file in files)

    def series(self, sweep: Sweep) -> Series:
        return self.results.series(sweep.operation, sweep.backend, self.code(sweep))

    def pending_builds(self) -> list[str]:
        return [missing.name for missing in build.missing(self.builds.values())]

    def pending_sweeps(self) -> list[str]:
        """A sweep whose unit is yet to be built may find, once it is, that nothing changed."""
        unbuilt = set(self.pending_builds())
        return [
            name
            for name, sweep in self.sweeps.items()
            if unbuilt & {sweep.runner, sweep.unit} or sweep.open_batches(self.series(sweep))
        ]

    def study_runs(self) -> Iterator[StudyRun]:
        for study in self.studies:
            rows = [
                row.model_copy(update={"code": self.code(self.sweeps[name])})
                for row, name in zip(study.run.rows, study.sweeps, strict=True)
            ]
            yield study.run.model_copy(update={"rows": rows})

    def add_study(self, name: str, study: Study, target: Target, quick: bool) -> None:
        study = study.sized(target.backend, quick)
        run = StudyRun(
            name=name,
            title=study.title or name,
            view=study.view,
            backend=target.backend,
            quick=quick,
            batches=study.batch,
            rows=[],
            published=study.published,
        )
        planned = PlannedStudy(run=run)
        for row, against in study.rows().items():
            conditions = Conditions(
                workload=str(row.workload),
                timing=row.timing,
                links=catalog.operations()[row.operation].chain,
                seed=study.seed,
                repetitions=study.repetitions,
            )
            stored = StudyRow(
                operation=row.operation,
                variant=str(row.variant),
                conditions=conditions,
                code="",
                batches=[_TABLE_CHECK_ITEMS] if row.timing == "table" else None,
                against=against.names() if against else None,
            )
            key = self._add_sweep(row, conditions, target)
            budgets = self.sweeps[key].budgets
            for size in stored.batches or study.batch:
                budgets[size] = max(study.budget, budgets.get(size, 0))
            planned.run.rows.append(stored)
            planned.sweeps.append(key)
        self.studies.append(planned)

    def _add_sweep(self, row: Row, conditions: Conditions, target: Target) -> str:
        unit = self._add(build.unit(row.operation, row.variant, target))
        key = f"{row.operation}-{sources.fingerprint([unit.encode(), repr(conditions).encode()])}"
        if key not in self.sweeps:
            helpers = protocols.helpers_of(row.operation)
            self.sweeps[key] = Sweep(
                operation=row.operation,
                variant=str(row.variant),
                backend=target.backend,
                conditions=conditions,
                runner=self._add(build.runner(target)),
                unit=unit,
                helpers={name: self._add(build.unit(name, _HELPER, target)) for name in helpers},
            )
        return key

    def _add(self, wanted: Build) -> str:
        return self.builds.setdefault(wanted.name, wanted).name


def _commit() -> str | None:
    """The checkout's commit, marked if tracked files other than results differ from it."""
    if paths.CHECKOUT and (paths.CHECKOUT / ".git").exists():
        git = ["git", "-C", str(paths.CHECKOUT)]
        with suppress(OSError, subprocess.CalledProcessError):
            head = subprocess.run([*git, "rev-parse", "HEAD"], capture_output=True, check=True)
            diff = [*git, "diff", "--quiet", "HEAD", "--", ".", ":!results", ":!paper_figs"]
            return head.stdout.decode().strip() + ("-dirty" if subprocess.call(diff) else "")
    return None
