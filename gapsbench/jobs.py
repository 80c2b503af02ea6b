"""The workflow's jobs: `python -m gapsbench.jobs STAGE [NAME...]`, beside a plan."""

import os
import statistics
import sys
import time
from collections.abc import Callable
from itertools import groupby

from gapsbench import records
from gapsbench.errors import GapsbenchError
from gapsbench.files import write_whole
from gapsbench.harness import profiling, workflow
from gapsbench.harness.check import WrongStoredRunError
from gapsbench.harness.measure import measure
from gapsbench.harness.ncu import NotProfiledError
from gapsbench.harness.plan import Plan
from gapsbench.harness.sweep import Sweep
from gapsbench.records import Cell, Measured


def _tell(mark: str, text: str) -> None:
    """In one write, so that the lines of parallel jobs do not mix."""
    lines = "".join(f"{mark}{line}\n" for line in text.splitlines())
    os.write(sys.stderr.fileno(), lines.encode(errors="replace"))


def _build(plan: Plan, name: str) -> None:
    wanted = plan.builds[name]
    _tell(workflow.DOING, f"building {wanted.label}")
    start, failure = time.monotonic(), None
    if adapter := plan.adapters.get(name):
        runner = next(plan.builds[s.runner] for s in plan.sweeps.values() if s.unit == name)
        runner.run()
        failure = adapter.examine(runner.path).failure
    else:
        wanted.run()
    built = f"built {wanted.label} in {time.monotonic() - start:.0f} s"
    _tell(workflow.DONE, f"left out {wanted.label}: {failure}" if failure else built)


def _measure(plan: Plan, *names: str) -> None:
    def starting(sweep: Sweep, batch: int) -> None:
        _tell(workflow.DOING, f"timing {sweep.label}, batch {batch}")

    try:
        for sweep, cells in measure(plan, names, starting):
            _tell(workflow.DONE, _outcome(plan, sweep, cells))
    except WrongStoredRunError:
        _publish(plan)  # Takes its times out of the earlier tables.
        raise


def _outcome(plan: Plan, sweep: Sweep, cells: list[Cell]) -> str:
    label = sweep.label
    if obstacle := plan.obstacle(sweep):
        return f"did not measure {label}: {obstacle}"
    if not cells:
        return f"kept {label}: its compiled code has not changed"
    rates = [
        cell.batch * cell.conditions.links / statistics.median(cell.result.seconds)
        for cell in cells
        if isinstance(cell.result, Measured)
    ]
    facts = [f"{len(rates)} of {len(cells)} sizes"]
    if rates and sweep.conditions.timing != "table":
        facts.append(f"up to {max(rates):,.0f}/s")
    if len(rates) < len(cells):
        facts.append("the rest skipped")
    return f"measured {label}: {', '.join(facts)}"


def _inspect(plan: Plan, name: str) -> None:
    _tell(workflow.DOING, f"reading the SASS of {name}")
    records.write(plan.results.inspection_path(name), plan.inspections[name].run(plan.listings()))
    _tell(workflow.DONE, f"counted the instructions of {name}")


def _profile(plan: Plan, name: str) -> None:
    sweep = plan.sweeps[name]
    _tell(workflow.DOING, f"profiling {sweep.label}")
    try:
        batches = plan.profiled_batches(name)
        for batch in batches:
            profiling.profile(plan, sweep, batch)
        _tell(
            workflow.DONE, f"{'profiled' if batches else 'nothing new to profile in'} {sweep.label}"
        )
    except NotProfiledError as error:
        reason = " ".join(str(error).split())
        write_whole(plan.why_not_profiled(name), reason)
        _tell(workflow.DONE, f"did not profile {sweep.label}: {reason}")


def _publish(plan: Plan) -> int:
    from gapsbench.analysis import render  # Other jobs need not wait for pandas and matplotlib.

    render.write_summary(plan.results)
    return len(render.render(plan.results, plan.figures))


def _report(plan: Plan) -> None:
    for name in plan.inspections.keys() - {study.run.name for study in plan.studies}:
        plan.results.remove_study(name)  # It may have timed something once.
    for name, runs in groupby(plan.study_runs(), lambda run: run.name):
        plan.results.update_study(list(runs))
        if name not in plan.inspections:  # An earlier one may be of other code.
            plan.results.inspection_path(name).unlink(missing_ok=True)
    _tell(workflow.DONE, f"wrote {_publish(plan)} tables and figures")


def main(stage: str, *names: str) -> int:
    plan = workflow.plan_for({"plan": workflow.PLAN_FILE})
    jobs: dict[str, Callable[..., None]] = {
        "build": _build,
        "measure": _measure,
        "inspect": _inspect,
        "profile": _profile,
        "report": _report,
    }
    try:
        jobs[stage](plan, *names)
    except (GapsbenchError, OSError) as error:
        _tell(workflow.FAILED, str(error))
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
