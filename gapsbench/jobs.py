"""The workflow's jobs: `python -m gapsbench.jobs build|measure|report [NAME]`, beside a plan."""

import os
import statistics
import sys
import time

from gapsbench.errors import GapsbenchError
from gapsbench.harness import workflow
from gapsbench.harness.check import WrongStoredRunError
from gapsbench.harness.measure import measure
from gapsbench.harness.plan import Plan
from gapsbench.records import Measured


def _tell(mark: str, text: str) -> None:
    """In one write, so that the lines of parallel jobs do not mix."""
    lines = "".join(f"{mark}{line}\n" for line in text.splitlines())
    os.write(sys.stderr.fileno(), lines.encode(errors="replace"))


def _build(plan: Plan, name: str) -> str:
    build = plan.builds[name]
    _tell(workflow.DOING, f"building {build.label}")
    start = time.monotonic()
    build.run()
    return f"built {build.label} in {time.monotonic() - start:.0f} s"


def _measure(plan: Plan, name: str) -> str:
    sweep = plan.sweeps[name]
    label = sweep.label
    try:
        cells = measure(plan, sweep, lambda n: _tell(workflow.DOING, f"timing {label}, batch {n}"))
    except GapsbenchError as error:
        if isinstance(error, WrongStoredRunError):
            _publish(plan)  # Takes its times out of the earlier tables.
        raise type(error)(f"{label}: {error}") from error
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


def _publish(plan: Plan) -> int:
    from gapsbench.analysis import render  # Other jobs need not wait for pandas and matplotlib.

    render.write_summary(plan.results)
    return len(render.render(plan.results, plan.figures))


def _report(plan: Plan, _name: str) -> str:
    for study in plan.study_runs():
        plan.results.add_study(study)
    return f"wrote {_publish(plan)} tables and figures"


def main(stage: str, name: str = "") -> int:
    plan = workflow.plan_for({"plan": workflow.PLAN_FILE})
    jobs = {"build": _build, "measure": _measure, "report": _report}
    try:
        _tell(workflow.DONE, jobs[stage](plan, name))
    except (GapsbenchError, OSError) as error:
        _tell(workflow.FAILED, str(error))
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
