"""The job that compiles one runner, server or unit into the build cache."""

import time

from gapsbench.workflow import job_log
from gapsbench.workflow.plan import Plan


def run(plan: Plan, name: str) -> None:
    wanted, start = plan.builds[name], time.monotonic()
    job_log.started(f"building {wanted.label}")
    if name in plan.renewed_builds:
        wanted.path.unlink(missing_ok=True)
    wanted.run()
    job_log.finished(f"built {wanted.label} in {time.monotonic() - start:.0f} s")
