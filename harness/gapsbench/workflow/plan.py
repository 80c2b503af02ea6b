"""The plan of a run: its builds, sweeps and studies, and the folders that it writes to."""

import os
import subprocess
import time
import uuid
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from pydantic import BaseModel

from gapsbench.build import sources
from gapsbench.build.build import Build
from gapsbench.catalog import catalog
from gapsbench.checks.adapters import Adapter, AdapterReport
from gapsbench.common import paths
from gapsbench.common.files import write_atomically
from gapsbench.host.machine import device_id
from gapsbench.host.setups import of_this_host
from gapsbench.inputs import user_curves, user_operations
from gapsbench.machine_code.inspection import PlannedInspection
from gapsbench.results.schema import (
    Cell,
    Machine,
    Measured,
    Origin,
    Series,
    Setup,
    Skipped,
    StudyRow,
    StudyRun,
)
from gapsbench.results.store import MachineFolder
from gapsbench.timing.sweep import Sweep, ThresholdSearch

PLAN_VARIABLE = "GAPSBENCH_PLAN"  # The environment variable that names the plan's file to the jobs.


class PlannedRow(BaseModel):
    """A row of a study. Its code's hash, and any sizes that a job chooses, are added later."""

    row: StudyRow
    sweep: str | None  # None for a library that is not installed.


class PlannedStudy(BaseModel):
    """The part of a study that runs on one back end."""

    run: StudyRun
    rows: list[PlannedRow] = []


class Manifest(BaseModel):
    """The output of a job that adds to the files of samples."""

    run: str
    samples: dict[str, str] = {}  # The file of each sweep, by its label, below the results' folder.
    not_profiled: str | None = None  # Why Nsight Compute gave no counters.


@cache
def _code(*products: Path) -> str:
    """Hashes built files. Caching is safe, since a product's path names all that went into it."""
    return sources.fingerprint(product.read_bytes() for product in products)


class Plan(BaseModel):
    """All that a run is to do. Builds and sweeps refer to each other by their names here."""

    out: Path
    subfolder: str = ""  # The folder within the machine's results and figures, if any.
    scratch_folder: str = ""  # A run that stores no results uses this in place of the machine's.
    untimed: str | None = None  # Why this run only checks outputs, and keeps no time.
    machine: Machine
    setups: dict[str, Setup]  # By back end: cuda and cpu.
    has_ifma: bool | None = None  # Of the measured processor. None stands for this host's.
    run_id: str
    commit: str | None
    builds: dict[str, Build] = {}
    fold_build: str = ""  # The build of native/fold/, with which timed jobs check their outputs.
    adapters: dict[str, Adapter] = {}  # By the name of their build.
    sweeps: dict[str, Sweep] = {}
    measure_jobs: dict[str, list[str]] = {}  # The sweeps of each job.
    searches: list[ThresholdSearch] = []
    studies: list[PlannedStudy] = []
    inspections: dict[str, PlannedInspection] = {}  # By study.
    left_out: dict[str, str] = {}  # The studies that cannot run here, and why.
    notices: list[str] = []  # What the user is told before the run starts.
    renewed_builds: set[str] = set()  # The builds to compile even if the cache has them.
    renewed_profiles: set[str] = set()  # The sweeps to profile even if they have counters.
    operation_files: set[str] = set()  # The files that declare the user's own operations.
    curve_files: set[str] = set()  # The files that declare the user's own curves.

    def model_post_init(self, _context: object) -> None:
        for file in self.operation_files:
            user_operations.load(file)
        for file in self.curve_files:
            user_curves.load(file)

    @classmethod
    def empty(cls, machine: Machine, out: Path, setups: dict[str, Setup] | None = None) -> "Plan":
        """A plan without studies. By default, its setups are those of this host."""
        run_id = time.strftime("%Y%m%dT%H%M%SZ-", time.gmtime()) + uuid.uuid4().hex[:6]
        setups = setups or of_this_host(machine)
        return cls(
            out=out.absolute(), machine=machine, setups=setups, run_id=run_id, commit=_commit()
        )

    @classmethod
    def of_this_run(cls) -> "Plan":
        return cls.model_validate_json(Path(os.environ[PLAN_VARIABLE]).read_bytes())

    def write(self) -> None:
        """Stores the plan for the jobs, with the path of every product fixed."""
        inspected = (needed for own in self.inspections.values() for needed in own.builds())
        for needed in (*self.builds.values(), *inspected):
            needed.fix_key()
        write_atomically(self.file, self.model_dump_json())

    def renew(self, sweeps: Iterable[str]) -> None:
        """Has these sweeps measured again, whatever is stored."""
        for name in sweeps:
            self.sweeps[name].only_run_id = self.run_id

    @property
    def folder(self) -> Path:
        """The folder that the run locks, and that holds its logs."""
        return self.out / "results" / (self.scratch_folder or self.machine.name)

    @property
    def results(self) -> MachineFolder:
        return MachineFolder(self.work if self.scratch_folder else self.folder / self.subfolder)

    @property
    def figures(self) -> Path:
        return self.out / "paper_figs" / self.machine.name / self.subfolder

    @property
    def work(self) -> Path:
        """The folder for what no later run may find: the plan, and the cells of an untimed run."""
        return self.folder / ".work"

    @property
    def file(self) -> Path:
        return self.work / "plan.json"

    @property
    def logs(self) -> Path:
        return self.folder / "logs"

    @property
    def workflow_log(self) -> Path:
        return self.folder / "workflow.log"

    @property
    def node_description(self) -> Path:
        """The file in which the job `detect` describes a cluster's node."""
        return self.logs / "node.json"

    @property
    def listings(self) -> Path:
        return self.results.path / "listings"

    def manifest(self, rule: str, job: str) -> Path:
        return self.results.path / "manifests" / f"{rule}-{job}.json"

    @property
    def study_names(self) -> list[str]:
        return list(dict.fromkeys([*(part.run.name for part in self.studies), *self.inspections]))

    def parts_of(self, study: str) -> list[PlannedStudy]:
        return [part for part in self.studies if part.run.name == study]

    def measure_job_of(self, sweep: str) -> str:
        return next(job for job, sweeps in self.measure_jobs.items() if sweep in sweeps)

    def has_users_code(self, sweep: Sweep) -> bool:
        return bool(self.builds[sweep.unit].user_files)

    def runner_of(self, unit: str) -> str:
        return next(sweep.runner for sweep in self.sweeps.values() if sweep.unit == unit)

    def uses_gpu(self) -> bool:
        return any(sweep.backend == "cuda" for sweep in self.sweeps.values())

    def uses_drafts(self) -> bool:
        return any(
            self.builds[name].target.is_draft
            for sweep in self.sweeps.values()
            if sweep.unit not in self.adapters
            for name in sweep.timed_builds
        )

    def helpers(self, sweep: Sweep) -> dict[str, Path]:
        """The unit of each operation that makes a sweep's inputs or checks its outputs."""
        return {operation: self.builds[name].path for operation, name in sweep.helpers.items()}

    def code(self, sweep: Sweep) -> str:
        """The hash of the compiled code that a sweep times."""
        return _code(*(self.builds[name].path for name in sweep.timed_builds))

    def series(self, sweep: Sweep) -> Series:
        """The samples that are stored so far for a sweep's operation and compiled code."""
        return self.results.series(sweep.operation, sweep.backend, self.code(sweep))

    def write_manifest(self, rule: str, job: str, sweeps: Iterable[str], **facts: str) -> None:
        samples = {}
        for sweep in (self.sweeps[name] for name in sweeps):
            if not self.obstacle(sweep):
                path = self.results.series_path(sweep.operation, sweep.backend, self.code(sweep))
                samples[sweep.label] = str(path.relative_to(self.results.path))
        manifest = Manifest(run=self.run_id, samples=samples, **facts)
        write_atomically(self.manifest(rule, job), manifest.model_dump_json(indent=1) + "\n")

    def adapter_report(self, sweep: Sweep) -> AdapterReport | None:
        return self.adapters[sweep.unit].report() if sweep.unit in self.adapters else None

    def obstacle(self, sweep: Sweep) -> str | None:
        """Why a sweep of a library cannot be measured, if it cannot."""
        report = self.adapter_report(sweep)
        kernel, threads = sweep.inputs.layout.kernel, sweep.conditions.threads
        return report.obstacle(kernel, threads) if report else None

    def library(self, sweep: Sweep) -> str | None:
        """The title and version of the library that a sweep times, if it times one."""
        report = self.adapter_report(sweep)
        return f"{catalog.libraries()[sweep.backend].title} {report.version}" if report else None

    def cell(self, sweep: Sweep, batch: int, result: Measured | Skipped) -> Cell:
        """A result of this run as it is stored, with its conditions and its origin."""
        unit, library = self.builds[sweep.unit], self.library(sweep)
        gpu = self.machine.gpu if sweep.backend == "cuda" else None
        origin = Origin(
            switches=unit.settings,
            unit=unit.cache_entry,
            compiler=unit.target.compiler,
            driver=gpu.driver if gpu else None,
            library=library and f"{library} ({self.adapters[unit.name].source})",
            commit=self.commit,
            run=self.run_id,
            device=device_id(sweep.backend),
            user_files=unit.user_files,
        )
        return Cell(conditions=sweep.conditions, batch=batch, origin=origin, result=result)


def _commit() -> str | None:
    """The checkout's commit, marked if tracked files other than results differ from it."""
    if paths.CHECKOUT and (paths.CHECKOUT / ".git").exists():
        git = ["git", "-C", str(paths.CHECKOUT)]
        with suppress(OSError, subprocess.CalledProcessError):
            head = subprocess.run([*git, "rev-parse", "HEAD"], capture_output=True, check=True)
            diff = [*git, "diff", "--quiet", "HEAD", "--", ".", ":!results", ":!paper_figs"]
            return head.stdout.decode().strip() + ("-dirty" if subprocess.call(diff) else "")
    return None
