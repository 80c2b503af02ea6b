"""Saved outputs of Nsight Compute 2025.3 on an H200. Only the paths in them are shortened."""

import pytest

from gapsbench import paths
from gapsbench.harness import ncu
from gapsbench.harness.ncu import NotProfiledError
from gapsbench.records import MachineFolder
from tests.support import DATA

SECONDS, INSTRUCTIONS = "gpu__time_duration.sum", "smsp__inst_executed.sum"


def _saved(name):
    return (DATA / "ncu" / f"{name}.csv").read_text()


def test_the_raw_page_has_a_launch_per_row():
    launches = ncu.parse(_saved("raw"))
    assert [launch.name for launch in launches] == [
        f"void run_items<Verify<Chosen>, {step}, {step}>(Launch)" for step in range(5)
    ]
    first = launches[0].metrics
    assert (first[SECONDS], first[INSTRUCTIONS]) == pytest.approx((0.000765792, 47473487))
    assert first["smsp__thread_inst_executed_per_inst_executed.ratio"] == 31.88


@pytest.mark.parametrize(
    ("name", "seconds"), [("details_en_US", 769.6e-6), ("scaled_de_DE", 770.05e-6)]
)
def test_the_details_page_in_a_locale_with_separators_and_in_any_units(name, seconds):
    (launch,) = ncu.parse(_saved(name))
    assert launch.metrics == {
        SECONDS: pytest.approx(seconds),
        INSTRUCTIONS: 791_412_736,
        "dram__bytes_read.sum": pytest.approx(16.79e6, rel=1e-3),
        "dram__bytes_read.sum.per_second": pytest.approx(21.81e9, rel=1e-3),
        "sm__cycles_elapsed.avg.per_second": pytest.approx(1.98e9, rel=1e-3),
        "sm__no_such_counter.sum": None,
        "smsp__thread_inst_executed_per_inst_executed.ratio": 32,
    }


def test_without_a_table_the_error_repeats_what_ncu_said():
    with pytest.raises(NotProfiledError, match="No kernels were profiled"):
        ncu.parse(_saved("no_kernel"))


def test_a_real_card_knew_every_metric_that_is_asked_for():
    folder = MachineFolder.below(paths.REFERENCE)[0]
    profiles = [p for series in folder.all_series("sm9.verify").values() for p in series.profiles]
    assert profiles
    for kernel in (kernel for profile in profiles for kernel in profile.kernels):
        assert None not in [kernel.metrics[name] for name in ncu.metrics(90)]


def test_a_file_that_was_saved_on_windows_reads_the_same():
    assert ncu.parse("\ufeff" + _saved("raw").replace("\n", "\r\n")) == ncu.parse(_saved("raw"))


def test_no_permission_gives_the_remedy():
    said = "==PROF== Connected to process 1\n==ERROR== ERR_NVGPUCTRPERM - The user does not have"
    with pytest.raises(NotProfiledError, match="NVreg_RestrictProfilingToAdminUsers=0"):
        ncu.parse(said)
