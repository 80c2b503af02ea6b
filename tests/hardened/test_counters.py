"""Compares the GPU's counts of instructions and memory transactions under different secrets."""

import csv
import json
import os
import subprocess
import sys

import pytest

from gapsbench.build import build
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.host import toolchain
from gapsbench.library.native import library_build
from gapsbench.machine_code import ncu
from tests.hardened.examples import examples
from tests.hardened.profiled_batches import KINDS
from tests.support import ROOT, needs_gpu, target

pytestmark = [needs_gpu, pytest.mark.skipif(not toolchain.find("ncu"), reason="no ncu")]

# The counters of shared memory include conflicts between warps, which vary from run to run.
COUNTERS = (
    "smsp__inst_executed.sum",
    "smsp__thread_inst_executed.sum",
    "l1tex__t_sectors_pipe_lsu.sum",  # The transactions with global and local memory.
)
# These inputs would have to change with the secret.
FOLLOW_THE_KEY = ("public", "peer_confirmation")


def _launches(names, variant, load_cases, folder):
    """For each kind of secret, the name and the counters of every launch."""
    public = [
        (name, {k: v.hex() for k, v in values.items() if k not in FOLLOW_THE_KEY})
        for name in names
        for values in examples(name, load_cases)
    ]
    (file := folder / "examples.json").write_text(json.dumps(public))
    units = [build.unit(name, Variant(variant), target("cuda")) for name in names]
    build.run_all([library_build(target("cuda")), *units])

    log = folder / "ncu.csv"
    command = [toolchain.require("ncu").path, "--clock-control", "none", "--cache-control", "none"]
    command += ["--profile-from-start", "off", "--metrics", ",".join(COUNTERS), "--log-file", log]
    # Replaying each launch instead would save and restore the buffers of all the kernels.
    command += ["--replay-mode", "application", "--csv", "--page", "raw", "--print-units", "base"]
    command += [sys.executable, "-m", "tests.hardened.profiled_batches", variant, file]
    search = os.pathsep.join(filter(None, [str(ROOT / "harness"), os.environ.get("PYTHONPATH")]))
    env = os.environ | {"LC_ALL": "C", "PYTHONPATH": search}
    result = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
    table = [line for line in log.read_text().splitlines() if line.startswith('"')]
    if not table and "Traceback" not in result.stderr:
        pytest.skip(str(ncu.failure(log.read_text())))
    assert result.returncode == 0, result.stderr

    rows = csv.DictReader([table[0], *table[2:]])
    launches = [(row["Kernel Name"], *(float(row[name]) for name in COUNTERS)) for row in rows]
    each = len(launches) // len(KINDS)
    assert each > len(names)
    return [launches[start : start + each] for start in range(0, len(launches), each)]


def test_the_counters_of_hardened_on_cuda_do_not_depend_on_the_secrets(load_cases, tmp_path):
    names = [name for name, operation in catalog.operations().items() if operation.secret]
    first, *others = _launches(names, "hardened", load_cases, tmp_path)
    assert others == [first] * (len(KINDS) - 1)


@pytest.mark.parametrize("name", ["sm9.sign", "ecdsa_p256.sign"])
def test_the_counters_of_best_on_cuda_do(name, load_cases, tmp_path):
    random, few_ones, _ = _launches([name], "best", load_cases, tmp_path)
    assert random != few_ones
