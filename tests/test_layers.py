"""Tests that includes and imports follow the order of the layers (CONTRIBUTING.md)."""

import ast
import re
from collections import Counter
from graphlib import TopologicalSorter

from gapsbench.common import paths
from tests.support import ROOT

KERNEL_LAYERS = [
    "config",
    "base",
    "hash",
    "cipher",
    "random",
    "field",
    "tower",
    "curve",
    "pairing",
    "schemes",
    "launch",
    "operations",
    "executors",
    "batch",
    "op",
]
PACKAGES = [
    *("common", "results", "analysis", "host", "catalog", "reference", "inputs", "build", "runner"),
    *("library", "checks", "timing", "machine_code", "service", "studies", "workflow", "comparing"),
    *("tune", "cli"),
]
MOST_SOURCES_IN_A_FOLDER = 25
_INCLUDE = r'#include "(?:gapsbench/)?+(\w+)/'


def _includes(folder):
    """Yields each C++ file, with the top folder of each header of ours that it includes."""
    for file in (ROOT / folder).rglob("*.[ch][pu]*"):
        if file.suffix in (".cpp", ".hpp", ".cu", ".cuh"):
            yield from ((file, used) for used in re.findall(_INCLUDE, file.read_text()))


def _imports():
    """The modules of gapsbench that each of them imports, all without the prefix `gapsbench.`."""
    files = {
        ".".join(file.relative_to(paths.PACKAGE).with_suffix("").parts): file
        for package in PACKAGES
        for file in (paths.PACKAGE / package).rglob("*.py")
    }

    def imported(file):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("gapsbench."):
                for name in node.names:
                    whole = f"{node.module}.{name.name}".removeprefix("gapsbench.")
                    yield whole if whole in files else whole.rpartition(".")[0]

    return {name: set(imported(file)) for name, file in files.items()}


def test_a_kernel_includes_only_layers_below_it():
    kernels = ROOT / "kernels" / "gapsbench"
    pairs = {(file.relative_to(kernels).parts[0], used) for file, used in _includes(kernels)}
    assert len(pairs) > len(KERNEL_LAYERS)
    place = KERNEL_LAYERS.index
    assert [(layer, used) for layer, used in pairs if place(used) > place(layer)] == []


def test_the_harness_includes_no_baseline_and_the_runner_no_operation():
    allowed = {*KERNEL_LAYERS, "runner", "units", "server", "library"}
    assert {used for _, used in _includes("harness")} <= allowed
    assert "operations" not in {used for _, used in _includes("harness/native/runner")}


def test_every_package_has_its_place_in_the_order():
    assert {file.parent.name for file in paths.PACKAGE.glob("*/__init__.py")} == set(PACKAGES)


def test_a_package_imports_only_packages_before_it():
    def place(module):
        return PACKAGES.index(module.partition(".")[0])

    pairs = [(module, used) for module, imported in _imports().items() for used in imported]
    assert len(pairs) > len(PACKAGES)
    assert [(module, used) for module, used in pairs if place(used) > place(module)] == []


def test_no_folder_has_too_many_source_files():
    suffixes = (".py", ".cpp", ".hpp", ".cu", ".cuh")
    parts = ("analysis", "baselines", "harness", "kernels", "tests")
    files = (file for part in parts for file in (ROOT / part).rglob("*") if file.suffix in suffixes)
    sizes = Counter(file.parent for file in files)
    del sizes[ROOT / "kernels" / "gapsbench" / "op"]  # It has a generated header for each family.
    assert [folder for folder, size in sizes.items() if size > MOST_SOURCES_IN_A_FOLDER] == []


def test_imports_have_no_cycle():
    assert len(list(TopologicalSorter(_imports()).static_order())) >= len(_imports())
