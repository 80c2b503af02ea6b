"""Tests that no path enters a product, so that `code` is the same in any two checkouts."""

import os
import subprocess
import sys

import pytest

from gapsbench.build import build, libraries
from gapsbench.build.build import Build
from gapsbench.catalog.variant import Variant
from gapsbench.common import paths
from gapsbench.service import server
from tests.baselines.support import admitted
from tests.checkout import Checkout
from tests.support import needs_nvcc, python_environment, target

_WITH_INTERNAL_LINKAGE = """
static __constant__ int constant = 1;
namespace {
__global__ void kernel(int* out) { *out = constant; }
}
void launch(int* out) { kernel<<<1, 1>>>(out); }
"""

_PRINT_HASHES = """
import sys
from gapsbench.build import build, sources
from gapsbench.catalog.variant import Variant
from gapsbench.host.toolchain import Target
from gapsbench.service import server

target = Target.cpu() if sys.argv[1] == "cpu" else Target.cuda(90)
unit = build.unit("sm4.ecb", Variant.parse("paper+sbox=constant"), target)
for product in (build.runner(target), server.program(target), unit):
    product.run()
    print(sources.file_hash(product.path))
"""


@needs_nvcc
def test_nvcc_gives_the_same_file_in_two_scratch_folders(tmp_path, monkeypatch):
    products = []
    for cache in ("one", "another"):
        monkeypatch.setenv("GAPSBENCH_CACHE", str(tmp_path / cache))
        names = {"label": "a unit", "stem": "unit", "product": "unit.so"}
        unit = Build(**names, target=target("cuda"), unit_source=_WITH_INTERNAL_LINKAGE)
        unit.run()
        products.append(unit.path.read_bytes())
    assert b"_GLOBAL__N__" in products[0]  # The kernel's name, which holds the hash of a path.
    assert products[0] == products[1]


def test_no_product_holds_the_path_of_a_source():
    cpu = target("cpu")
    builds = [build.runner(cpu), server.program(cpu), build.unit("fq.mul", Variant("paper"), cpu)]
    build.run_all(builds)
    for product in (one.path.read_bytes() for one in builds):
        assert os.fsencode(paths.NATIVE) not in product
        assert os.fsencode(paths.KERNELS) not in product
        assert b"/gapsbench-" not in product  # The start of a scratch folder's name.


def test_an_adapter_does_not_hold_the_path_of_its_library():
    _, unit, _ = admitted("gmssl")
    assert os.fsencode(libraries.locate("gmssl").file) not in unit.read_bytes()


@pytest.mark.exhaustive
@pytest.mark.parametrize("backend", ["cpu", pytest.param("cuda", marks=needs_nvcc)])
def test_two_checkouts_with_empty_caches_build_the_same_files(backend, tmp_path):
    hashes = []
    for folder in (tmp_path / "one", tmp_path / "another place"):
        env = python_environment(Checkout(folder).root) | {"GAPSBENCH_CACHE": folder / "new"}
        command = [sys.executable, "-P", "-c", _PRINT_HASHES, backend]
        hashes.append(subprocess.check_output(command, env=env).split())
    assert len(hashes[0]) == 3
    assert hashes[0] == hashes[1]
