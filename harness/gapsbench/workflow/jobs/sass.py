"""The job that reads the machine code of one study's kernels."""

from gapsbench.results import store
from gapsbench.workflow import cluster, job_log
from gapsbench.workflow.plan import Plan


def run(plan: Plan, study: str) -> None:
    cluster.require_instructions(plan.inspections[study].builds())
    job_log.started(f"reading the SASS of {study}")
    store.write(plan.results.inspection_path(study), plan.inspections[study].run(plan.listings))
    job_log.finished(f"counted the instructions of {study}")
