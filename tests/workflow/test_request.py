"""Tests which studies a request holds, and which jobs they make."""

from pathlib import Path

from gapsbench.host import machine
from gapsbench.studies import study_files
from gapsbench.workflow import planning
from gapsbench.workflow.plan import Plan
from gapsbench.workflow.request import Request
from tests.support import target

OF_THE_PAPER = {f"gaps/table{n}" for n in (2, 4, 5, 6, 7)} | {f"gaps/fig{n}" for n in (3, 4, 5)}


def _studies(*names, quick):
    return Request.of(names, "cpu", quick, fresh=False, out=Path()).studies


def test_a_quick_run_of_gaps_keeps_every_table_and_figure_of_the_paper():
    studies = _studies("gaps", quick=True)
    assert studies.keys() == OF_THE_PAPER
    assert not studies["gaps/table6"].sass


def test_a_full_run_and_a_named_study_leave_nothing_out():
    assert _studies("gaps", quick=False).keys() > OF_THE_PAPER | {"gaps/claims"}
    studies = _studies("gaps", "gaps/claims", "GAPS/table6", quick=True)
    assert studies.keys() == OF_THE_PAPER | {"gaps/claims"}
    assert studies["gaps/table6"].sass


def test_loads_for_a_gpu_and_for_the_cpu_alone_share_no_job_and_so_no_server(tmp_path):
    plan = Plan.empty(machine.describe(), tmp_path)
    gpu = target("cpu").model_copy(update={"backend": "cuda"})
    keys = {"operations": "sm9.verify", "variants": "best", "service": {"packing": "4"}}
    for name, more in (("gpu", {}), ("cpu", {"cpu_only": "true"})):
        planning.add_study(plan, name, study_files.from_keys(keys | more), gpu, quick=False)
    backends = [{plan.sweeps[name].backend for name in job} for job in plan.measure_jobs.values()]
    assert backends == [{"cuda"}, {"cpu"}]
