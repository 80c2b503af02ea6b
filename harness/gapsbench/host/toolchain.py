"""Finds the compilers and build tools, and decides which back end can run."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, TypeAdapter, ValidationError

from gapsbench.common.errors import InputError, choose
from gapsbench.host.machine import IFMA, MULX, find_gpu, has_extensions
from gapsbench.results.schema import Gpu, Machine

BACKENDS = ("cuda", "cpu")

INSTALL_HINTS = {
    "c++": "Install g++ 11 or newer (Debian, Ubuntu: apt install g++), or set CXX.",
    "cmake": "Install it with `pip install cmake`, or start gapsbench through ./run.",
    "ninja": "Install it with `pip install ninja`, or start gapsbench through ./run.",
    "nvcc": "Install the CUDA Toolkit and set CUDACXX, or gapsbench's extras `cuda` and `sass`.",
    "cuobjdump": "Install the CUDA Toolkit, or gapsbench's extra `sass`.",
    "nvdisasm": "Install the CUDA Toolkit, or gapsbench's extra `sass`.",
    "ncu": "Install Nsight Compute, which is part of the CUDA Toolkit, or set NCU.",
}

_DRAFT_FLAGS = ("-O1", "-DGAPSBENCH_DRAFT")
_VARIABLES = {"c++": "CXX", "nvcc": "CUDACXX", "ncu": "NCU"}
_CUDA_TOOLS = ("nvcc", "cuobjdump", "nvdisasm", "ncu")
_PREPROCESSOR_OPTION = re.compile(r"(-[IDU]|-isystem|-include)(.*)", re.DOTALL)
_YES_OR_NO = TypeAdapter(bool)
_DEFAULT_ARCHITECTURE = 90
_OLDEST_CUDA = 12
_OLDEST_ARCHITECTURE = 70  # The kernels need its `__grid_constant__` and independent threads.


class Tool(BaseModel, frozen=True):
    path: str
    version: str


def _search_path(name: str) -> str:
    folders = [os.environ.get("PATH", os.defpath)]
    if name in _CUDA_TOOLS:
        if name != "nvcc" and (nvcc := find("nvcc")):
            folders.insert(0, os.path.dirname(os.path.realpath(nvcc.path)))
        folders.append(f"{os.environ.get('CUDA_HOME', '/usr/local/cuda')}/bin")
        folders += [f"{entry}/nvidia/cu13/bin" for entry in sys.path if entry]
    else:
        # The wheel's own cmake comes first, since the one in bin/ starts Python on every call.
        places = ("cmake/data/bin", "bin")  # The latter is where `pip --target` puts ninja.
        wheels = [f"{entry}/{place}" for place in places for entry in sys.path if entry]
        environment = str(Path(sys.executable).parent)  # Not on the PATH unless it is activated.
        folders = [*wheels, environment, *folders]
    return os.pathsep.join(folders)


@cache
def find(name: str) -> Tool | None:
    """Finds a working tool and its version. `name` is a key of INSTALL_HINTS."""
    chosen = os.environ.get(_VARIABLES.get(name, ""))
    names = [chosen] if chosen else ["g++", "clang++", "c++"] if name == "c++" else [name]
    for candidate in names:
        if path := shutil.which(candidate, path=_search_path(name)):
            answer = subprocess.run([path, "--version"], capture_output=True, text=True)
            if line := re.search(r".*\d+\.\d+.*", answer.stdout):
                return Tool(path=os.path.abspath(path), version=line[0].strip())
    return None


def why_missing(*names: str) -> str | None:
    """Names the first of these tools that is missing, and says how to get it."""
    for name in (name for name in names if not find(name)):
        variable = _VARIABLES.get(name, "")
        chosen = f" ({variable} is '{os.environ[variable]}')" if os.environ.get(variable) else ""
        return f"no working {name} was found{chosen}. {INSTALL_HINTS[name]}"
    return None


def require(name: str) -> Tool:
    if tool := find(name):
        return tool
    raise InputError(why_missing(name))


def is_yes(name: str, written: object) -> bool:
    """Parses 1, true, yes or on as True, and 0, false, no, off or nothing as False."""
    text = str(written).strip()
    try:
        return _YES_OR_NO.validate_python(text or False)
    except ValidationError as error:
        raise InputError(f"{name} must be 1 or 0, or true or false: not '{text[:40]}'.") from error


def preprocessor_flags(variable: str) -> list[str]:
    """The include folders, headers and macros among a variable's flags, as nvcc takes them too."""
    try:
        words = iter(shlex.split(os.environ.get(variable, "")))
    except ValueError as error:
        raise InputError(f"{variable} cannot be split into flags: {error}.") from error
    options = filter(None, map(_PREPROCESSOR_OPTION.fullmatch, words))
    return [word for option in options for word in (option[1], option[2] or next(words, ""))]


def native_architecture(machine: Machine) -> int:
    return machine.gpu.architecture if machine.gpu else _DEFAULT_ARCHITECTURE


def parse_architecture(text: str) -> int:
    """Parses `sm_86`, `86` or `8.6` as 86."""
    if match := re.fullmatch(r"(?:sm_?)?(\d{1,2})\.?(\d)", text.strip().lower(), re.ASCII):
        return int(match[1] + match[2])
    raise InputError(f"'{text[:40]}' is not an architecture such as sm_90.")


@cache
def _architectures(nvcc: str) -> list[int]:
    listing = subprocess.run([nvcc, "--list-gpu-code"], capture_output=True, text=True).stdout
    return sorted({int(number) for number in re.findall(r"sm_(\d+)", listing)})


def require_architectures(wanted: Iterable[int]) -> None:
    known = _architectures(require("nvcc").path)
    if other := next((number for number in wanted if number not in known), None):
        valid = ", ".join(f"sm_{number}" for number in known)
        raise InputError(f"this nvcc does not compile for sm_{other}. Valid: {valid}.")


def require_build_tools(backend: str) -> None:
    for name in ("cmake", "ninja", "c++"):
        require(name)
    if backend == "cuda":
        require("nvcc")


def why_too_old(gpu: Gpu) -> str | None:
    if gpu.architecture >= _OLDEST_ARCHITECTURE:
        return None
    return (
        f"{gpu.name} is sm_{gpu.architecture}, and the kernels need sm_{_OLDEST_ARCHITECTURE} "
        "(Volta) or newer, whatever the toolkit."
    )


def _driver_release(gpu: Gpu) -> re.Match[str] | None:
    """Finds the newest CUDA release that the driver runs. Group 1 is its major number."""
    return re.search(r"CUDA (\d+)\.\d+", gpu.driver)


def how_to_get_nvcc(gpu: Gpu | None) -> str:
    """The only nvcc that comes as a wheel is of CUDA 13, which fits no older driver, nor Volta."""
    driver = gpu and _driver_release(gpu)
    toolkit = "a CUDA 12 Toolkit, such as conda-forge's cuda-nvcc=12, and set CUDACXX"
    if gpu and gpu.architecture < 75:
        return f"For sm_{gpu.architecture}, install {toolkit}."
    if driver and int(driver[1]) < 13:
        return (
            f"The driver runs up to {driver[0]}. Update it to 580 or newer, or install {toolkit}."
        )
    return INSTALL_HINTS["nvcc"]


def why_incompatible(nvcc: Tool, gpu: Gpu) -> str | None:
    """Why this toolkit's code would not run on that card, and what to do about it."""
    release = re.search(r"release (\d+)\.\d+", nvcc.version)
    driver = _driver_release(gpu)
    if not release:
        return None
    known, name = _architectures(nvcc.path), f"nvcc ({release[0]})"
    if int(release[1]) < _OLDEST_CUDA:
        return f"{name} lacks C++20. Install CUDA {_OLDEST_CUDA} or newer, and set CUDACXX."
    if known and gpu.architecture not in known:
        other = "an older" if gpu.architecture < known[0] else "a newer"
        return (
            f"{name} compiles for sm_{known[0]} to sm_{known[-1]}, and {gpu.name} is "
            f"sm_{gpu.architecture}. Install {other} CUDA Toolkit, and set CUDACXX."
        )
    if driver and int(driver[1]) < int(release[1]):  # Within a major version, any driver will do.
        return (
            f"{name} is too new for the driver, which runs up to {driver[0]}. Update the driver, "
            f"or install a CUDA {driver[1]} Toolkit and set CUDACXX."
        )
    return None


def _flags_for(extensions: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"-m{name}" for name in extensions)


class Card(NamedTuple):
    """What a preset's rules can ask about the card that code is built for."""

    architecture: int
    memory_bytes: int | None = None  # Unknown when building for a card that is elsewhere.


class Target(BaseModel, frozen=True):
    """A back end, with the compilers and flags that build for it."""

    backend: str
    cxx: Tool
    nvcc: Tool | None = None
    architecture: int | None = None
    memory_bytes: int | None = None
    flags: tuple[str, ...] = ()  # The extra flags of a unit for this machine's processor.
    ifma_flags: tuple[str, ...] = ()  # Those that only a unit with `cpu_pack=ifma` gets.

    @classmethod
    def cpu(cls, with_ifma: bool | None = None) -> "Target":
        """For this host's processor. `with_ifma` says whether the one that will run it has IFMA."""
        flags = _flags_for(MULX) if has_extensions(*MULX) else ()
        if is_yes("GAPSBENCH_DRAFT", os.environ.get("GAPSBENCH_DRAFT", "")):
            flags += _DRAFT_FLAGS
        if with_ifma is None:
            with_ifma = has_extensions(*IFMA)
        ifma_flags = _flags_for(IFMA) if with_ifma else ()
        return cls(backend="cpu", cxx=require("c++"), flags=flags, ifma_flags=ifma_flags)

    @classmethod
    def cuda(cls, architecture: int, gpu: Gpu | None = None) -> "Target":
        """For `gpu`, by default this host's card, if it has that architecture."""
        gpu = gpu or find_gpu(ask_nvml=False)
        return cls(
            backend="cuda",
            cxx=require("c++"),
            nvcc=require("nvcc"),
            architecture=architecture,
            memory_bytes=gpu.memory_bytes if gpu and gpu.architecture == architecture else None,
        )

    @property
    def card(self) -> Card | None:
        return Card(self.architecture, self.memory_bytes) if self.architecture else None

    @property
    def is_draft(self) -> bool:
        return set(_DRAFT_FLAGS) <= set(self.flags)

    @property
    def extensions(self) -> list[str]:
        """What a processor must have to run the code."""
        return [name for name in (*MULX, *IFMA) if f"-m{name}" in self.flags]

    @property
    def compiler(self) -> str:
        versions = [tool.version for tool in (self.nvcc, self.cxx) if tool]
        if set(IFMA) <= set(self.extensions):
            versions.append("AVX-512 IFMA")
        if self.is_draft:
            versions.append("draft")
        return "; ".join(versions)


def choose_target(backend: str, machine: Machine) -> tuple[Target, str | None]:
    """The target for `auto`, `cuda` or `cpu`, and why `auto` fell back to the CPU, if it did."""
    backend = choose("back end", backend, ["auto", *BACKENDS])
    require_build_tools("cpu")
    if backend == "cpu":
        return Target.cpu(), None
    if machine.gpu is None:
        if backend == "cuda":
            raise InputError(
                "--backend cuda needs an NVIDIA GPU, and the CUDA driver shows none. "
                "Use --backend cpu, or see `gapsbench doctor`."
            )
        return Target.cpu(), "No GPU found"
    if why := why_too_old(machine.gpu):
        if backend == "cuda":
            raise InputError(f"{why} Use --backend cpu.")
        return Target.cpu(), why.removesuffix(".")
    if backend == "auto" and find("nvcc") is None:
        return Target.cpu(), "A GPU is here, but no nvcc (`gapsbench doctor` says how to get it)"
    if find("nvcc") is None and not os.environ.get("CUDACXX"):
        raise InputError(f"no working nvcc was found. {how_to_get_nvcc(machine.gpu)}")
    if why := why_incompatible(require("nvcc"), machine.gpu):
        raise InputError(f"{why} Or use --backend cpu.")
    return Target.cuda(machine.gpu.architecture, machine.gpu), None
