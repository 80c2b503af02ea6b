"""Tests the package as a wheel, installed in an environment outside the checkout."""

import shutil
from importlib import metadata

import pytest

from tests.support import ROOT
from tests.wheel import call, outside_environment


def _files(folder):
    found = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path: path.stat().st_mtime_ns for path in found if path.is_file()}


def test_the_wheel_adds_one_name_and_has_every_file_of_the_package(installed):
    _, packages = installed
    (wheel,) = metadata.distributions(path=[str(packages)])
    inside = {str(file) for file in wheel.files if "__pycache__" not in file.parts}
    names = {file.partition("/")[0] for file in inside} - {".."}
    assert names == {"gapsbench", f"gapsbench-{wheel.version}.dist-info"}
    for part in (
        "harness/native",
        "harness/profiles",
        "examples",
        "kernels",
        "baselines",
        "configs",
        "variants",
    ):
        assert {f"gapsbench/data/{f.relative_to(ROOT)}" for f in _files(ROOT / part)} <= inside
    assert {f"gapsbench/{f.relative_to(ROOT)}" for f in _files(ROOT / "analysis")} <= inside


@pytest.fixture
def run_installed(installed, tmp_path):
    """A function that runs one of the environment's programs without a GPU or nvcc.

    The function checks that the program leaves no files behind, except in the build cache.
    """
    environment, packages = installed
    places = {name: tmp_path / name for name in ("home", "cwd", "tmp")}
    for place in places.values():
        place.mkdir()
    env = outside_environment()
    env |= {"CUDA_VISIBLE_DEVICES": "", "CUDACXX": "/absent/nvcc"}
    env |= {"HOME": str(places["home"]), "TMPDIR": str(places["tmp"])}
    before = _files(packages)
    where = {"env": env, "cwd": places["cwd"]}
    which = call(environment / "bin" / "python", "-c", "import gapsbench as g; print(g)", **where)
    assert str(packages) in which.stdout

    def run(program, *arguments):
        result = call(environment / "bin" / program, *arguments, **where)
        assert _files(packages) == before
        assert [path for place in places.values() for path in place.iterdir()] == []
        return result

    return run


@pytest.fixture
def quick_run(run_installed, tmp_path):
    """A function that runs `reproduce --quick`, and returns the figures' folder and stderr."""

    def run(*studies):
        out = tmp_path / "out"
        result = run_installed("gapsbench", "reproduce", *studies, "--quick", "--out", out)
        (figures,) = out.glob("paper_figs/no-gpu_*")
        return figures, result.stderr

    return run


def test_the_example_verifies_a_batch_and_agrees_with_gmalg(run_installed, tmp_path):
    example = shutil.copy(ROOT / "examples" / "verify_batch.py", tmp_path)
    said = run_installed("python", example, 102).stdout
    assert "100 of 102 signatures are valid" in said
    assert "gmalg agrees" in said


def _cpu_rows(file):
    assert "(CPU back end)" in file.read_text()
    assert "Further rows" not in file.read_text()
    return file.with_suffix(".csv").read_text().count(",cpu,")


def test_a_quick_run_makes_its_tables_and_says_what_needs_a_gpu(quick_run):
    figures, said = quick_run("gaps/table4", "gaps/sass", "gaps/profile")
    assert said.startswith("No GPU found: measuring the CPU back end")
    assert _cpu_rows(figures / "gaps/table4.md") == 16
    assert (figures / "gaps/table4_throughput.png").read_bytes().startswith(b"\x89PNG")
    assert "gaps/sass is left out: no working nvcc" in said
    assert "it profiles a GPU, and this run has none" in (figures / "report.html").read_text()


@pytest.mark.exhaustive
def test_a_quick_run_makes_all_of_gaps(quick_run):
    gaps = quick_run("gaps", "gaps/table6", "gaps/claims")[0] / "gaps"
    for table, rows in (("table2", 18), ("fig4", 18), ("table4", 16), ("table5", 20)):
        assert _cpu_rows(gaps / f"{table}.md") == rows
    assert (gaps / "fig3_latency.png").exists()
    assert "There is no SASS" in (gaps / "table6.md").read_text()
    assert (gaps / "table6_waterfall.png").exists()
    assert "| holds" not in (gaps / "claims.md").read_text()
    assert "There are no GPU results" in (gaps / "fig5.md").read_text()
    related = (gaps / "table7.md").read_text().partition("## Measured")[2]
    assert [related.count(f"| {name}") for name in ("GmSSL", "MCL", "RELIC")] == [1, 1, 1]
