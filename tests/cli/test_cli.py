"""Tests the command line: its refusals, its output and its start."""

import os
import subprocess
import sys

import pytest

from gapsbench.catalog import catalog
from gapsbench.catalog.curves import curves
from tests.support import ROOT, gapsbench

NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}


def test_list_shows_every_declaration():
    result = gapsbench("list")
    assert result.returncode == 0
    names = [*catalog.switches(), *catalog.presets(), *curves(), "gaps/table4"]
    assert set(names) <= {line.split()[0] for line in result.stdout.splitlines() if line.strip()}
    assert set(catalog.public_operations()) <= set(result.stdout.replace(",", " ").split())


def test_list_fits_a_screen_in_a_pipe():
    lines = gapsbench("list", env={"COLUMNS": ""}).stdout.splitlines()
    assert 80 < max(map(len, lines)) <= 120


def test_an_unknown_operation_gets_a_short_answer():
    assert gapsbench("sass", "--op", "g1.mull").stderr == (
        "error: unknown operation 'g1.mull'. Did you mean 'g1.mul'? "
        "`list operations` shows them all.\n"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["reproduce", "--backend", "cuda"], "needs an NVIDIA GPU"),
        (["reproduce", "--backend", "cdua"], "Did you mean 'cuda'?"),
        (["reproduce", "gaps", "gaps/table55"], "Did you mean 'gaps/table5'?"),
        (["reproduce", "--profile", "absent"], "a folder with a Snakemake profile"),
        (["reproduce", "--arch", "hopper"], "not an architecture such as sm_90"),
        (["reproduce", "--arch", "90", "--backend", "cpu"], "does not go with"),
        (["render", "absent"], "no finished study"),
    ],
)
def test_bad_input_is_refused_before_anything_is_built_or_written(tmp_path, arguments, message):
    env = NO_GPU | {"GAPSBENCH_CACHE": str(tmp_path / "cache")}
    result = gapsbench(*arguments, "--out", tmp_path / "out", env=env)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert not list(tmp_path.iterdir())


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
