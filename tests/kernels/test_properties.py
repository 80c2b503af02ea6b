"""Runs the GoogleTest files of the kernels, the runner and the server, under ASan and UBSan."""

import re
import subprocess

from gapsbench.build.build import Build
from tests.sanitizers import sanitized_cpu
from tests.support import ROOT


def test_kernel_properties():
    project = ROOT / "tests" / "kernels"
    tests = sorted(project.parent.glob("*/*_test.cpp"))
    flags = [*sanitized_cpu().flags, *sanitized_cpu().ifma_flags]
    build = Build(
        label="the property tests",
        stem="properties",
        project=project,
        product="properties",
        target=sanitized_cpu(),
        definitions={"FLAGS": ";".join(flags), "TESTS": ";".join(map(str, tests))},
    )
    build.run()
    assert all(call in build.path.read_bytes() for call in (b"__asan_report", b"__ubsan_handle"))
    result = subprocess.run([build.path, "--gtest_brief=1"], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert re.search(r"PASSED +\] [1-9]", result.stdout)
