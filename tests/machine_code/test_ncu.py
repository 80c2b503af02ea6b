"""Parses saved logs of Nsight Compute 2025.3 on an H200, in which only paths were shortened."""

import pytest

from gapsbench.machine_code import ncu
from gapsbench.machine_code.ncu import NotProfiledError
from gapsbench.results.findings import INSTRUCTIONS, SECONDS
from tests.reference_run import folder_of
from tests.support import DATA

ACTIVE_THREADS = "smsp__thread_inst_executed_per_inst_executed.ratio"
ALU = "sm__pipe_alu_cycles_active.avg.pct_of_peak_sustained_active"


def _kernel(step):
    return f"void run_items<Verify<Chosen>, {step}, {step}>(Launch)"


@pytest.fixture
def log():
    """The saved log of five launches, and a row for the kernel that marks a profile's end."""
    saved = (DATA / "ncu" / "raw.csv").read_text()
    return saved + saved.splitlines()[-1].replace(_kernel(4), "end_of_profile") + "\n"


def test_the_raw_page_has_a_launch_per_row(log):
    kernels = ncu.parse(log, 90)
    assert [kernel.name for kernel in kernels] == [_kernel(step) for step in range(5)]
    first = kernels[0].metrics
    assert (first[SECONDS], first[INSTRUCTIONS]) == pytest.approx((0.000765792, 47473487))
    assert first[ACTIVE_THREADS] == 31.88


def test_the_launches_of_one_kernel_are_combined(log):
    both, *others = ncu.parse(log.replace(_kernel(1), _kernel(0)), 90)
    assert (both.launches, len(others)) == (2, 3)
    assert both.metrics[SECONDS] == pytest.approx((765792 + 4572704) / 1e9)
    assert both.metrics[INSTRUCTIONS] == 47473487 + 301401600
    by_instructions = (31.88 * 47473487 + 32 * 301401600) / (47473487 + 301401600)
    assert both.metrics[ACTIVE_THREADS] == pytest.approx(by_instructions)
    by_time = (19.79 * 765792 + 25.09 * 4572704) / (765792 + 4572704)
    assert both.metrics[ALU] == pytest.approx(by_time)


def test_a_log_that_is_cut_is_refused(log):
    in_a_number = log.index('"765792"') + 2
    ends_of_lines = [i + 1 for i, character in enumerate(log[:-1]) if character == "\n"]
    for cut in [in_a_number, *ends_of_lines, *range(0, len(log), 199), len(log) - 1]:
        with pytest.raises(NotProfiledError):
            ncu.parse(log[:cut], 90)


def test_a_metric_that_the_card_lacks_has_no_value(log):
    metrics = ncu.parse(log.replace('"31.88"', '"n/a"').replace(ALU, "other"), 90)[0].metrics
    assert (metrics[ACTIVE_THREADS], metrics[ALU], metrics[INSTRUCTIONS]) == (None, None, 47473487)


def test_blackwell_is_not_asked_for_the_stall_that_it_lacks():
    (lacking,) = set(ncu.metrics(90)) - set(ncu.metrics(100)) - set(ncu.metrics(120))
    assert "imc_miss" in lacking


@pytest.mark.parametrize(
    ("release", "advice"),
    [("6.8.0-45-generic", "Run as root"), ("5.15.1-microsoft-standard-WSL2", "Control Panel")],
)
def test_the_advice_on_permission_fits_the_system(monkeypatch, release, advice):
    monkeypatch.setattr("platform.release", lambda: release)
    assert advice in str(ncu.failure("==ERROR== ERR_NVGPUCTRPERM"))


def test_a_number_with_separators_is_refused(log):
    with pytest.raises(NotProfiledError, match=f"'31,88' for {ACTIVE_THREADS}"):
        ncu.parse(log.replace('"31.88"', '"31,88"'), 90)


def test_without_a_table_the_error_repeats_what_ncu_said():
    with pytest.raises(NotProfiledError, match="No kernels were profiled"):
        ncu.parse((DATA / "ncu" / "no_kernel.csv").read_text(), 90)


def test_a_real_card_knew_every_metric_that_is_asked_for():
    folder = folder_of("gaps/profile")
    profiles = [p for series in folder.all_series("sm9.verify").values() for p in series.profiles]
    assert profiles
    for kernel in (kernel for profile in profiles for kernel in profile.kernels):
        assert None not in [kernel.metrics[name] for name in ncu.metrics(90)]


def test_no_permission_gives_the_remedy():
    said = "==PROF== Connected to process 1\n==ERROR== ERR_NVGPUCTRPERM - The user does not have"
    with pytest.raises(NotProfiledError, match="NVreg_RestrictProfilingToAdminUsers=0"):
        ncu.parse(said, 90)
