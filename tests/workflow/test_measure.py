"""Timed jobs: threads, batches in any order, and cells that take turns."""

import os

import pytest

from gapsbench.analysis.statistics import cells
from gapsbench.build import build
from gapsbench.common.errors import JobError
from gapsbench.host import machine
from gapsbench.inputs.record_layout import OK, column
from gapsbench.results.schema import Measured
from gapsbench.runner.client import Kernel, WatchdogError
from gapsbench.studies import study_files
from gapsbench.timing.shared_runner import SharedRunner
from gapsbench.workflow import pending, planning, study_runs
from gapsbench.workflow.jobs.time_kernels import measure
from gapsbench.workflow.plan import Plan
from tests.support import target


def _plan(folder, main, **keys):
    plan, study = Plan.empty(machine.describe(), folder), {"variants": "paper", "seed": 3} | keys
    planning.add_study(plan, "s", study_files.from_keys(study), main, quick=False)
    build.run_all(plan.builds.values())
    return plan


@pytest.mark.parametrize("operation", ["sm9.exch_message", "g1.mul"])
def test_outputs_depend_neither_on_threads_nor_on_the_order_of_sizes(tmp_path, operation):
    workload = "hit_rate=0.5" if operation.startswith("sm9") else "default"
    keys = {"operations": operation, "workloads": workload, "threads": [1, 3]}
    plan, outputs = _plan(tmp_path, target("cpu"), **keys), []
    for sweep, sizes in zip(plan.sweeps.values(), ([301], [301, 2, 100, 301]), strict=True):
        unit, runner = plan.builds[sweep.unit].path, plan.builds[sweep.runner].path
        helpers = {name: plan.builds[key].path for name, key in sweep.helpers.items()}
        with (
            SharedRunner(runner, [unit], helpers, sweep.inputs) as shared,
            shared.load(unit, sweep.conditions) as loaded,
        ):
            for size in sizes:
                loaded.select(size)
                hits = loaded.kernel.sample(1, 1).cache_hits
                assert hits == (size // 2 if workload != "default" else 0)
                outputs.append(loaded.outputs())
    assert all((some == outputs[0][: len(some)]).all() for some in outputs)


def _measured(plan):
    jobs = pending.measure_jobs(plan).values()
    return [pair for names in jobs for pair in measure(plan, names, lambda *_: None)]


def test_a_timeout_skips_its_size_and_the_larger_ones_for_good(tmp_path, monkeypatch):
    honest = Kernel.select

    def select(kernel, links, size, timing):
        if size > 4 * kernel._layout.input.head_bytes:
            raise WatchdogError("the watchdog ended it")
        honest(kernel, links, size, timing)

    monkeypatch.setattr(Kernel, "select", select)
    plan = _plan(tmp_path, target("cpu"), operations="g1.mul", cpu_batch=[2, 8, 16], repetitions=1)
    ((_, (small, *large)),) = _measured(plan)
    assert isinstance(small.result, Measured)
    assert [cell.result.reason for cell in large] == ["the watchdog ended it"] * 2
    assert not pending.measure_jobs(plan)


@pytest.fixture
def sampled(monkeypatch):
    """Lists the operation and the batch size of each sample, as they are taken."""
    found, honest = [], Kernel.sample

    def sample(kernel, *counts):
        layout = kernel._layout
        found.append((id(kernel), layout.kernel, len(kernel.outputs()) // layout.output.head_bytes))
        return honest(kernel, *counts)

    monkeypatch.setattr(Kernel, "sample", sample)
    return found


def test_a_round_of_a_threshold_has_every_size_and_operation_on_both_sides(tmp_path, sampled):
    # Compiled for the host, a unit for the GPU stands in for one.
    main = target("cpu").model_copy(update={"backend": "cuda"})
    keys = {"view": "threshold", "with_cpu": True, "timing": "end_to_end", "repetitions": 3}
    keys |= {"operations": ["fq.mul", "fq.sqr"], "budget": 0.05}
    plan = _plan(tmp_path, main, batch=[1, 10], **keys)
    timed = [
        cell for _, new in _measured(plan) for cell in new if isinstance(cell.result, Measured)
    ]
    assert len({kernel for kernel, *_ in sampled[-len(timed) :]}) == 4
    assert sampled[-3 * len(timed) :] == sampled[-len(timed) :] * 3
    assert not pending.sweeps(plan)
    gpu, cpu = (run.rows[0].batches for run in study_runs.of_study(plan, "s"))
    assert {*gpu} == {*cpu, 1, 10}
    # A further size is of no use without the others, so all are measured again.
    assert len(pending.sweeps(_plan(tmp_path, main, batch=[1, 7, 10], **keys))) == 4


def test_operations_on_a_cpu_take_turns_each_on_enough_distinct_items(tmp_path, sampled):
    keys = {"operations": ["fq.mul", "g1.mul"], "cpu_batch": "auto", "repetitions": 3}
    plan = _plan(tmp_path, target("cpu"), **keys)
    sizes = [cell.batch for _, (cell,) in _measured(plan)]
    assert [sample[1:] for sample in sampled] == [*zip(keys["operations"], sizes, strict=True)] * 3
    (run,) = study_runs.of_study(plan, "s")
    assert (run.batches, [row.batches for row in run.rows]) == ([], [[size] for size in sizes])


def test_the_same_cell_in_two_studies_is_one_measurement(tmp_path):
    def plan(repetitions):
        return _plan(tmp_path, target("cpu"), operations="fq.mul", batch=2, repetitions=repetitions)

    assert [len(_measured(plan(count))) for count in (3, 5, 3, 4)] == [1, 1, 0, 0]
    (series,) = (short := plan(3)).results.all_series("fq.mul").values()
    assert [len(cell.result.seconds) for cell in series.cells] == [5]
    shown = cells.load(short.results, study_runs.of_study(short, "s"))
    assert shown.repetitions.tolist() == [5]


def _shared_job(folder, operation):
    main = target("cpu").model_copy(update={"backend": "cuda"})
    keys = {"variants": ["paper", "paper+inline=add"], "batch": [1, 5], "repetitions": 1}
    plan = _plan(folder, main, operations=operation, **keys)
    (names,) = pending.measure_jobs(plan).values()
    return measure(plan, names, lambda *_: None)


def test_the_sweeps_of_a_gpu_share_one_runner_and_their_inputs(tmp_path, monkeypatch):
    sent, honest = [], Kernel.add_inputs
    monkeypatch.setattr(Kernel, "add_inputs", lambda k, rows: honest(k, rows) or sent.append(rows))
    first, second = (new for _, new in _shared_job(tmp_path, "g1.mul"))
    assert sum(map(len, sent)) == 5
    assert [cell.result.digest for cell in first] == [cell.result.digest for cell in second]


def test_a_later_sweep_must_refuse_the_altered_items_too(tmp_path, monkeypatch):
    job, honest = _shared_job(tmp_path, "sm9.decap"), Kernel.__call__
    next(job)
    lie = {"status": column(OK)}
    monkeypatch.setattr(Kernel, "__call__", lambda k, columns: honest(k, columns) | lie)
    with pytest.raises(JobError, match=r"inline=add.*an altered item .* is not refused"):
        next(job)


@pytest.mark.parametrize(
    ("quota", "limit"), [("150000 100000", 1), ("5000 100000", 1), ("max 1", 0)]
)
def test_all_cores_are_those_within_the_quota(tmp_path, quota, limit):
    (tmp_path / "cpu.max").write_text(quota)
    assert machine.cores(tmp_path / "cpu.max") == (limit or len(os.sched_getaffinity(0)))
