"""The workflow's jobs: `python -m gapsbench.workflow.jobs STAGE [NAME]`, in a work folder."""

import statistics
import sys
import time
import traceback
from itertools import groupby
from pathlib import Path

from gapsbench.checks.stored_runs import WrongStoredRunError
from gapsbench.common.errors import GapsbenchError, explain
from gapsbench.common.files import write_atomically
from gapsbench.machine_code.ncu import NotProfiledError
from gapsbench.results import store
from gapsbench.results.schema import Cell, Measured, Skipped
from gapsbench.timing.sweep import Sweep
from gapsbench.workflow import cluster
from gapsbench.workflow.agenda import Agenda
from gapsbench.workflow.jobs import profile as profiling
from gapsbench.workflow.jobs import time_service as service
from gapsbench.workflow.jobs.time_kernels import measure
from gapsbench.workflow.news import Voice
from gapsbench.workflow.plan import Plan


def _build(voice: Voice, plan: Plan, work: Path, name: str) -> None:
    wanted = plan.builds[name]
    voice.doing(f"building {wanted.label}")
    start, failure = time.monotonic(), None
    if adapter := plan.adapters.get(name):
        runner = next(plan.builds[s.runner] for s in plan.sweeps.values() if s.unit == name)
        runner.run()
        failure = adapter.examine(runner.path).failure
    else:
        wanted.run()
    built = f"built {wanted.label} in {time.monotonic() - start:.0f} s"
    voice.done(f"left out {wanted.label}: {failure}" if failure else built)


def _measure(voice: Voice, plan: Plan, names: list[str]) -> None:
    def starting(sweep: Sweep, batch: int) -> None:
        voice.doing(f"timing {sweep.label}, batch {batch}")

    voice.doing(f"starting {plan.sweeps[names[0]].label}")
    try:
        job = service.measure if plan.sweeps[names[0]].server else measure
        for sweep, cells in job(plan, names, starting):
            voice.done(_outcome(plan, sweep, cells))
    except WrongStoredRunError:
        if plan.results.machine_path.exists():
            _publish(plan)  # Takes its times out of the earlier tables.
        raise


def _outcome(plan: Plan, sweep: Sweep, cells: list[Cell]) -> str:
    label = sweep.label
    if obstacle := plan.obstacle(sweep):
        return f"did not measure {label}: {obstacle}"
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


def _inspect(voice: Voice, plan: Plan, name: str) -> None:
    voice.doing(f"reading the SASS of {name}")
    store.write(plan.results.inspection_path(name), plan.inspections[name].run(plan.listings()))
    voice.done(f"counted the instructions of {name}")


def _profile(voice: Voice, plan: Plan, name: str) -> None:
    sweep = plan.sweeps[name]
    voice.doing(f"profiling {sweep.label}")
    try:
        batches = plan.profiled_batches(name)
        for batch in batches:
            profiling.profile(plan, sweep, batch)
        voice.done(f"{'profiled' if batches else 'nothing new to profile in'} {sweep.label}")
    except NotProfiledError as error:
        reason = " ".join(str(error).split())
        write_atomically(plan.why_not_profiled(name), reason)
        voice.done(f"did not profile {sweep.label}: {reason}")


def _publish(plan: Plan) -> int:
    from gapsbench.analysis.report import render

    render.write_summary(plan.results)
    return len(render.render(plan.results, plan.figures))


def _report(voice: Voice, plan: Plan) -> None:
    voice.doing("writing the tables and figures")
    store.write(plan.results.machine_path, plan.machine)
    for name in plan.inspections.keys() - {study.run.name for study in plan.studies}:
        plan.results.remove_study(name)  # It may have timed something once.
    for name, runs in groupby(plan.study_runs(), lambda run: run.name):
        plan.results.update_study(list(runs))
        if name not in plan.inspections:  # An earlier one may be of other code.
            plan.results.inspection_path(name).unlink(missing_ok=True)
    ran = {study.run.name for study in plan.studies} | plan.inspections.keys()
    earlier = {name: why for name, why in plan.results.left_out().items() if name not in ran}
    plan.results.set_left_out(earlier | plan.left_out)
    voice.done(f"wrote {_publish(plan)} tables and figures")


def _detect(voice: Voice, jobs: Agenda) -> None:
    voice.doing("examining the node")
    node = cluster.Node.of_this_job()
    write_atomically(jobs.node, node.model_dump_json())
    voice.done(f"found {node.machine.name}, with {node.machine.cores} cores")


def _do(voice: Voice, jobs: Agenda, stage: str, name: str) -> None:
    if stage == "detect":
        return _detect(voice, jobs)
    plan = Plan.read(jobs.work)
    if stage in ("measure", "profile"):
        setup = plan.setups["cuda" if jobs.gpus else "cpu"]
        cluster.require_planned(plan.machine, setup, bool(jobs.gpus))
    stages = {
        "build": lambda: _build(voice, plan, jobs.work, name),
        "measure": lambda: _measure(voice, plan, jobs.timed[name]),
        "inspect": lambda: _inspect(voice, plan, jobs.inspected[int(name)]),
        "profile": lambda: _profile(voice, plan, name),
        "report": lambda: _report(voice, plan),
    }
    return stages[stage]()


def main(stage: str, name: str = "") -> int:
    jobs = Agenda.read(Path())
    voice = Voice(jobs.logs, f"{stage}-{name}" if name else stage)
    try:
        _do(voice, jobs, stage, name)
    except KeyboardInterrupt:
        return 130
    except (GapsbenchError, OSError) as error:
        voice.failed(explain(error))
        return 1
    except Exception as error:
        voice.log(traceback.format_exc())
        voice.failed(f"unexpected {error!r}")
        return 1
    voice.ended()
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
