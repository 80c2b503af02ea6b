"""The job that writes the machine's summary and report, and the texts that a run ends with."""

from gapsbench.analysis.report import render, summary
from gapsbench.common.files import write_atomically
from gapsbench.workflow import job_log
from gapsbench.workflow.plan import Plan
from gapsbench.workflow.reproduce import PRINTED_SUMMARY, PRINTED_TABLES


def run(plan: Plan) -> None:
    job_log.started("writing the report")
    earlier = plan.results.left_out().items()
    still_left_out = {study: why for study, why in earlier if study not in plan.study_names}
    plan.results.set_left_out(still_left_out | plan.left_out)
    render.write_summary(plan.results)
    stored = render.load_all(plan.results)
    render.render_report(plan.results, stored, plan.figures)
    # The report covers every stored study, but a run prints only what it was asked for.
    own = [study for study in stored if study.name in plan.study_names]
    write_atomically(plan.logs / PRINTED_TABLES, "\n".join(map(render.table_without_method, own)))
    conclusions = summary.of(own, plan.left_out)
    write_atomically(plan.logs / PRINTED_SUMMARY, summary.plain_text(conclusions))
    job_log.finished("wrote the summary and the report")
