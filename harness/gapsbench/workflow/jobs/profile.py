"""The job that runs one batch of a measured sweep under Nsight Compute (ncu)."""

import tempfile
from pathlib import Path

from gapsbench.checks import check
from gapsbench.common.errors import JobError, WrongOutputError
from gapsbench.host import toolchain
from gapsbench.machine_code import ncu
from gapsbench.machine_code.ncu import NotProfiledError
from gapsbench.results.findings import KernelCounters, Profile
from gapsbench.results.schema import Measured
from gapsbench.runner.client import Session
from gapsbench.timing.loaded_kernel import LoadedKernel
from gapsbench.timing.shared_runner import SharedRunner
from gapsbench.timing.sweep import Sweep
from gapsbench.workflow import cluster, job_log, study_runs
from gapsbench.workflow.plan import Plan

# With this budget in seconds, the runner may be silent for about an hour (runner/client.py).
# A batch may have a thousand launches, and ncu replays each, restoring the card's memory each time.
_NCU_BUDGET = 330


def run(plan: Plan, name: str) -> None:
    """If ncu gives no counters, the table says why, and the run goes on."""
    cluster.require_planned(plan.machine, plan.setups, plan.uses_gpu())
    cluster.require_instructions(plan.builds.values())
    sweep, batches = plan.sweeps[name], study_runs.batches_to_profile(plan, name)
    job_log.started(f"profiling {sweep.label}")
    try:
        for batch in batches:
            _profile(plan, sweep, batch)
    except NotProfiledError as error:
        reason = " ".join(str(error).split())
        plan.write_manifest("profile", name, [name], not_profiled=reason)
        job_log.finished(f"did not profile {sweep.label}: {reason}")
    else:
        plan.write_manifest("profile", name, [name])
        job_log.finished(f"{'profiled' if batches else 'nothing new to profile in'} {sweep.label}")


def _run_once(plan: Plan, sweep: Sweep, batch: int, launcher: list[str]) -> str:
    """Returns the outputs' digest. The inputs are made in another process, which ncu cannot see."""
    runner, unit = plan.builds[sweep.runner].path, plan.builds[sweep.unit].path
    conditions = sweep.conditions.model_copy(update={"timing": "kernel"})
    with (
        SharedRunner(runner, [], plan.helpers(sweep), sweep.inputs) as helpers,
        Session(runner, [unit], launcher, ncu.environment(), _NCU_BUDGET) as session,
    ):
        loaded = LoadedKernel(session, unit, conditions, helpers.input_cache)
        loaded.select(batch)
        loaded.kernel.profile_next_run()
        loaded.kernel.run()
        return check.digest_of(loaded.outputs())


def _counters(plan: Plan, sweep: Sweep, batch: int) -> tuple[list[KernelCounters], str]:
    architecture = toolchain.native_architecture(plan.machine)
    with tempfile.TemporaryDirectory(prefix="gapsbench-") as scratch:
        log = Path(scratch, "ncu.csv")
        log.touch()
        launcher = ncu.command(toolchain.require("ncu").path, architecture, log)
        try:
            digest = _run_once(plan, sweep, batch, launcher)
        except WrongOutputError:
            raise
        except JobError as error:
            if "==ERROR==" in (said := f"{log.read_text(errors='replace')}\n{error}"):
                raise ncu.failure(said) from error
            raise NotProfiledError(f"under ncu, {error}") from error
        return ncu.parse(log.read_text(errors="replace"), architecture), digest


def _profile(plan: Plan, sweep: Sweep, batch: int) -> None:
    """Stores the counters, if the outputs are those that were timed and checked."""
    series = plan.series(sweep)
    cell = series.cell(sweep.conditions, batch)
    kernels, digest = _counters(plan, sweep, batch)
    if not (cell and isinstance(cell.result, Measured) and cell.result.digest == digest):
        raise WrongOutputError(f"{sweep.label}: under ncu, its outputs are not the timed ones.")
    found = Profile(
        workload=sweep.conditions.workload,
        seed=sweep.conditions.seed,
        batch=batch,
        tool=toolchain.require("ncu").version,
        run=plan.run_id,
        kernels=kernels,
    )
    plan.results.add_profile(series, found)
