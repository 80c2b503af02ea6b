"""The job that builds a library's adapter and tries it on the known answers."""

from gapsbench.workflow import cluster, job_log
from gapsbench.workflow.plan import Plan


def run(plan: Plan, name: str) -> None:
    """A library that fails is left out of the tables, with the reason, and the run goes on."""
    adapter, runner = plan.adapters[name], plan.builds[plan.runner_of(name)]
    cluster.require_instructions([adapter.build, runner])
    label = adapter.build.label
    job_log.started(f"building {label}")
    failure = adapter.examine(runner.path).failure
    job_log.finished(f"left out {label}: {failure}" if failure else f"built {label}")
