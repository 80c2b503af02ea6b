"""The job that stores one study's rows, and writes its tables and figures."""

from gapsbench.analysis.report import render
from gapsbench.results import store
from gapsbench.workflow import job_log, study_runs
from gapsbench.workflow.plan import Plan


def run(plan: Plan, study: str) -> None:
    job_log.started(f"writing the table of {study}")
    store.write(plan.results.machine_path, plan.machine)
    # What an earlier version of the study stored, and this one does not have, is removed.
    if runs := study_runs.of_study(plan, study):
        plan.results.update_study(runs)
    else:
        plan.results.remove_study(study)
    if study not in plan.inspections:
        plan.results.inspection_path(study).unlink(missing_ok=True)
    render.render_study(plan.results, plan.figures, study)
    job_log.finished(f"wrote the table of {study}")
