"""Builds and runs the GoogleTest files of the kernels, the runner and the server."""

import re
import subprocess

from gapsbench.build.build import Build
from gapsbench.catalog import catalog
from tests.support import ROOT, target


def test_kernel_properties():
    project = ROOT / "tests" / "kernels"
    tests = sorted(project.parent.glob("*/*_test.cpp"))
    build = Build(
        label="the property tests",
        stem="properties",
        project=project,
        product="properties",
        target=target("cpu"),
        definitions={"FLAGS": ";".join(target("cpu").flags), "TESTS": ";".join(map(str, tests))},
        settings={name: switch.default for name, switch in catalog.switches().items()},
    )
    build.run()
    result = subprocess.run([build.path, "--gtest_brief=1"], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
    assert re.search(r"PASSED +\] [1-9]", result.stdout)
