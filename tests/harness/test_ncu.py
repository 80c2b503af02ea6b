"""Saved outputs of Nsight Compute 2025.3 on an H200. Only the paths in them are shortened."""

import pytest

from gapsbench.harness import ncu
from gapsbench.harness.ncu import NotProfiledError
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


def test_a_file_that_was_saved_on_windows_reads_the_same():
    assert ncu.parse("\ufeff" + _saved("raw").replace("\n", "\r\n")) == ncu.parse(_saved("raw"))


def test_no_permission_gives_the_remedy():
    said = "==PROF== Connected to process 1\n==ERROR== ERR_NVGPUCTRPERM - The user does not have"
    with pytest.raises(NotProfiledError, match="NVreg_RestrictProfilingToAdminUsers=0"):
        ncu.parse(said)
