"""Finds out, for `doctor`, which tools, libraries and hardware this machine has."""

import os
import platform
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from gapsbench.build import libraries
from gapsbench.catalog import catalog
from gapsbench.common import paths
from gapsbench.host import machine, toolchain
from gapsbench.results.schema import Gpu, Machine


@dataclass(frozen=True)
class Prerequisite:
    """One row of `doctor`. `detail` is what was found, or else how to get it."""

    name: str
    present: bool
    detail: str
    required: bool = True


def _tool(name: str, required: bool = True, hint: str = "") -> Prerequisite:
    tool = toolchain.find(name)
    detail = tool.version if tool else hint or toolchain.INSTALL_HINTS[name]
    return Prerequisite(name, bool(tool), detail, required)


def _cxx20_support(compiler: toolchain.Tool) -> Prerequisite:
    source = "#include <span>\ntemplate <class T> concept Any = true;\nstd::span<int> s;\n"
    command = [compiler.path, "-std=c++20", "-fsyntax-only", "-x", "c++", "-"]
    works = subprocess.run(command, input=source, text=True, capture_output=True).returncode == 0
    return Prerequisite("C++20", works, "supported" if works else toolchain.INSTALL_HINTS["c++"])


def _cmake_package(title: str, package: str, debian: str, oldest: str = "") -> Prerequisite:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.25)\nproject(probe CXX)\n"
            f"find_package({package} {oldest} CONFIG REQUIRED)\n"
            f'message(STATUS "found version ${{{package}_VERSION}}")\n'
        )
        command = [
            *(toolchain.require("cmake").path, "-G", "Ninja", "-S", folder, "-B", f"{folder}/b"),
            f"-DCMAKE_MAKE_PROGRAM={toolchain.require('ninja').path}",
            f"-DCMAKE_CXX_COMPILER={toolchain.require('c++').path}",
        ]
        output = subprocess.run(command, capture_output=True, text=True).stdout
    if found := re.search(r"found (version .*)", output):
        return Prerequisite(title, True, found[1])
    hint = f"It is downloaded when first needed. On an offline host, install {debian}."
    return Prerequisite(title, False, hint, required=False)


def _baseline(name: str) -> Prerequisite:
    title = catalog.libraries()[name].title
    try:
        copy = libraries.locate(name)
    except libraries.UnavailableError as error:
        hint = f'Its rows will say "not measured": {error}.'
        return Prerequisite(title, False, hint, required=False)
    return Prerequisite(title, True, f"{copy.source}: {copy.file}")


def _gpu(gpu: Gpu | None) -> Prerequisite:
    if gpu is None:
        hint = f"{machine.why_no_gpu()} Only the CPU back end can run."
        return Prerequisite("GPU", False, hint, required=False)
    if why := toolchain.why_too_old(gpu):
        return Prerequisite("GPU", False, f"{why} Only the CPU back end runs.", required=False)
    facts = f"sm_{gpu.architecture}, {gpu.multiprocessors} multiprocessors, driver {gpu.driver}"
    return Prerequisite("GPU", True, f"{gpu.name}: {facts}")


def _why_nvcc_fails(nvcc: toolchain.Tool, architecture: int) -> str | None:
    """Why nvcc cannot compile a small file with the host's compiler, or None if it can."""
    host = os.environ.get("CUDAHOSTCXX") or toolchain.require("c++").path
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "probe.cu").write_text("#include <span>\n__global__ void kernel() {}\n")
        command = [nvcc.path, "-std=c++20", f"-arch=sm_{architecture}", "-ccbin", host, "-c"]
        result = subprocess.run([*command, "probe.cu"], cwd=folder, capture_output=True, text=True)
    if result.returncode == 0:
        return None
    error = re.search(r"(?:error|fatal)\W*(.+)", result.stderr + result.stdout)
    return (
        f"nvcc does not compile with {host} ({error[1][:200] if error else 'no reason'}). Set CXX "
        "or CUDAHOSTCXX to a g++ that this toolkit supports."
    )


def _toolkit_fit(nvcc: toolchain.Tool, here: Machine) -> Prerequisite:
    """Whether the toolkit fits. With a GPU this is required, since every run would use it."""
    why = here.gpu and toolchain.why_incompatible(nvcc, here.gpu)
    why = why or _why_nvcc_fails(nvcc, toolchain.native_architecture(here))
    fits = "fits the driver, the card and the compiler" if here.gpu else "fits the compiler"
    return Prerequisite("fitting toolkit", not why, why or fits, required=bool(here.gpu))


def examine() -> list[Prerequisite]:
    here = machine.describe()
    tools = [_tool("c++"), _tool("cmake"), _tool("ninja")]
    found = [
        Prerequisite("machine", True, f"{here.name}, {here.cores} cores"),
        Prerequisite("Python", True, platform.python_version()),
        *tools,
    ]
    if all(tool.present for tool in tools):
        found += [
            _cxx20_support(toolchain.require("c++")),
            _cmake_package("Google Benchmark", "benchmark", "libbenchmark-dev", "1.6.1"),
            _cmake_package("GoogleTest", "GTest", "libgtest-dev"),
            *map(_baseline, catalog.libraries()),
        ]
    cache = Prerequisite("build cache", True, str(paths.cache()))
    found += [_gpu(here.gpu), _tool("nvcc", False, toolchain.how_to_get_nvcc(here.gpu))]
    found += [_tool(name, required=False) for name in ("cuobjdump", "nvdisasm", "ncu")]
    is_too_old = here.gpu and toolchain.why_too_old(here.gpu)
    if (nvcc := toolchain.find("nvcc")) and toolchain.find("c++") and not is_too_old:
        found.append(_toolkit_fit(nvcc, here))
    return [*found, cache]
