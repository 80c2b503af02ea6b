import os
import re
import subprocess
import sys

import pytest

from gapsbench.harness import catalog
from tests.support import ROOT, gapsbench

NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}
NO_NVCC = {"CUDACXX": "/absent/nvcc"}


def test_list_shows_every_declaration():
    result = gapsbench("list")
    assert result.returncode == 0
    names = [*catalog.switches(), *catalog.presets(), *catalog.public_operations(), "gaps/table4"]
    assert set(names) <= {line.split()[0] for line in result.stdout.splitlines() if line.strip()}


def test_doctor_tells_how_to_get_what_is_missing():
    optional = gapsbench("doctor", env=NO_GPU | NO_NVCC)
    assert optional.returncode == 0
    assert "Install the CUDA Toolkit" in optional.stdout
    assert "only the CPU back end" in optional.stdout
    required = gapsbench("doctor", env={"CXX": "/absent/g++"})
    assert required.returncode == 1
    assert "apt install g++" in required.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["reproduce", "--backend", "cuda"], "needs an NVIDIA GPU"),
        (["reproduce", "--backend", "cdua"], "Did you mean 'cuda'?"),
        (["reproduce", "gaps", "gaps/table55"], "Did you mean 'gaps/table5'?"),
        (["render", "absent"], "no finished study"),
    ],
)
def test_bad_input_is_refused_before_anything_is_built_or_written(tmp_path, arguments, message):
    env = NO_GPU | {"GAPSBENCH_CACHE": str(tmp_path / "cache")}
    result = gapsbench(*arguments, "--out", tmp_path / "out", env=env)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert not list(tmp_path.iterdir())


def test_without_a_gpu_or_nvcc_the_tables_come_from_the_cpu(tmp_path):
    result = gapsbench("reproduce", "--quick", "--out", tmp_path, env=NO_GPU | NO_NVCC)
    assert result.returncode == 0, result.stderr
    assert result.stderr.startswith("No GPU found: measuring the CPU back end")
    for table, rows in (("table2", 18), ("fig4", 18), ("table4", 16), ("table5", 20)):
        (file,) = tmp_path.glob(f"paper_figs/no-gpu_*/gaps/{table}.md")
        assert "(CPU back end)" in file.read_text()
        assert len(re.findall(r"\| CPU +\|", file.read_text())) == rows
    assert file.with_name("fig3_latency.png").exists()
    assert "gaps/sass is left out: no working nvcc" in result.stderr
    assert "There is no SASS" in file.with_name("table6.md").read_text()
    assert file.with_name("table6_waterfall.png").exists()
    assert "| holds" not in file.with_name("claims.md").read_text()
    assert "There are no GPU results" in file.with_name("fig5.md").read_text()
    related = file.with_name("table7.md").read_text().partition("## Measured")[2]
    assert [related.count(f"| {name}") for name in ("GmSSL", "MCL", "RELIC")] == [10, 11, 10]


def test_tables_are_printed_in_an_ascii_locale(checkout):
    result = checkout.reproduce(env={"PYTHONIOENCODING": "ascii"})
    assert result.returncode == 0, result.stderr
    assert "1.00\\xd7" in result.stdout


def test_run_uses_a_python_that_has_the_packages_without_setting_anything_up(checkout):
    for file in ("run", "pyproject.toml", "constraints.txt"):
        (checkout.root / file).write_bytes((ROOT / file).read_bytes())
    command = [sys.executable, checkout.root / "run", "list", "presets"]
    env = os.environ | {"PIP_NO_INDEX": "1"}
    result = subprocess.run(
        command, cwd=checkout.root.parent, env=env, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    assert "original" in result.stdout
    assert not (checkout.root / ".venv").exists()
