"""The workflow of a profile. The CPU stands in for the card, and a script for ncu."""

import csv
import json
import sys

import pytest

from gapsbench.host import machine, setups, toolchain
from gapsbench.host.toolchain import Target
from gapsbench.results.findings import INSTRUCTIONS
from gapsbench.results.schema import Gpu
from gapsbench.studies import study_files
from gapsbench.workflow import pending, planning, snakemake_driver
from gapsbench.workflow.reproduce import reproduce
from gapsbench.workflow.request import Request
from tests.support import ROOT, gapsbench, needs_gpu

STUDY = {"view": "profile", "operations": "fq.mul", "variants": "paper", "batch": ["1", "2"]}
NO_PERMISSION = "==ERROR== ERR_NVGPUCTRPERM - The user does not have permission\n"


def _launch(name, instructions, timed=True):
    return {"name": name, "timed": timed, "metrics": {INSTRUCTIONS: instructions}}


@pytest.fixture
def profile(tmp_path, monkeypatch):
    ncu = tmp_path / "ncu"
    ncu.write_text(f"#!{sys.executable}\n" + (ROOT / "tests" / "mocks" / "ncu.py").read_text())
    ncu.chmod(0o755)
    card = Gpu(
        name="Card", architecture=90, multiprocessors=1, clock_mhz=1, memory_bytes=1, driver=""
    )
    here = machine.describe().model_copy(update={"gpu": card})
    true_setups = setups.of_this_host(machine.describe())  # The jobs do not see the made-up card.
    monkeypatch.setattr(setups, "of_this_host", lambda _: true_setups)
    target = Target(backend="cuda", cxx=toolchain.require("c++"))
    monkeypatch.setattr(machine, "describe", lambda: here)
    monkeypatch.setattr(toolchain, "choose_target", lambda *_: (target, None))
    monkeypatch.setattr(planning, "_CEILING_ITEMS", 2)
    # One process runs several times, and would lock itself out.
    monkeypatch.setattr(snakemake_driver.fcntl, "flock", lambda *_: None)
    monkeypatch.setenv("CUDACXX", "/absent/nvcc")

    def run(launches=(), error=None, **keys):
        """With neither launches nor an error, there is no ncu."""
        (tmp_path / "launches.json").write_text(json.dumps(launches))
        (tmp_path / "error").write_text(error or "")
        monkeypatch.setenv("NCU", str(ncu) if launches or error else "/absent/ncu")
        toolchain.find.cache_clear()
        study = study_files.from_keys(STUDY | {"repetitions": "2"} | keys)
        plan = reproduce(Request({"p": study}, "cuda", out=tmp_path))
        with (plan.figures / "p.csv").open() as file:
            (row,) = csv.DictReader(file)
        return plan, row, (plan.figures / "p.md").read_text()

    yield run
    toolchain.find.cache_clear()


def _ceiling(plan):
    (series,) = plan.results.all_series("ceiling").values()
    return series.cells[0]


def test_ncu_leaves_the_home_folder_alone(profile, tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(home))
    profile(error=NO_PERMISSION)
    assert (tmp_path / "calls").exists()
    assert list(home.iterdir()) == []


@pytest.mark.exhaustive
def test_counters_are_read_once_they_can_be_and_the_rest_goes_on(profile, tmp_path):
    plan, row, text = profile()
    assert "There are no counters: no working ncu" in text
    ceiling = _ceiling(plan)
    rate = 2 * 2048 * 64 / (sum(ceiling.result.seconds) / 2)
    assert (row["batch"], row["multiplies"], row["executed"]) == ("2", "136", "")
    assert float(row["share"]) == pytest.approx(100 * float(row["ops_per_second"]) * 136 / rate)

    _, row, text = profile(error=NO_PERMISSION)
    assert "NVreg_RestrictProfilingToAdminUsers=0" in text
    assert row["share"]

    priming = _launch("run_items", 1000, timed=False)
    plan, row, text = profile([priming, _launch("run_items", 3), _launch("run_items", 5)])
    assert "no counters" not in text
    assert float(row["executed"]) == (3 + 5) * 32 / (2 * 1024)
    assert {"p_work.png", "p_stalls.png"} <= {file.name for file in plan.figures.iterdir()}
    assert (tmp_path / "calls").read_text().splitlines() == ["runner unit.so"] * 2
    assert not pending.profiles(plan) + pending.sweeps(plan) + pending.inspections(plan)
    assert _ceiling(plan) == ceiling

    plan, *_ = profile(batch="3")
    assert _ceiling(plan).origin.run == plan.run_id


def test_a_kernel_of_any_name_is_profiled_and_needs_no_counts_in_fq(profile):
    plan, row, text = profile([_launch("run_bulk", 3), _launch("new", 5)], operations="sm4.ecb")
    assert (float(row["executed"]), row["multiplies"], row["share"]) == ((3 + 5) * 32 / 2, "", "")
    assert "no counters" not in text
    assert "nan" not in text
    assert {"p_work.png", "p_stalls.png"} <= {file.name for file in plan.figures.iterdir()}


def test_without_a_gpu_profile_says_what_to_do(tmp_path):
    env = {"CUDA_VISIBLE_DEVICES": "", "NCU": "/absent/ncu"}
    result = gapsbench("profile", "paper", "--op", "g1.mul", "--out", tmp_path, env=env)
    assert (result.returncode, result.stdout) == (2, "")
    assert "needs an NVIDIA GPU" in result.stderr
    assert "Install Nsight Compute" in result.stderr


def _profile_on_the_card(out, *arguments):
    if not toolchain.find("ncu"):
        pytest.skip("no ncu on this machine")
    result = gapsbench("profile", *arguments, "--batch", 4096, "--out", out)
    assert result.returncode == 0, result.stderr
    if "ERR_NVGPUCTRPERM" in result.stdout:
        pytest.skip("this user may not read the counters")
    with next(out.glob("paper_figs/*/profile.csv")).open() as file:
        return list(csv.DictReader(file))


@needs_gpu
@pytest.mark.alone_on_card
def test_wnaf_leaves_threads_idle_on_a_real_card(tmp_path):
    rows = _profile_on_the_card(tmp_path, "paper", "paper+scalar_mul=wnaf", "--op", "g1.mul")
    uniform, divergent = (float(row["active_threads"]) for row in rows)
    assert divergent < 24 < uniform


@needs_gpu
@pytest.mark.alone_on_card
def test_sm4_has_counters_on_a_real_card(tmp_path):
    (row,) = _profile_on_the_card(tmp_path, "paper", "--op", "sm4.ecb")
    assert float(row["executed"]) > 32  # Its rounds.


@needs_gpu
@pytest.mark.alone_on_card
def test_every_launch_of_a_kernel_counts_on_a_real_card(tmp_path):
    rows = _profile_on_the_card(tmp_path, "gecc", "gecc+fusion=off", "--op", "sm2.mul_fixed")
    fused, unfused = (float(row["executed"]) for row in rows)
    assert unfused > fused / 2
