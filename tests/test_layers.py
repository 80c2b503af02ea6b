"""Includes and imports run one way (docs/architecture.md)."""

import ast
import re
from graphlib import TopologicalSorter

import pytest

from tests.support import ROOT

KERNEL_LAYERS = [
    "base",
    "hash",
    "cipher",
    "random",
    "field",
    "tower",
    "curve",
    "pairing",
    "schemes",
]
SHARED = {"__version__", "errors", "files", "findings", "paths", "records"}


def _includes(folder):
    """Each file with the first folder of each header of ours that it names."""
    for file in (ROOT / folder).rglob("*.[ch][pu]*"):
        if file.suffix in (".cpp", ".hpp", ".cu", ".cuh"):
            yield from ((file, used) for used in re.findall(r'#include "(\w+)/', file.read_text()))


def _module(file):
    parts = file.relative_to(ROOT).with_suffix("").parts
    return ".".join(parts[parts[0] == "gapsbench" :])


def _imports():
    """By module, without the package's name."""
    files = [*ROOT.glob("gapsbench/*.py"), *ROOT.glob("analysis/*.py")]
    files = {_module(file): file for file in [*files, *ROOT.glob("harness/**/*.py")]}

    def imported(file):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("gapsbench"):
                for name in node.names:
                    whole = f"{node.module}.{name.name}".removeprefix("gapsbench.")
                    yield whole if whole in files else whole.rpartition(".")[0] or whole

    return {name: set(imported(file)) for name, file in files.items()}


def test_a_kernel_includes_only_layers_below_it():
    pairs = {(file.parent.name, used) for file, used in _includes("kernels")}
    assert len(pairs) > len(KERNEL_LAYERS)
    assert [
        pair for pair in pairs if pair != tuple(sorted(pair, key=KERNEL_LAYERS.index))[::-1]
    ] == []


def test_the_harness_includes_no_baseline_and_the_runner_no_unit():
    assert {used for _, used in _includes("harness")} <= {
        *KERNEL_LAYERS,
        "runner",
        "units",
        "server",
    }
    assert "units" not in {used for _, used in _includes("harness/native/runner")}


@pytest.mark.parametrize("folder", ["harness", "analysis", *sorted(SHARED - {"__version__"})])
def test_a_part_imports_only_itself_and_the_shared_modules(folder):
    own = [used for name, used in _imports().items() if name.partition(".")[0] == folder]
    assert own
    assert {name.partition(".")[0] for name in set().union(*own)} <= {folder, *SHARED}


def test_imports_have_no_cycle():
    assert len(list(TopologicalSorter(_imports()).static_order())) >= len(_imports())
