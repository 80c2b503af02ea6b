"""Tests the loads that fill several queues of one server at the same time."""

import platform
from dataclasses import replace

import pytest

from gapsbench.analysis.report import conclusions
from gapsbench.analysis.statistics import study_results
from gapsbench.analysis.tables import service
from gapsbench.build import build
from gapsbench.catalog.variant import HELPER_VARIANT
from gapsbench.common.errors import InputError, JobError, WrongOutputError
from gapsbench.host import machine
from gapsbench.inputs import round_trip
from gapsbench.results import store
from gapsbench.studies import study_files
from gapsbench.studies.study import Study
from gapsbench.workflow import pending, planning, study_runs
from gapsbench.workflow.jobs import server_loads, server_pool, time_service
from gapsbench.workflow.plan import Plan
from tests.support import target

_BOTH = "operations: [sm9.sign_keygen, sm9.sign]\nrepetitions: 2\n"
_BUILT = f"{_BOTH}variants: {HELPER_VARIANT}\n"  # The checks need these builds anyway.
_SHORT = "together: true, seconds: 0.2"


@pytest.fixture
def planned(study_file, tmp_path, monkeypatch):
    """Returns the plan of a study on the CPU, whose loads keep their policies."""
    monkeypatch.setattr(Study, "rows_on", lambda study, _: study.rows())
    monkeypatch.setattr(time_service, "_POOL", {"cpu": 8, "cuda": 8})

    def plan_of(text):
        plan = Plan.empty(machine.describe(), tmp_path)
        planning.add_study(plan, "s", study_files.load(study_file(text)), target("cpu"), False)
        return plan

    return plan_of


def _measure(plan, names):
    build.run_all(list(plan.builds.values()))
    return [cell for _, (cell,) in time_service.measure(plan, names, lambda *_: None)]


def test_each_operation_has_the_whole_rate_and_a_row_and_they_have_a_total(planned):
    plan = planned(f"{_BUILT}service: {{{_SHORT}, policy: cpu, rate: [200, 400]}}")
    cells = _measure(plan, list(plan.sweeps))
    # The arrivals are seeded, so a slow host plans as many.
    counts = [cell.result.served.planned for cell in cells if cell.conditions.load.rate == 400]
    assert all(55 < count < 105 for count in counts)
    assert len(set(counts)) == 2  # The operations do not arrive in step.

    store.write(plan.results.machine_path, plan.machine)
    study = study_results.load(plan.results, "s", study_runs.of_study(plan, "s"), None)
    table = service.table(study)
    rows, (section, _) = table.data, table.sections()
    assert "each with 200 op/s" in section.title and "policy cpu" in section.title
    assert "Policy" not in section.lines()[0]
    assert list(service.with_load_columns(study.cells).rate) == [400, 800]  # The figures' points.
    assert list(rows.operation) == ["sm9.sign_keygen", "sm9.sign", "total of 2"] * 2
    assert list(rows.rate) == [200, 200, 400, 400, 400, 800]
    assert rows.ops_per_second[2] == pytest.approx(rows.ops_per_second[:2].sum())
    assert rows.milliseconds[2] == rows.milliseconds[:2].max()

    name, sweep = next(iter(plan.sweeps.items()))
    series = plan.series(sweep)
    series.cells = [cell for cell in series.cells if cell.conditions != sweep.conditions]
    store.write(plan.results.series_path(sweep.operation, "cpu", series.code), series)
    assert pending.sweeps(plan) == [name]
    assert [cell.conditions for cell in _measure(plan, [name])] == [sweep.conditions] * 2


def test_the_policy_measured_answers_each_operation_and_stores_no_eta(planned):
    """The CPU's units stand in for a GPU's."""
    plan = planned(f"{_BUILT}service: {{{_SHORT}, policy: measured, packing: 2}}")
    for sweep in plan.sweeps.values():
        sweep.backend = "cuda"
    served = [cell.result.served for cell in _measure(plan, list(plan.sweeps))]
    assert [(own.eta, own.answered > 0) for own in served] == [(None, True)] * 2


def test_the_echo_server_takes_turns_and_is_a_ceiling_but_no_result(planned):
    plan = planned(f"{_BUILT}service: {{{_SHORT}, policy: [cpu, echo], packing: 3}}")
    cells = _measure(plan, list(plan.sweeps))
    assert all(cell.result.served.in_turns for cell in cells)
    store.write(plan.results.machine_path, plan.machine)
    study = study_results.load(plan.results, "s", study_runs.of_study(plan, "s"), None)
    table = service.table(study)
    rows = table.data[table.data.operation == "sm9.sign"].set_index("policy")
    share = rows.ops_per_second["cpu"] / rows.ops_per_second["echo"]
    assert list(rows.echo_percent.fillna(0)) == [pytest.approx(100 * share), 0]
    assert any(platform.release() in sentence for sentence in table.method)
    (statement,) = conclusions.fastest_loads([study])
    assert "policy=cpu" in statement.text


def test_a_server_beyond_the_memory_is_skipped_and_the_others_are_timed(planned, monkeypatch):
    def start_unless_it_computes(pool, kind):
        if kind.policy == "cpu":
            raise JobError("the server failed: CUDA has no room for the batch")
        start(pool, kind)

    start = server_pool.ServerPool._start
    monkeypatch.setattr(server_pool.ServerPool, "_start", start_unless_it_computes)
    plan = planned(f"{_BUILT}service: {{{_SHORT}, policy: [cpu, echo]}}")
    results = {c.conditions.load.policy: c.result for c in _measure(plan, list(plan.sweeps))}
    assert results["cpu"].reason.startswith("out of memory")
    assert results["echo"].served.answered > 0
    assert len(pending.sweeps(plan)) == 2  # Memory may be free in the next run.


@pytest.mark.parametrize(
    ("wrong", "cause"), [("sm9.sign_keygen", "sign_keygen is wrong"), ("sm9.sign", "not verify")]
)
def test_wrong_replies_of_any_one_operation_give_no_time(wrong, cause, planned, monkeypatch):
    plan = planned(f"{_BUILT}service: {{{_SHORT}, policy: cpu}}")
    real = server_pool.ServedOperation
    inputs = next(sweep.inputs for sweep in plan.sweeps.values() if sweep.operation == wrong)
    other_key = round_trip.packed_base(replace(inputs, seed=2))
    monkeypatch.setattr(
        server_pool,
        "ServedOperation",
        lambda name, base, *rest: real(name, other_key if name == wrong else base, *rest),
    )
    with pytest.raises(WrongOutputError, match=cause):
        _measure(plan, list(plan.sweeps))
    assert pending.sweeps(plan) == list(plan.sweeps)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("variants: paper\nworkloads: [id_bytes=8, id_bytes=9]", "only one workload"),
        ("variants: [paper, paper+gt_exp=naf]", "sm9.sign_keygen would have no result"),
        ("variants: paper\ncpu_operations: sm9.sign", "sm9.sign_keygen would have no result"),
    ],
)
def test_a_load_whose_cells_would_be_ambiguous_is_refused(keys, cause, planned, monkeypatch):
    monkeypatch.setattr(Plan, "code", lambda _, sweep: sweep.unit)
    plan = planned(f"{_BOTH}{keys}\nservice: {{{_SHORT}}}")
    with pytest.raises(InputError, match=cause):
        server_loads.pending_loads(plan, list(plan.sweeps))
