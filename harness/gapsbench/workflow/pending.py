"""Finds the parts of a plan that the build cache and the stored results still lack."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from gapsbench.build import build
from gapsbench.common.errors import InputError
from gapsbench.host import toolchain
from gapsbench.machine_code.inspection import PlannedInspection, listing_path
from gapsbench.results import store
from gapsbench.results.findings import CEILING, COPY
from gapsbench.results.schema import Inspection
from gapsbench.timing.sweep import Sweep
from gapsbench.workflow import study_runs
from gapsbench.workflow.plan import Plan


def builds(plan: Plan) -> list[str]:
    names = [missing.name for missing in build.missing(plan.builds.values())]
    names += [name for name, adapter in plan.adapters.items() if not adapter.is_admitted()]
    return list(dict.fromkeys(names))


def _is_built(plan: Plan, sweep: Sweep) -> bool:
    """Whether the sweep's compiled code is known, and with it the file of its samples."""
    if sweep.unit in plan.adapters and not plan.adapter_report(sweep):
        return False
    return not build.missing(plan.builds[name] for name in sweep.timed_builds)


def sweeps(plan: Plan, among: list[str] | None = None) -> list[str]:
    """The sweeps that lack a cell. One whose code is yet to be built may turn out to lack none."""

    @cache
    def has_whole_interleaving(job: str) -> bool:
        """Interleaved cells are of use only together, and so must all come from one run."""
        runs = set()
        for name in plan.measure_jobs[job]:
            if plan.obstacle(sweep := plan.sweeps[name]):
                continue
            cells = sweep.latest_cells(plan.series(sweep)) if _is_built(plan, sweep) else []
            budgets = [s.budget for s in plan.searches if name in (s.cpu, s.gpu)]
            budget = max([*budgets, *sweep.budgets.values()], default=0)
            settled = [cell.batch for cell in cells if sweep.settles(cell, budget)]
            if not cells or len(settled) < len(cells) or sweep.budgets.keys() - settled:
                return False
            runs.add(cells[0].origin.run)
        return len(runs) == 1

    def is_pending(name: str) -> bool:
        if plan.obstacle(sweep := plan.sweeps[name]):
            return False
        if sweep.conditions.interleaved:
            return not has_whole_interleaving(plan.measure_job_of(name))
        return not _is_built(plan, sweep) or bool(sweep.open_batches(plan.series(sweep)))

    return [name for name in among or plan.sweeps if is_pending(name)]


def measure_jobs(plan: Plan) -> dict[str, list[str]]:
    """Maps each job to its pending sweeps, and leaves out the jobs that have none."""
    lacking = set(sweeps(plan))
    jobs = {job: [n for n in names if n in lacking] for job, names in plan.measure_jobs.items()}
    return {job: names for job, names in jobs.items() if names}


def inspections(plan: Plan) -> list[str]:
    def is_stored(study: str, planned: PlannedInspection) -> bool:
        with suppress(InputError):
            stored = store.read(plan.results.inspection_path(study), Inspection)
            listings = (listing_path(plan.listings, row) for row in stored.rows if row.code)
            return all(p.exists() for p in listings) and stored.sources == planned.fingerprint()
        return False

    return [study for study, planned in plan.inspections.items() if not is_stored(study, planned)]


def profile_jobs(plan: Plan, study: str | None = None) -> list[str]:
    """The sweeps that a study, or any, profiles. Without Nsight Compute, there are none."""
    parts = plan.parts_of(study) if study else plan.studies
    names = [name for part in parts for name in study_runs.profiled_sweeps(part)]
    return [] if not names or toolchain.why_missing("ncu") else list(dict.fromkeys(names))


def profiles(plan: Plan) -> list[str]:
    names = profile_jobs(plan)
    unmeasured = sweeps(plan, among=names) if names else []
    return [n for n in names if n in unmeasured or study_runs.batches_to_profile(plan, n)]


def tables(plan: Plan) -> Iterator[str]:
    """The studies whose stored rows are not the planned ones, as after an edit of their file."""
    for study in plan.study_names:
        rows = (row for part in plan.parts_of(study) for row in part.rows)
        if not all(_is_built(plan, plan.sweeps[row.sweep]) for row in rows if row.sweep):
            yield study
        else:
            stored = plan.results.studies(study)
            if any(run not in stored for run in study_runs.of_study(plan, study)):
                yield study


def renew_ceilings(plan: Plan) -> None:
    """If any sweep on the GPU is pending, marks the card's ceiling to be measured again.

    The plain copies over PCIe, and the sweeps that are compared with them, all come from one run.
    """
    on_gpu = {name: sweep for name, sweep in plan.sweeps.items() if sweep.backend == "cuda"}
    lacking = set(sweeps(plan)).intersection(on_gpu) if on_gpu else set()
    if lacking:
        plan.renew(name for name, sweep in on_gpu.items() if sweep.operation == CEILING)
    bound_by_pcie = {
        name
        for name, sweep in on_gpu.items()
        if sweep.conditions.timing == "end_to_end" and sweep.inputs.layout.has_blocks
    }
    if lacking & bound_by_pcie and any(on_gpu[name].operation == COPY for name in bound_by_pcie):
        plan.renew(bound_by_pcie)
