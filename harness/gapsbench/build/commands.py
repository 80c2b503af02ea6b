"""The commands that build a product: Ninja alone for a unit, and CMake for any other project.

A unit is one source file, and there are hundreds of units. CMake would examine the compilers anew
for each, which takes longer than compiling a small one.
"""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from gapsbench.common import paths
from gapsbench.host import toolchain
from gapsbench.host.toolchain import Target

Command = list[str]

CPU_FLAGS = [
    *("-std=gnu++20", "-O2", "-DNDEBUG", "-fPIC", "-fvisibility=hidden", "-Wall", "-Wextra"),
    # g++'s vectorizer moves limbs through SSE registers between scalar instructions: a net loss.
    "-fno-tree-vectorize",
]
_CUDA_FLAGS = [
    *("-std=c++20", "-O3", "-DNDEBUG", "-Xcompiler=-fPIC,-fvisibility=hidden", "-x", "cu"),
    *("--expt-relaxed-constexpr", "--resource-usage"),
]
# Symbols would hold temporary names. Without them, equal code gives an equal file.
_LINK_FLAGS = ["-shared", "-Wl,-s", "-Wl,--build-id=none"]

_NINJA_FILE = """\
rule compile
  command = {compile} -MD -MF unit.d $mode unit.cpp -o $out
  depfile = unit.d
  deps = gcc
rule link
  command = {link} unit.o -o unit.so
build unit.o: compile unit.cpp
  mode = -c
build unit.cubin: compile unit.cpp
  mode = -cubin
build unit.so: link unit.o
"""

# A user's source is compiled apart from the description of its records, so that no names can clash.
_WHOLE_KERNEL_FILE = """\
rule compile
  command = $compiler -MD -MF $out.d -c $source -o $out
  depfile = $out.d
  deps = gcc
rule link
  command = {link}
build unit.o: compile
  compiler = {ours}
  source = unit.cpp
build kernel.o: compile
  compiler = {theirs}
  source = {source}
build unit.so: link {objects}
"""


class UsersSource(BaseModel):
    """What a whole kernel adds to its unit. A library that is built already has no `path`."""

    path: str = ""
    flags: list[str] = []
    link_flags: list[str] = []


def linker_flags() -> str:
    """The user's LDFLAGS, and the option that makes the linker list the files that it reads."""
    return f"{os.environ.get('LDFLAGS', '')} -Wl,--trace"


def for_unit(folder: Path, product: str, target: Target) -> list[Command]:
    """Writes build.ninja into `folder`, and returns the command that makes the product there.

    The user's flags are text for a shell, as they are for CMake, and come before ours.
    """
    compiler, compiling, linking = _compiler(target), CPU_FLAGS, _LINK_FLAGS
    if target.nvcc:
        compiling, linking = _CUDA_FLAGS, ["--no-device-link", *_LINK_FLAGS]
    text = _NINJA_FILE.format(
        compile=_line(compiler, shlex.join([*compiling, *target.flags])),
        link=_line(compiler, shlex.join(_unless_debugged(linking, target.flags)), linker_flags()),
    )
    return _ninja(folder, text, product)


def for_whole_kernel(folder: Path, source: UsersSource, target: Target) -> list[Command]:
    """As `for_unit`, for a user's whole kernel. The flags in its file come last, and so prevail."""
    on_host = _compiler(target.model_copy(update={"nvcc": None}))
    compiler, objects = (
        (_compiler(target), "unit.o kernel.o") if source.path else (on_host, "unit.o")
    )
    compiling = _CUDA_FLAGS if target.nvcc else ["-std=gnu++20", "-O3", "-DNDEBUG", "-fPIC"]
    linking = [*_LINK_FLAGS, "-Wl,--no-undefined", *source.link_flags]
    if source.path:
        linking.append("-Wl,--require-defined=gapsbench_compute")
    text = _WHOLE_KERNEL_FILE.format(
        ours=_line(on_host, shlex.join(CPU_FLAGS)),
        theirs=_line(compiler, shlex.join([*compiling, *target.flags, *source.flags])),
        source=_line(shlex.quote(source.path)),
        objects=objects,
        link=_line(
            compiler,
            objects,
            shlex.join(_unless_debugged(linking, source.flags)),
            linker_flags(),
            "-o unit.so",
        ),
    )
    return _ninja(folder, text, "unit.so")


def _unless_debugged(linking: list[str], flags: Sequence[str]) -> list[str]:
    """The linker keeps the symbols if a user's file asks for debugging information."""
    return [flag for flag in linking if flag != "-Wl,-s" or "-g" not in flags]


def _compiler(target: Target) -> str:
    """The start of a command line: the compiler, our include folders, and the user's flags."""
    includes = [f"-I{paths.NATIVE}", f"-I{paths.KERNELS}", "-I."]
    if not target.nvcc:
        return f"{shlex.join([target.cxx.path, *includes])} {os.environ.get('CXXFLAGS', '')}"
    words = [target.nvcc.path, "-forward-unknown-to-host-compiler"]
    words += ["-ccbin", _host_compiler(target), f"-arch=compute_{target.architecture}"]
    words += [f"-code=sm_{target.architecture}", *includes]
    return f"{shlex.join(words)} {_cuda_flags(target.nvcc.path)}"


def _line(*parts: str) -> str:
    return " ".join(parts).replace("$", "$$").replace("\n", " ")


def _ninja(folder: Path, text: str, product: str) -> list[Command]:
    (folder / "build.ninja").write_bytes(os.fsencode(text))
    return [[toolchain.require("ninja").path, product]]


def for_cmake_project(project: Path, definitions: dict[str, str], target: Target) -> list[Command]:
    """The commands that configure and build a CMake project in the current folder."""
    definitions = definitions | {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_MAKE_PROGRAM": toolchain.require("ninja").path,
        "CMAKE_CXX_COMPILER": target.cxx.path,
    }
    if target.nvcc:
        definitions |= {
            "CMAKE_CUDA_COMPILER": target.nvcc.path,
            "CMAKE_CUDA_HOST_COMPILER": _host_compiler(target),
            "CMAKE_CUDA_ARCHITECTURES": f"{target.architecture}-real",
            "CMAKE_CUDA_FLAGS": _cuda_flags(target.nvcc.path),
        }
    cmake = toolchain.require("cmake").path
    options = [f"-D{name}={value}" for name, value in definitions.items()]
    return [[cmake, "-G", "Ninja", "-S", str(project.resolve()), *options], [cmake, "--build", "."]]


def _host_compiler(target: Target) -> str:
    return os.environ.get("CUDAHOSTCXX", target.cxx.path)


def _cuda_flags(nvcc: str) -> str:
    """The user's CUDAFLAGS, after the flags that any use of this nvcc needs."""
    # Both back ends must see the same headers and macros.
    flags = toolchain.preprocessor_flags("CXXFLAGS")
    # nvcc puts a hash of the source's absolute path into every name with internal linkage. With a
    # fixed path, equal code gives an equal file. CUDA 12.0 hashes in cicc, and 13.0 in cudafe++.
    flags += [f"-X{tool}=--orig_src_path_name=source" for tool in ("cudafe", "cicc")]
    # NVIDIA's wheels keep their libraries where their nvcc does not look.
    libraries = Path(nvcc).parent.parent / "lib"
    if (libraries / "libcudart_static.a").exists():
        flags.append(f"-L{libraries}")
    return f"{shlex.join(flags)} {os.environ.get('CUDAFLAGS', '')}"
