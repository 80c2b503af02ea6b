"""The job that checks and times the sweeps that share their inputs, or take turns."""

import statistics

from gapsbench.checks.stored_runs import WrongStoredRunError
from gapsbench.results.schema import Cell, Measured, Skipped
from gapsbench.timing.sweep import Sweep
from gapsbench.workflow import cluster, job_log, pending
from gapsbench.workflow.jobs import time_kernels, time_service
from gapsbench.workflow.plan import Plan


def run(plan: Plan, job: str) -> None:
    cluster.require_planned(plan.machine, plan.setups, plan.uses_gpu())
    cluster.require_instructions(plan.builds.values())
    names = plan.measure_jobs[job]
    for sweep in (plan.sweeps[name] for name in names):
        if obstacle := plan.obstacle(sweep):
            job_log.finished(f"did not measure {sweep.label}: {obstacle}")
    if lacking := pending.sweeps(plan, among=names):
        _measure(plan, lacking)
    else:
        operation = plan.sweeps[names[0]].operation
        job_log.finished(f"kept the times of {operation}: its compiled code has not changed")
    plan.write_manifest("measure", job, names)


def _measure(plan: Plan, names: list[str]) -> None:
    def announce(sweep: Sweep, batch: int) -> None:
        job_log.started(f"timing {sweep.label}, batch {batch}")

    first = plan.sweeps[names[0]]
    job_log.started(f"loading {first.label}")
    measure = time_service.measure if first.server else time_kernels.measure
    try:
        for sweep, cells in measure(plan, names, announce):
            job_log.finished(_outcome(plan, sweep, cells))
    except WrongStoredRunError:
        if plan.results.machine_path.exists():  # The wrong run's times must leave the tables.
            from gapsbench.analysis.report import render

            render.write_summary(plan.results)
            render.render(plan.results, plan.figures)
        raise


def _outcome(plan: Plan, sweep: Sweep, cells: list[Cell]) -> str:
    label = sweep.label
    if not cells:
        return f"kept {label}: its compiled code has not changed"
    skipped = [cell.result for cell in cells if isinstance(cell.result, Skipped)]
    facts = [f"{len(cells) - len(skipped)} of {len(cells)} sizes"]
    if plan.untimed:
        return f"checked {label}: {facts[0]}"
    if isinstance(result := cells[0].result, Measured) and (served := result.served):
        rate, median = statistics.mean(served.rates), served.median_seconds
        return f"measured {label}: {rate:,.0f}/s, with a median of {1e3 * median:.3g} ms"
    rates = [
        cell.batch * cell.conditions.links / statistics.median(cell.result.seconds)
        for cell in cells
        if isinstance(cell.result, Measured)
    ]
    if rates and sweep.conditions.timing != "table":
        facts.append(f"up to {max(rates):,.0f}/s")
    if disturbed := sum(result.disturbed for result in skipped):
        facts.append(f"{disturbed} stayed disturbed and got no new time")
    if len(skipped) > disturbed:
        facts.append("the rest skipped")
    return f"measured {label}: {', '.join(facts)}"
