"""Shows that ASan and UBSan find planted faults, and runs compute-sanitizer's tools on a GPU.

The known answers under ASan and UBSan are in test_switches.py, and the C++ tests in
test_properties.py.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

from gapsbench.build import build
from gapsbench.catalog.variant import Variant
from gapsbench.common.errors import JobError
from gapsbench.host import toolchain
from tests.known_answers import assert_answers, family_cases
from tests.sanitizers import sanitized_cpu
from tests.support import FAMILIES, FAMILIES_WITH_TEAMS, ROOT, needs_gpu, python_environment, target

# A program that runs a case file through the kernels of the checkout on its PYTHONPATH.
_RUN_CASES = """
import pathlib, sys
from gapsbench.catalog.variant import Variant
from gapsbench.host.toolchain import Target
from gapsbench.inputs import cases
from tests.kernel_outputs import kernel_outputs

kernel_outputs(cases.load(pathlib.Path(sys.argv[1])), Variant("paper"), Target.cpu())
"""


@pytest.mark.parametrize(
    ("fault", "report"),
    [
        (
            "*(reinterpret_cast<const volatile char*>(&item.in) + sizeof item.in)",
            "AddressSanitizer: heap-buffer-overflow",
        ),
        ("1 << (31 + item.launch.count)", "runtime error: shift exponent 32 is too large"),
    ],
    ids=["a read past the batch", "a shift that is too wide"],
)
def test_a_fault_that_changes_no_output_is_fatal(fault, report, checkout, case_file, tmp_path):
    last_line = "return Link::leave(x).encode();"
    planted = f"[[maybe_unused]] volatile int planted = {fault}; {last_line}"
    checkout.edit("kernels/gapsbench/operations/chains.hpp", last_line, planted)
    checkout.add_to_cache([build.runner(sanitized_cpu())])
    cases = case_file([{"operation": "fq.mul", "input": {"a": "2", "b": "3"}}])
    log = tmp_path / "report"  # The harness's message quotes only the end of a long report.
    env = python_environment(checkout.root) | {"GAPSBENCH_CACHE": str(checkout.cache)}
    env |= {"CXX": sanitized_cpu().cxx.path, "ASAN_OPTIONS": f"log_path={log}"}
    command = [sys.executable, "-c", _RUN_CASES, cases]
    result = subprocess.run(command, env=env, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 1
    assert "the runner stopped" in result.stderr
    assert report in result.stderr + "".join(map(Path.read_text, tmp_path.glob("report.*")))


# With `best`, a batch this small would reach only the kernels for teams.
_BEST = [*product(FAMILIES, ["best"]), *product(FAMILIES_WITH_TEAMS, ["best+team=never"])]
_PAPER = list(product(FAMILIES, ["paper"]))

_CANNOT_ATTACH = re.compile(r".*(?:Device not supported|Failed to initialize|Unable to attach).*")


def _check_under(tool, family, variant, items, load_cases, folder, monkeypatch):
    """Runs a family's known answers on the GPU, repeated to at least `items`, under a tool."""
    folders = [os.path.dirname(toolchain.require("nvcc").path), os.environ["PATH"]]
    sanitizer = shutil.which("compute-sanitizer", path=os.pathsep.join(folders))
    if not sanitizer:
        pytest.skip("compute-sanitizer is not installed")
    launcher = [sanitizer, f"--tool={tool}", "--error-exitcode=9", "--require-cuda-init=no"]
    launcher += ["--log-file", str(folder / "sanitizer-%p.log")]
    if tool == "memcheck":
        launcher.append("--leak-check=full")
    monkeypatch.setenv("GAPSBENCH_LAUNCHER", shlex.join(launcher))

    entries, failure = family_cases(family), ""
    entries = entries * (1 + items // len(entries))
    try:
        assert_answers(entries, load_cases, Variant.parse(variant), target("cuda"))
    except JobError as error:
        failure = str(error)
    report = "".join(map(Path.read_text, folder.glob("sanitizer-*.log")))
    if refusal := _CANNOT_ATTACH.search(report):
        pytest.skip(f"compute-sanitizer cannot attach here: {refusal[0].strip('= ')}")
    assert not failure, f"{failure}\n{report[:3000]}"
    clean = "(0 errors, 0 warnings)" if tool == "racecheck" else "ERROR SUMMARY: 0 errors"
    assert clean in report


@needs_gpu
@pytest.mark.parametrize(("family", "variant"), _PAPER + _BEST)
@pytest.mark.parametrize("tool", ["memcheck", "racecheck"])
def test_no_bad_access_or_race_on_cuda(tool, family, variant, load_cases, tmp_path, monkeypatch):
    _check_under(tool, family, variant, 300, load_cases, tmp_path, monkeypatch)


@needs_gpu
@pytest.mark.parametrize(("family", "variant"), _BEST)
@pytest.mark.parametrize("tool", ["synccheck", "initcheck"])
def test_no_bad_barrier_or_unset_read_on_cuda(
    tool, family, variant, load_cases, tmp_path, monkeypatch
):
    """initcheck cannot see into outputs, states, scratch or tables, which the runner poisons.

    A kernel that uses poison gives a wrong answer instead.
    """
    _check_under(tool, family, variant, 40, load_cases, tmp_path, monkeypatch)
