"""Which studies a request holds."""

from pathlib import Path

from gapsbench.workflow.request import Request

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
