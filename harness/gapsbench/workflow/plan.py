"""What a run consists of, and which of its builds and measurements are still missing."""

import statistics
import subprocess
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from pydantic import BaseModel

from gapsbench.build import build, sources
from gapsbench.build.build import Build
from gapsbench.catalog import catalog
from gapsbench.checks.adapters import Adapter, AdapterReport
from gapsbench.common import paths
from gapsbench.common.errors import InputError
from gapsbench.common.files import write_atomically
from gapsbench.host import toolchain
from gapsbench.host.machine import device_id
from gapsbench.host.setups import of_this_host
from gapsbench.machine_code.inspection import PlannedInspection, listing_path
from gapsbench.results import store
from gapsbench.results.findings import CEILING
from gapsbench.results.schema import (
    Cell,
    Inspection,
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
from gapsbench.timing import crossing
from gapsbench.timing.sweep import Sweep, ThresholdSearch
from gapsbench.workflow.agenda import Agenda

_FILE = "plan.json"


class PlannedRow(BaseModel):
    row: StudyRow  # It waits for the hash of the compiled code, and for a search's sizes.
    sweep: str | None  # None for a library that is absent.
    searches: list[ThresholdSearch] = []


class PlannedStudy(BaseModel):
    run: StudyRun
    rows: list[PlannedRow] = []


def latency(cell: Cell | None) -> float | None:
    measured = cell.result if cell else None
    return statistics.median(measured.seconds) if isinstance(measured, Measured) else None


@cache
def _code(*products: Path) -> str:
    """A product's path names all that went into it."""
    return sources.fingerprint(product.read_bytes() for product in products)


class Plan(BaseModel):
    out: Path
    subfolder: str = ""  # Of the machine's results and figures.
    untimed: str | None = None  # Why this run only checks outputs, and keeps no time.
    machine: Machine
    setups: dict[str, Setup]  # By back end: cuda and cpu.
    run_id: str
    commit: str | None
    builds: dict[str, Build] = {}
    adapters: dict[str, Adapter] = {}  # By the name of their build.
    sweeps: dict[str, Sweep] = {}
    searches: list[ThresholdSearch] = []
    studies: list[PlannedStudy] = []
    inspections: dict[str, PlannedInspection] = {}  # By study.
    left_out: dict[str, str] = {}  # Studies that cannot run here, and why.

    @classmethod
    def empty(cls, machine: Machine, out: Path, setups: dict[str, Setup] | None = None) -> "Plan":
        """Without `setups`, for this host."""
        run_id = time.strftime("%Y%m%dT%H%M%SZ-", time.gmtime()) + uuid.uuid4().hex[:6]
        setups = setups or of_this_host(machine)
        return cls(
            out=out.absolute(), machine=machine, setups=setups, run_id=run_id, commit=_commit()
        )

    @classmethod
    def read(cls, work: Path) -> "Plan":
        return cls.model_validate_json((work / _FILE).read_bytes())

    def write(self, work: Path) -> None:
        build.missing(
            [*self.builds.values(), *(b for i in self.inspections.values() for b in i.builds())]
        )
        write_atomically(work / _FILE, self.model_dump_json())

    def why_left_out(self) -> list[str]:
        return [f"{name} is left out: {why}" for name, why in self.left_out.items()]

    @property
    def folder(self) -> Path:
        """The folder that the run claims, which holds its lock and its logs."""
        return self.out / "results" / (".checked" if self.untimed else self.machine.name)

    @property
    def results(self) -> MachineFolder:
        """A run that only checks keeps its cells in the work folder, which is thrown away."""
        return MachineFolder(self.work / "cells" if self.untimed else self.folder / self.subfolder)

    @property
    def figures(self) -> Path:
        return self.out / "paper_figs" / self.machine.name / self.subfolder

    @property
    def work(self) -> Path:
        """Holds the plan and a mark per finished job. What lasts is in the cache and results."""
        return self.folder / ".work"

    def listings(self) -> Path:
        return self.results.path / "listings"

    def code(self, sweep: Sweep) -> str:
        """The hash of the compiled code that a sweep times."""
        return _code(*(self.builds[name].path for name in sweep.timed_builds))

    def series(self, sweep: Sweep) -> Series:
        return self.results.series(sweep.operation, sweep.backend, self.code(sweep))

    def report(self, sweep: Sweep) -> AdapterReport | None:
        return self.adapters[sweep.unit].report() if sweep.unit in self.adapters else None

    def obstacle(self, sweep: Sweep) -> str | None:
        """Why a library cannot take this sweep."""
        report = self.report(sweep)
        kernel, threads = sweep.inputs.layout.kernel, sweep.conditions.threads
        return report.obstacle(kernel, threads) if report else None

    def library(self, sweep: Sweep) -> str | None:
        """Its title and version."""
        report = self.report(sweep)
        return f"{catalog.libraries()[sweep.backend].title} {report.version}" if report else None

    def origin(self, sweep: Sweep) -> Origin:
        unit, library = self.builds[sweep.unit], self.library(sweep)
        gpu = self.machine.gpu if sweep.backend == "cuda" else None
        return Origin(
            switches={} if library else unit.settings or {},
            unit=unit.cache_entry,
            compiler=unit.target.compiler,
            driver=gpu.driver if gpu else None,
            library=library and f"{library} ({self.adapters[unit.name].source})",
            commit=self.commit,
            run=self.run_id,
            device=device_id(sweep.backend),
        )

    def agenda(self) -> Agenda:
        return Agenda(
            work=self.work,
            goal="all_measured" if self.untimed else "reported",
            cores=self.machine.cores,
            gpus=int(any(sweep.backend == "cuda" for sweep in self.sweeps.values())),
            builds=self.pending_builds(),
            timed=self.pending_jobs(),
            inspected=[] if self.untimed else self.pending_inspections(),
            profiled=[] if self.untimed else self.pending_profiles(),
        )

    def uses_drafts(self) -> bool:
        return any(
            self.builds[name].target.is_draft
            for sweep in self.sweeps.values()
            if sweep.unit not in self.adapters
            for name in sweep.timed_builds
        )

    def pending_builds(self) -> list[str]:
        names = [missing.name for missing in build.missing(self.builds.values())]
        names += [name for name, adapter in self.adapters.items() if not adapter.is_admitted()]
        return list(dict.fromkeys(names))

    def pending_sweeps(self) -> list[str]:
        """A sweep whose unit is yet to be built may find, once it is, that nothing changed."""
        unbuilt = set(self.pending_builds())

        def is_pending(name: str, sweep: Sweep) -> bool:
            searches = [search for search in self.searches if search.cpu == name]
            involved = [sweep, *(self.sweeps[search.gpu] for search in searches)]
            if any(unbuilt & {*other.timed_builds} for other in involved):
                return True
            return not self.obstacle(sweep) and (
                bool(sweep.open_batches(self.series(sweep)))
                or not all(self._replay(search)[1] for search in searches)
            )

        return [name for name, sweep in self.sweeps.items() if is_pending(name, sweep)]

    def pending_jobs(self) -> dict[str, list[str]]:
        """Sweeps with the same inputs are one job, and share the reference's outputs."""
        jobs = defaultdict(list)
        for name in self.pending_sweeps():
            inputs, kind = self.sweeps[name].inputs, "-service" * bool(self.sweeps[name].server)
            key = sources.fingerprint([repr(inputs).encode()])
            jobs[f"{inputs.operation}{kind}-{key}"].append(name)
        return dict(jobs)

    def pending_inspections(self) -> list[str]:
        def is_stored(name: str, planned: PlannedInspection) -> bool:
            with suppress(InputError):
                stored = store.read(self.results.inspection_path(name), Inspection)
                listed = all(
                    listing_path(self.listings(), r).exists() for r in stored.rows if r.code
                )
                return listed and stored.sources == planned.fingerprint()
            return False

        return [name for name, planned in self.inspections.items() if not is_stored(name, planned)]

    def profiled_batches(self, name: str) -> set[int]:
        """Of each study that profiles this sweep, the largest size that was measured."""
        sweep, series = self.sweeps[name], self.series(self.sweeps[name])
        largest = (
            max((n for n in batches if latency(series.cell(sweep.conditions, n))), default=0)
            for other, batches in self._profiled()
            if other == name
        )

        def is_profiled(batch: int) -> bool:
            """A cell that was measured again needs new counters. Runs are named by their time."""
            cell, found = (
                series.cell(sweep.conditions, batch),
                series.profile(sweep.conditions, batch),
            )
            return bool(cell and found and found.run >= cell.origin.run)

        return {n for n in largest if n and not is_profiled(n)}

    def pending_profiles(self) -> list[str]:
        if not (names := dict(self._profiled())) or toolchain.why_missing("ncu"):
            return []
        untimed = self.pending_sweeps()
        return [name for name in names if name in untimed or self.profiled_batches(name)]

    def why_not_profiled(self, name: str) -> Path:
        """Where a job leaves the reason."""
        return self.work / "not_profiled" / name

    def _profiled(self) -> Iterator[tuple[str, list[int]]]:
        for study in (study for study in self.studies if study.run.view == "profile"):
            rows = (row for row in study.rows if row.row.operation != CEILING)
            yield from ((row.sweep, study.run.batches) for row in rows if row.sweep)

    def study_runs(self) -> Iterator[StudyRun]:
        for study in self.studies:
            rows = [self._finished(planned) for planned in study.rows]
            for row, planned in zip(rows, study.rows, strict=True):
                if (
                    study.run.view == "profile"
                    and planned.sweep
                    and self.profiled_batches(planned.sweep)
                ):
                    why = self.why_not_profiled(planned.sweep)
                    row.not_profiled = (
                        why.read_text() if why.exists() else toolchain.why_missing("ncu")
                    )
            run = study.run.model_copy(update={"rows": rows})
            for sweep in (self.sweeps[row.sweep] for row in study.rows if row.sweep):
                if (report := self.report(sweep)) and not report.failure:
                    run.library = self.library(sweep)
                    source = f"It is {self.adapters[sweep.unit].source}."
                    run.notes = list(dict.fromkeys([*run.notes, source, *report.notes]))
            yield run

    def _finished(self, planned: PlannedRow) -> StudyRow:
        if planned.sweep is None:
            return planned.row
        sweep = self.sweeps[planned.sweep]
        if obstacle := self.obstacle(sweep):
            return planned.row.model_copy(update={"not_measured": obstacle})
        row = planned.row.model_copy(update={"code": self.code(sweep)})
        if report := self.report(sweep):
            row.variant = report.methods[sweep.inputs.layout.kernel]
        if planned.searches:
            sizes = set(planned.searches[0].grid if sweep.backend == "cuda" else [])
            possible = (s for s in planned.searches if not self.obstacle(self.sweeps[s.cpu]))
            sizes.update(self._disturbed_batches(sweep))  # The table must show why a search ended.
            row.batches = sorted(sizes.union(*(self._replay(search)[0] for search in possible)))
            if not row.batches:
                row.not_measured = "the GPU was skipped at the first size, so nothing was sought"
        return row

    def _disturbed_batches(self, sweep: Sweep) -> Iterator[int]:
        for cell in self.series(sweep).cells:
            is_ours = (cell.conditions, cell.origin.run) == (sweep.conditions, self.run_id)
            if is_ours and isinstance(cell.result, Skipped) and cell.result.disturbed:
                yield cell.batch

    def _replay(self, search: ThresholdSearch) -> tuple[list[int], bool]:
        """The sizes that a search takes from the stored cells, and whether it finds them all."""
        found = []

        def stored(name: str) -> crossing.Latency:
            sweep = self.sweeps[name]
            series = self.series(sweep)

            def look_up(batch: int) -> float | None:
                found.append(sweep.settled(series, batch, search.budget))
                return latency(series.cell(sweep.conditions, batch))

            return look_up

        return crossing.search(stored(search.cpu), stored(search.gpu), search.grid), all(found)


def _commit() -> str | None:
    """The checkout's commit, marked if tracked files other than results differ from it."""
    if paths.CHECKOUT and (paths.CHECKOUT / ".git").exists():
        git = ["git", "-C", str(paths.CHECKOUT)]
        with suppress(OSError, subprocess.CalledProcessError):
            head = subprocess.run([*git, "rev-parse", "HEAD"], capture_output=True, check=True)
            diff = [*git, "diff", "--quiet", "HEAD", "--", ".", ":!results", ":!paper_figs"]
            return head.stdout.decode().strip() + ("-dirty" if subprocess.call(diff) else "")
    return None
