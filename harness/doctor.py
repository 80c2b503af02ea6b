"""What this machine has and lacks."""

import platform
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from gapsbench import paths
from gapsbench.harness import catalog, libraries, machine, toolchain
from gapsbench.records import Gpu


@dataclass(frozen=True)
class Finding:
    name: str
    present: bool
    detail: str
    required: bool = True


def _tool(name: str, required: bool = True) -> Finding:
    tool = toolchain.find(name)
    return Finding(name, bool(tool), tool.version if tool else toolchain.HINTS[name], required)


def _speaks_cxx20(compiler: toolchain.Tool) -> Finding:
    source = "#include <span>\ntemplate <class T> concept Any = true;\nstd::span<int> s;\n"
    command = [compiler.path, "-std=c++20", "-fsyntax-only", "-x", "c++", "-"]
    works = subprocess.run(command, input=source, text=True, capture_output=True).returncode == 0
    return Finding("C++20", works, "supported" if works else toolchain.HINTS["c++"])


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
        hint = "The CUDA driver shows no device, so only the CPU back end runs. Try nvidia-smi."
        return Finding("GPU", False, hint, required=False)
    facts = f"sm_{gpu.architecture}, {gpu.multiprocessors} multiprocessors, driver {gpu.driver}"
    return Finding("GPU", True, f"{gpu.name}: {facts}")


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
    return [*findings, _gpu(here.gpu), *optional, cache]
