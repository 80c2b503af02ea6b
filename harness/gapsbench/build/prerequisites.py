"""What this machine has and lacks."""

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
class Finding:
    name: str
    present: bool
    detail: str
    required: bool = True


def _tool(name: str, required: bool = True) -> Finding:
    tool = toolchain.find(name)
    return Finding(
        name, bool(tool), tool.version if tool else toolchain.INSTALL_HINTS[name], required
    )


def _speaks_cxx20(compiler: toolchain.Tool) -> Finding:
    source = "#include <span>\ntemplate <class T> concept Any = true;\nstd::span<int> s;\n"
    command = [compiler.path, "-std=c++20", "-fsyntax-only", "-x", "c++", "-"]
    works = subprocess.run(command, input=source, text=True, capture_output=True).returncode == 0
    return Finding("C++20", works, "supported" if works else toolchain.INSTALL_HINTS["c++"])


def _library(title: str, package: str, debian: str) -> Finding:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.25)\nproject(probe CXX)\n"
            f"find_package({package} CONFIG REQUIRED)\n"
            f'message(STATUS "found version ${{{package}_VERSION}}")\n'
        )
        command = [
            *(toolchain.require("cmake").path, "-G", "Ninja", "-S", folder, "-B", f"{folder}/b"),
            f"-DCMAKE_MAKE_PROGRAM={toolchain.require('ninja').path}",
            f"-DCMAKE_CXX_COMPILER={toolchain.require('c++').path}",
        ]
        said = subprocess.run(command, capture_output=True, text=True).stdout
    if found := re.search(r"found (version .*)", said):
        return Finding(title, True, found[1])
    hint = f"It is downloaded when first needed. On an offline host, install {debian}."
    return Finding(title, False, hint, required=False)


def _baseline(name: str) -> Finding:
    title = catalog.libraries()[name].title
    try:
        copy = libraries.locate(name)
    except libraries.UnavailableError as error:
        return Finding(title, False, f'Its rows will say "not measured": {error}.', required=False)
    return Finding(title, True, f"{copy.source}: {copy.file}")


def _gpu(gpu: Gpu | None) -> Finding:
    if gpu is None:
        hint = f"{machine.why_no_gpu()} Until then, only the CPU back end runs."
        return Finding("GPU", False, hint, required=False)
    facts = f"sm_{gpu.architecture}, {gpu.multiprocessors} multiprocessors, driver {gpu.driver}"
    return Finding("GPU", True, f"{gpu.name}: {facts}")


def _builds_cuda(nvcc: toolchain.Tool, architecture: int) -> str | None:
    """What nvcc has against the host's compiler, if anything."""
    host = os.environ.get("CUDAHOSTCXX") or toolchain.require("c++").path
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "probe.cu").write_text("#include <span>\n__global__ void kernel() {}\n")
        command = [nvcc.path, "-std=c++20", f"-arch=sm_{architecture}", "-ccbin", host, "-c"]
        result = subprocess.run([*command, "probe.cu"], cwd=folder, capture_output=True, text=True)
    if result.returncode == 0:
        return None
    said = re.search(r"(?:error|fatal)\W*(.*)|$", result.stderr + result.stdout)
    return (
        f"nvcc does not compile with {host} ({((said and said[1]) or 'no reason')[:200]}). Set CXX "
        "or CUDAHOSTCXX to a g++ that this toolkit supports."
    )


def _fit(nvcc: toolchain.Tool, here: Machine) -> Finding:
    """With a card at hand, a toolkit that does not fit would stop every run."""
    why = here.gpu and toolchain.why_incompatible(nvcc, here.gpu)
    why = why or _builds_cuda(nvcc, toolchain.native_architecture(here))
    fits = "fits the driver, the card and the compiler" if here.gpu else "fits the compiler"
    return Finding("fitting toolkit", not why, why or fits, required=bool(here.gpu))


def examine() -> list[Finding]:
    here = machine.describe()
    tools = [_tool("c++"), _tool("cmake"), _tool("ninja")]
    findings = [
        Finding("machine", True, f"{here.name}, {here.cores} cores"),
        Finding("Python", True, platform.python_version()),
        *tools,
    ]
    if all(tool.present for tool in tools):
        findings += [
            _speaks_cxx20(toolchain.require("c++")),
            _library("Google Benchmark", "benchmark", "libbenchmark-dev"),
            _library("GoogleTest", "GTest", "libgtest-dev"),
            *map(_baseline, catalog.libraries()),
        ]
    cache = Finding("build cache", True, str(paths.cache()))
    optional = (_tool(name, required=False) for name in ("nvcc", "cuobjdump", "nvdisasm", "ncu"))
    findings += [_gpu(here.gpu), *optional]
    if (nvcc := toolchain.find("nvcc")) and toolchain.find("c++"):
        findings.append(_fit(nvcc, here))
    return [*findings, cache]
