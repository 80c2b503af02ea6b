"""The workflow of a profile. The CPU stands in for the card, and a script for ncu."""

import csv
import json
import sys

import pytest

from gapsbench.harness import engine, machine, planning, study_files, toolchain, workflow
from gapsbench.harness.toolchain import Target
from gapsbench.records import Gpu
from tests.support import DATA, gapsbench, needs_gpu

STUDY = {"view": "profile", "operations": "fq.mul", "variants": "paper", "batch": ["1", "2"]}
NO_PERMISSION = "==ERROR== ERR_NVGPUCTRPERM - The user does not have permission\n"

# It notes its arguments, makes a folder as ncu does, writes the saved log, and becomes the runner.
SCRIPT = """#!{python}
import json, os, pathlib, sys
if sys.argv[1] == "--version":
    sys.exit(print("Version 1.0"))
here = pathlib.Path(__file__).parent
with (here / "calls").open("a") as calls:
    print(json.dumps(sys.argv), file=calls)
log, *runner = sys.argv[sys.argv.index("--log-file") + 1 :]
(pathlib.Path.home() / "Documents").mkdir(exist_ok=True)
pathlib.Path(log).write_text((here / "saved").read_text())
os.execv(runner[0], runner)
"""


@pytest.fixture
def profile(tmp_path, monkeypatch):
    ncu = tmp_path / "ncu"
    ncu.write_text(SCRIPT.format(python=sys.executable))
    ncu.chmod(0o755)
    card = Gpu(
        name="Card", architecture=90, multiprocessors=1, clock_mhz=1, memory_bytes=1, driver=""
    )
    here = machine.describe().model_copy(update={"gpu": card})
    target = Target(backend="cuda", cxx=toolchain.require("c++"))
    monkeypatch.setattr(machine, "describe", lambda: here)
    monkeypatch.setattr(toolchain, "choose_target", lambda *_: (target, None))
    monkeypatch.setattr(planning, "_CEILING_ITEMS", 2)
    monkeypatch.setattr(engine, "claim", lambda _: None)  # One process runs several times.
    monkeypatch.setenv("CUDACXX", "/absent/nvcc")

    def run(saved, **keys):
        (tmp_path / "saved").write_text(saved or "")
        monkeypatch.setenv("NCU", str(ncu) if saved else "/absent/ncu")
        toolchain.find.cache_clear()
        study = study_files.from_keys(STUDY | {"repetitions": "2"} | keys)
        plan, jobs = workflow.prepare(workflow.Request({"p": study}, "cuda", out=tmp_path))
        engine.run(jobs)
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
    profile(NO_PERMISSION)
    assert (tmp_path / "calls").exists()
    assert list(home.iterdir()) == []


def test_counters_are_read_once_they_can_be_and_the_rest_goes_on(profile, tmp_path):
    plan, row, text = profile(None)
    assert "There are no counters: no working ncu" in text
    ceiling = _ceiling(plan)
    rate = 2 * 2048 * 64 / (sum(ceiling.result.seconds) / 2)
    assert (row["batch"], row["multiplies"], row["executed"]) == ("2", "136", "")
    assert float(row["share"]) == pytest.approx(100 * float(row["ops_per_second"]) * 136 / rate)

    _, row, text = profile(NO_PERMISSION)
    assert "NVreg_RestrictProfilingToAdminUsers=0" in text
    assert row["share"]

    plan, row, text = profile((DATA / "ncu" / "raw.csv").read_text())
    assert "no counters" not in text
    assert 1 < float(row["active_threads"]) <= 32
    assert {"p_work.png", "p_stalls.png"} <= {file.name for file in plan.figures.iterdir()}
    calls = [json.loads(line) for line in (tmp_path / "calls").read_text().splitlines()]
    assert len(calls) == 2
    assert calls[1][1:3] == ["--clock-control", "none"]
    assert [word.rpartition("/")[2] for word in calls[1][-2:]] == ["runner", "unit.so"]
    assert not plan.pending_profiles() + plan.pending_sweeps() + plan.pending_inspections()
    assert _ceiling(plan) == ceiling

    plan, *_ = profile(None, batch="3")
    assert _ceiling(plan).origin.run == plan.run_id


def test_without_a_gpu_profile_says_what_to_do(tmp_path):
    env = {"CUDA_VISIBLE_DEVICES": "", "NCU": "/absent/ncu"}
    result = gapsbench("profile", "paper", "--op", "g1.mul", "--out", tmp_path, env=env)
    assert (result.returncode, result.stdout) == (2, "")
    assert "needs an NVIDIA GPU" in result.stderr
    assert "Install Nsight Compute" in result.stderr


@needs_gpu
@pytest.mark.skipif(not toolchain.find("ncu"), reason="no ncu on this machine")
def test_wnaf_leaves_threads_idle_on_a_real_card(tmp_path):
    variants = ["paper", "paper+scalar_mul=wnaf"]
    result = gapsbench("profile", *variants, "--op", "g1.mul", "--batch", 4096, "--out", tmp_path)
    assert result.returncode == 0, result.stderr
    if "ERR_NVGPUCTRPERM" in result.stdout:
        pytest.skip("this user may not read the counters")
    with next(tmp_path.glob("paper_figs/*/profile.csv")).open() as file:
        uniform, divergent = (float(row["active_threads"]) for row in csv.DictReader(file))
    assert divergent < 24 < uniform
