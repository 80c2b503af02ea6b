"""Compares the GPU's counts of instructions and memory transactions under different secrets."""

import csv
import json
import subprocess
import sys

import numpy as np
import pytest

from gapsbench.build import build
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.host import toolchain
from gapsbench.library.native import library_build
from gapsbench.machine_code import ncu
from tests.hardened.examples import examples
from tests.hardened.profiled_batches import KINDS
from tests.support import ROOT, needs_gpu, python_environment, target

pytestmark = [
    needs_gpu,
    pytest.mark.skipif(not toolchain.find("ncu"), reason="no ncu"),
    pytest.mark.alone_on_card,
]

# The counters of shared memory include conflicts between warps, which vary from run to run.
COUNTERS = (
    "smsp__inst_executed.sum",
    "smsp__thread_inst_executed.sum",
    "l1tex__t_sectors_pipe_lsu.sum",  # The transactions with global and local memory.
)
# These inputs would have to change with the secret.
FOLLOW_THE_KEY = ("public", "peer_confirmation")
# These errors of ncu mean that the machine cannot profile. Any other error fails the test.
CANNOT_PROFILE = ("ERR_NVGPUCTRPERM", "Failed to initialize the profiler", "is not supported on")


def _counters(names, variant, load_cases, folder):
    """The kernel of each launch, and an array of counters by kind of secret, launch and counter."""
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
    env = python_environment() | {"LC_ALL": "C"}
    result = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
    text = log.read_text()
    if any(words in text for words in CANNOT_PROFILE):
        pytest.skip(str(ncu.failure(text)))
    assert result.returncode == 0, f"{ncu.failure(text)}\n{result.stderr}"

    table = [line for line in text.splitlines() if line.startswith('"')]
    rows = list(csv.DictReader([table[0], *table[2:]]))
    kernels = np.array([row["Kernel Name"] for row in rows]).reshape(len(KINDS), -1)
    assert (kernels == kernels[0]).all() and len(kernels[0]) > len(names)
    counters = np.array([[float(row[name]) for name in COUNTERS] for row in rows])
    return kernels[0], counters.reshape(len(KINDS), -1, len(COUNTERS))


def test_the_counters_of_hardened_on_cuda_do_not_depend_on_the_secrets(load_cases, tmp_path):
    names = [name for name, operation in catalog.entries().items() if operation.secret]
    kernels, least = _counters(names, "hardened", load_cases, tmp_path)
    # While other processes use the card, a launch may count one instruction more for each warp.
    for _ in range(2):
        if (least != least[0]).any():
            least = np.minimum(least, _counters(names, "hardened", load_cases, tmp_path)[1])
    assert kernels[(least != least[0]).any(axis=(0, 2))].tolist() == []


@pytest.mark.parametrize("name", ["sm9.sign", "ecdsa_p256.sign"])
def test_the_counters_of_best_on_cuda_do(name, load_cases, tmp_path):
    _, (random, few_ones, _) = _counters([name], "best", load_cases, tmp_path)
    assert (random > 1.05 * few_ones).any()
