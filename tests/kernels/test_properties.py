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
    flags.append("--param=asan-instrumentation-with-call-threshold=0")  # That compiles sooner.
    build = Build(
        label="the property tests",
        stem="properties",
        project=project,
        product="properties",
        target=sanitized_cpu(),
        definitions={"FLAGS": ";".join(flags), "TESTS": ";".join(map(str, tests))},
    )
    build.run()
    checks = (rb"__asan_(report_)?load", rb"__ubsan_handle")
    assert all(re.search(check, build.path.read_bytes()) for check in checks)
    result = subprocess.run([build.path, "--gtest_brief=1"], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert re.search(r"PASSED +\] [1-9]", result.stdout)
