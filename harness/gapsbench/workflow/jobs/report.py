"""The job that writes the machine's summary and its report."""

from gapsbench.analysis.report import render
from gapsbench.workflow import job_log
from gapsbench.workflow.plan import Plan


def run(plan: Plan) -> None:
    job_log.started("writing the report")
    earlier = plan.results.left_out().items()
    still_left_out = {study: why for study, why in earlier if study not in plan.study_names}
    plan.results.set_left_out(still_left_out | plan.left_out)
    render.write_summary(plan.results)
    render.render_report(plan.results, plan.figures)
    job_log.finished("wrote the summary and the report")
