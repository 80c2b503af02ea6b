"""Tests that a stored time belongs to its conditions, and that a disturbed one is not kept."""

import json
import math
import os
import platform
import subprocess
import sys
from contextlib import contextmanager

import pytest

from gapsbench.analysis.statistics import cells
from gapsbench.analysis.tables import thresholds
from gapsbench.build import build
from gapsbench.common.errors import InputError, JobError
from gapsbench.host import machine, setups
from gapsbench.host.clocks import Readings
from gapsbench.host.toolchain import Target
from gapsbench.results.schema import Gpu, Measured
from gapsbench.runner.client import Kernel, Session, Usage
from gapsbench.studies import study_files
from gapsbench.timing import crossing, sampler
from gapsbench.timing.sampler import ClockHistory, DisturbedError
from gapsbench.workflow import cluster, pending, planning, study_runs
from gapsbench.workflow.jobs.time_kernels import measure
from gapsbench.workflow.plan import Plan
from tests.checkout import Checkout
from tests.support import gapsbench, needs_gpu, target

UNTIMED = pytest.mark.parametrize(
    "env", [{"GAPSBENCH_DRAFT": "1"}, {"GAPSBENCH_LAUNCHER": "env"}], ids=["draft", "launcher"]
)
STRICT = {"GAPSBENCH_TOLERANCE": ""}


def _files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@UNTIMED
@pytest.mark.exhaustive
def test_a_draft_or_a_launcher_checks_outputs_and_changes_no_result(checkout, env):
    assert checkout.reproduce(batch=1).returncode == 0
    before = _files(checkout.out)
    result = checkout.reproduce(env=env)
    assert (result.returncode, result.stdout) == (0, ""), result.stderr
    assert "] checked fq.mul (paper) on cpu: 2 of 2 sizes\n" in result.stderr
    assert _files(checkout.out) == before


@UNTIMED
@pytest.mark.exhaustive
def test_a_draft_or_a_launcher_gives_no_verdict_and_no_preset(tmp_path, env):
    options = ["--op", "fq.mul", "--backend", "cpu"]
    result = gapsbench("compare", "paper", "paper", *options, "--no-sass", "--json", env=env)
    (found,) = json.loads(result.stdout)
    assert (found["verdict"], found["speedup"], found["ops_per_second"]) == (
        "undecided",
        None,
        None,
    )
    assert found["untimed"].startswith(f"{next(iter(env))} is set")
    result = gapsbench("tune", *options, env=env, cwd=tmp_path)
    assert (result.returncode, "tune needs true times" in result.stderr) == (2, True)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "is_draft"),
    [*((no, False) for no in ("", "0", "false", "No", "off")), ("1", True), ("yes", True)],
)
def test_the_draft_variable_is_read_as_yes_or_no(monkeypatch, text, is_draft):
    monkeypatch.setenv("GAPSBENCH_DRAFT", text)
    assert Target.cpu().is_draft == is_draft


@pytest.mark.parametrize(
    ("variable", "text"),
    [("GAPSBENCH_DRAFT", "maybe"), ("GAPSBENCH_TOLERANCE", "5"), ("GAPSBENCH_LAUNCHER", "'")],
)
def test_a_setting_that_cannot_be_read_is_refused(monkeypatch, variable, text):
    monkeypatch.setenv(variable, text)
    with pytest.raises(InputError, match=variable):
        Target.cpu(), setups.tolerance(), setups.launcher()


@contextmanager
def _on_one_core():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


@pytest.mark.skipif(machine.cores() < 2, reason="needs two cores")
@pytest.mark.exhaustive
def test_other_cores_and_fresh_measure_again_and_each_table_keeps_its_own(checkout):
    def runs():
        return {(row["cores"], row["run"]) for row in checkout.rows()}

    confined = checkout.study(batch=2, threads="[1, 2]").rename(checkout.root / "confined.yaml")
    with _on_one_core():
        result = checkout.run("reproduce", confined, "--backend=cpu", "--out", checkout.out)
    assert result.returncode == 0, result.stderr
    assert {cores for cores, _ in runs()} == {"1"}

    assert checkout.reproduce(batch=2, threads="[1, 2]").returncode == 0
    ((cores, first),) = runs()
    assert cores == str(machine.cores())
    table = next(checkout.out.glob("paper_figs/*/confined.md")).read_text()
    assert "1 of the host's cores allowed" in table

    assert checkout.reproduce("--fresh", batch=2, threads="[1, 2]").returncode == 0
    ((_, second),) = runs()
    assert second != first


def _plan(folder, here=None, backend="cpu", **keys):
    """A plan whose builds are done. Its units for `cuda` are really compiled for the CPU."""
    keys = {"operations": "fq.mul", "variants": "paper", "batch": 2, "repetitions": 3} | keys
    plan, main = Plan.empty(here or machine.describe(), folder), {"backend": backend}
    study = study_files.from_keys(keys)
    planning.add_study(plan, "s", study, target("cpu").model_copy(update=main), quick=False)
    build.run_all(plan.builds.values())
    return plan


def _results(plan):
    jobs = (measure(plan, names, lambda *_: None) for names in pending.measure_jobs(plan).values())
    return [cell.result for job in jobs for _, new in job for cell in new]


def _with_card(driver):
    sizes = dict.fromkeys(["architecture", "multiprocessors", "clock_mhz", "memory_bytes"], 1)
    return machine.describe().model_copy(update={"gpu": Gpu(name="Card", driver=driver, **sizes)})


def test_another_driver_card_power_cap_or_host_measures_again(tmp_path, monkeypatch):
    def outdated(driver="1"):
        plan = _plan(tmp_path, _with_card(driver), "cuda", with_cpu=True)
        return sorted(plan.sweeps[name].backend for name in pending.sweeps(plan))

    _results(_plan(tmp_path, _with_card("1"), "cuda", with_cpu=True))
    assert (outdated(), outdated(driver="2")) == ([], ["cuda"])
    for place, name, other, backend in [
        (machine, "gpu_uuid", lambda: "GPU-another", "cuda"),
        (setups.Clocks, "card_settings", lambda _: {"power_watts": 123}, "cuda"),
        (platform, "node", lambda: "another host", "cpu"),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr(place, name, other)
            assert outdated() == [backend]


def test_a_timed_job_refuses_another_setup_than_the_planned():
    here = machine.describe()
    for node in (cluster.Node.of_this_process(), cluster.Node.of_this_job()):
        cluster.require_planned(here, node.setups, needs_gpu=False)
        other = {"cpu": node.setups["cpu"].model_copy(update={"cores": 999})}
        with pytest.raises(JobError, match="planned where `cores` is 999"):
            cluster.require_planned(here, other, needs_gpu=False)


@pytest.fixture
def disturb(monkeypatch):
    """Makes the samples for which `when(number)` holds twice as long, as a busy neighbour would."""
    monkeypatch.setenv("GAPSBENCH_TOLERANCE", "")
    monkeypatch.setattr(sampler, "_PATIENCE_SECONDS", 0)
    honest = Kernel.sample

    def install(when, seconds=1e-3):
        taken = []

        def sample(kernel, *counts):
            taken.append(samples := honest(kernel, *counts))
            wall = seconds * (2 if when(len(taken)) else 1)
            return type(samples)(
                **vars(samples) | {"seconds": [wall], "usage": Usage(wall, seconds)}
            )

        monkeypatch.setattr(Kernel, "sample", sample)

    return install


def test_a_disturbed_sample_is_taken_again(tmp_path, disturb):
    disturb(lambda number: number % 3 != 0)
    (result,) = _results(_plan(tmp_path))
    assert result.seconds == [1e-3] * 3


@pytest.mark.parametrize("budget", [5, 1e-9])
def test_a_cell_that_stays_disturbed_gets_no_time_and_is_measured_again(tmp_path, disturb, budget):
    disturb(lambda _: True)
    (result,) = _results(_plan(tmp_path, budget=budget))
    assert result.reason == "it stayed disturbed: other work took 50% of the processor's time"
    disturb(lambda _: False, seconds=1e-10)
    (result,) = _results(_plan(tmp_path, budget=budget))
    assert isinstance(result, Measured)


def test_a_fresh_run_that_stays_disturbed_keeps_the_earlier_time(tmp_path, disturb):
    disturb(lambda _: False)
    (earlier,) = _results(_plan(tmp_path))
    disturb(lambda _: True)
    fresh = _plan(tmp_path)
    fresh.renew(fresh.sweeps)
    assert [result.disturbed for result in _results(fresh)] == [True]
    (series,) = fresh.results.all_series("fq.mul").values()
    assert [cell.result for cell in series.cells] == [earlier]


def test_a_search_that_other_work_cuts_short_gives_no_eta(tmp_path, monkeypatch):
    def take(own, *counts):
        if not own._on_gpu and len(own._kernel.outputs()) > 32:
            raise DisturbedError("planted")
        return honest(own, *counts)

    honest = sampler.Sampler.take
    monkeypatch.setattr(sampler.Sampler, "take", take)
    monkeypatch.setattr(crossing, "_CLEAR_LEAD", math.inf)
    keys = {"view": "threshold", "with_cpu": True, "timing": "end_to_end", "batch": [1, 10]}
    _results(plan := _plan(tmp_path, backend="cuda", **keys))
    frame = cells.load(plan.results, study_runs.of_study(plan, "s"))
    assert thresholds.estimates(frame).status.tolist() == ["other work cut the search short"]
    assert "fq.mul" not in thresholds.eta_csv(frame)
    assert pending.sweeps(plan)


@contextmanager
def _busy_loops_on_our_core():
    loop = [
        sys.executable,
        "-c",
        "import time\nend = time.time() + 120\nwhile time.time() < end: 0",
    ]
    with _on_one_core():
        loops = [subprocess.Popen(loop) for _ in range(2)]
        try:
            yield
        finally:
            for process in loops:
                process.kill()
                process.wait()


@pytest.mark.exhaustive
def test_a_busy_loop_on_the_same_core_is_noticed(checkout):
    """The batch is large enough for a sample to outlast any time slice of the scheduler."""
    options = ["--op", "fq.mul", "--batch", 2048, "--backend", "cpu", "--no-sass", "--json"]
    with _busy_loops_on_our_core():
        result = checkout.reproduce(batch=2048, budget=600, env=STRICT)
        (verdict,) = json.loads(
            checkout.run("compare", "paper", "paper", *options, env=STRICT).stdout
        )
        with Session(build.runner(target("cpu")).path, []) as session:
            strict = setups.of_this_host(machine.describe())["cpu"]
            with pytest.raises(DisturbedError, match="of the processor's time"):
                sampler.await_idle(session, strict.model_copy(update={"tolerance": 0.05}))
    assert result.returncode == 0, result.stderr
    assert not checkout.rows()
    assert ", at 2,048: it stayed disturbed" in result.stdout
    assert (verdict["verdict"], verdict["ops_per_second"]) == ("undecided", None)


@needs_gpu
@pytest.mark.alone_on_card
def test_other_work_on_the_card_is_noticed(tmp_path):
    checkout = Checkout(tmp_path, "cuda")
    rival = checkout.start_reproduce(
        "--out", tmp_path / "rival", batch="2^20", repetitions=10_000, budget=9999
    )
    try:
        with Session(build.runner(target("cuda")).path, []) as session:
            while session.probe(1, on_card=True).card_lost <= 0.2:
                assert rival.poll() is None, "the rival ended, and no probe had noticed it"
    finally:
        rival.kill()
        rival.communicate()


@pytest.mark.parametrize(
    ("usage", "threads", "is_disturbed"),
    [
        (Usage(wall=1, cpu=0.5), 1, True),
        (Usage(wall=1, cpu=3.5, all_busy=1), 4, True),
        (Usage(wall=2, cpu=5, all_busy=1), 4, False),  # Five items on four threads.
        (Usage(wall=0.001, cpu=0, cpu_tick=0.01), 1, False),  # The clock is too coarse to say.
    ],
)
def test_threads_that_have_no_items_left_are_not_disturbed(usage, threads, is_disturbed):
    assert (sampler.lost_on_cpu(usage, threads) > 0.05) == is_disturbed


def test_a_gpus_host_is_disturbed_only_while_it_waits_for_a_core():
    assert sampler.lost_before_gpu(Usage(wall=1, cpu=0.5, waiting=0.5)) == 0.5
    assert sampler.lost_before_gpu(Usage(wall=1, cpu=0.1)) == 0  # It sleeps in the driver.
    assert sampler.lost_before_gpu(Usage(wall=1, cpu=8, waiting=0.5)) < 0  # For its own helpers.


def test_a_drop_of_the_clock_is_a_disturbance_until_it_is_steady():
    history = ClockHistory()

    def drops(*clocks, reason="power cap"):
        found = (history.drop(Readings([mhz], {reason}), next(seconds), 0.05) for mhz in clocks)
        return [bool(cause) for cause in found]

    seconds = iter(range(100))
    assert not any(drops(*[1900, 1830, 1950, 1860] * 4))
    assert drops(1200, 1900) == [True, False]
    assert drops(*[1500] * 12) == [True] * 8 + [False] * 4
    assert drops(1500, reason="power brake") == [True]


def test_a_cap_that_holds_only_some_kernels_of_a_long_sample_is_steady():
    history, phases = ClockHistory(), Readings([1500] * 30 + [1950] * 20, {"power cap"})
    history.drop(Readings([1950] * 16), 0, 0.05)
    assert [bool(history.drop(phases, now, 0.05)) for now in (3, 6, 9)] == [True, False, False]
