"""Tests the C++ library as its users get it: installed, and outside the checkout."""

import os
import re
import shutil
import subprocess

import pytest

import gapsbench
from gapsbench.catalog.curves import curves
from gapsbench.host import toolchain
from tests.support import GPU, ROOT, needs_gpu, needs_nvcc


def _call(*command):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def _cmake(*arguments):
    return _call(toolchain.require("cmake").path, *arguments)


def _configure(source, folder, *options):
    ninja = f"-DCMAKE_MAKE_PROGRAM={toolchain.require('ninja').path}"
    _cmake("-G", "Ninja", ninja, "-S", source, "-B", folder, *options)


def _built_example(folder, *options):
    _configure(ROOT / "kernels", folder / "kernels")
    _cmake("--install", folder / "kernels", "--prefix", folder / "installed")
    (folder / "installed").rename(folder / "a prefix")  # An install may be moved.
    shutil.copytree(ROOT / "examples" / "library", folder / "source")
    prefix = f"-DCMAKE_PREFIX_PATH={folder / 'a prefix'}"
    _configure(folder / "source", folder / "build", prefix, *options)
    _cmake("--build", folder / "build")
    return folder / "build"


def test_the_manuals_function_for_a_kernel_compiles(tmp_path):
    page = (ROOT / "docs/guides/library.md").read_text(encoding="utf-8")
    (example,) = (block for block in page.split("```") if "__device__" in block)
    (source := tmp_path / "example.cpp").write_text(example.removeprefix("cpp"))
    flags = ["-std=c++20", "-fsyntax-only", "-D__device__=", f"-I{ROOT / 'kernels'}"]
    assert _call(toolchain.require("c++").path, *flags, source) == ""


def test_the_example_runs_without_nvcc(tmp_path):
    built = _built_example(tmp_path, "-DCMAKE_CUDA_COMPILER=NOTFOUND")
    assert _call(built / "verify_batch").startswith("On the CPU: 64 of 64 answers are right.")
    version = next(tmp_path.rglob("gapsbench-config-version.cmake")).read_text()
    assert f'PACKAGE_VERSION "{gapsbench.__version__}"' in version


@pytest.mark.parametrize(
    "device",
    [
        pytest.param("GPU", marks=needs_gpu, id="cuda"),
        pytest.param("CPU", marks=[needs_nvcc, pytest.mark.exhaustive], id="no card"),
    ],
)
def test_one_program_holds_both_back_ends(tmp_path, monkeypatch, device):
    nvcc = toolchain.require("nvcc").path
    monkeypatch.setenv("LIBRARY_PATH", f"{os.path.dirname(nvcc)}/../lib", prepend=os.pathsep)
    cards = f"-DCMAKE_CUDA_ARCHITECTURES={GPU.architecture if GPU else 90}-real"
    built = _built_example(tmp_path, f"-DCMAKE_CUDA_COMPILER={nvcc}", cards)
    if device == "GPU":
        assert "in 64 of 64 threads" in _call(built / "pairing_in_kernel")
    else:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert _call(built / "verify_batch").startswith(f"On the {device}")


@pytest.mark.exhaustive
def test_every_operation_compiles_in_a_project_that_adds_the_folder(tmp_path):
    headers = sorted((ROOT / "kernels" / "gapsbench" / "op").glob("*.hpp"))
    names = re.findall(r"^struct (\w+)", "".join(h.read_text() for h in headers), re.MULTILINE)
    on_curves = [f"{name}<gapsbench::{c}::Curve>" for name in names for c in curves()]
    names = [n for n in names if not n.endswith("_on")] + [n for n in on_curves if "_on<" in n]
    lines = [f'#include "gapsbench/op/{header.name}"' for header in headers]
    lines += [f'#include "gapsbench/curve/{curve}.hpp"' for curve in curves()]
    lines += [f"template class gapsbench::Kernel<gapsbench::op::{name}>;" for name in names]
    (tmp_path / "all.cpp").write_text("\n".join(lines))
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(mine CXX)\n"
        f'add_subdirectory("{ROOT}/kernels" gapsbench)\nadd_library(mine OBJECT all.cpp)\n'
        "target_link_libraries(mine PRIVATE gapsbench::kernels)\n"
        "target_compile_options(mine PRIVATE -fsyntax-only)\n"
    )
    _configure(tmp_path, tmp_path / "build")
    assert "all.cpp" in _cmake("--build", tmp_path / "build")
