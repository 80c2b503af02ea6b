"""CMake builds of the runner and the units, cached under hashes of all that goes into them."""

import fcntl
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO

from pydantic import BaseModel

from gapsbench.build import build_cache, sources
from gapsbench.build.detection import Detection
from gapsbench.build.sources import Sources
from gapsbench.build.switch_header import switch_header
from gapsbench.catalog import catalog
from gapsbench.catalog.catalog import Settings
from gapsbench.catalog.variant import Variant
from gapsbench.common import paths, progress
from gapsbench.common.errors import JobError
from gapsbench.host import machine, toolchain
from gapsbench.host.toolchain import Target

# CMake and the compilers read these, so they are part of a build's name.
_ENVIRONMENT = (
    *("CXXFLAGS", "CUDAFLAGS", "LDFLAGS", "LD_RUN_PATH", *sources.SEARCH_PATH_VARIABLES),
    *("CUDAHOSTCXX", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "COMPILER_PATH", "GCC_EXEC_PREFIX"),
    *("CMAKE_PREFIX_PATH", "CMAKE_TOOLCHAIN_FILE"),
)
_ATTEMPTS = 2  # A build during which a source was saved is thrown away.


class Build(BaseModel):
    """One CMake project with one product.

    `name` stands for how it is built, and `key` for the state of its sources. Once `path` has been
    read, both are fixed, so an edit during a run does not change what that run's jobs load.
    """

    label: str
    stem: str
    project: Path
    product: str
    target: Target
    definitions: dict[str, str] = {}
    settings: Settings | None = None  # For switches.hpp.
    name: str = ""
    key: str = ""

    def model_post_init(self, _context: object) -> None:
        self.name = self.name or self._name()

    @property
    def path(self) -> Path:
        """Where the product is, or where `run` will put it."""
        self.key = self.key or build_cache.entry_name(self._folder, self.product)
        return self._folder / self.key / self.product

    @property
    def cache_entry(self) -> str:
        """The product's folder within the cache, which names all that went into it."""
        return str(self.path.parent.relative_to(paths.cache()))

    def run(self) -> None:
        """Builds in a scratch folder; only the finished product appears in the cache."""
        if self.path.exists():
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        with (self._folder / "lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # Another run may be building the same.
            if not self.path.exists() and not any(self._compile() for _ in range(_ATTEMPTS)):
                raise JobError(f"the sources of {self.label} changed during its build. Run again.")

    @property
    def _folder(self) -> Path:
        return paths.cache() / self.name

    def _compile(self) -> bool:
        """Returns False if a source changed meanwhile."""
        log = self._folder / "build.log"
        with tempfile.TemporaryDirectory(prefix="gapsbench-") as temporary:
            scratch = Path(temporary).resolve()
            start, files = scratch.stat().st_ctime_ns, [log, scratch / self.product]
            if self.settings is not None:
                files.insert(0, scratch / "switches.hpp")
                files[0].write_text(switch_header(self.settings))
            with log.open("w") as output:
                if not self._cmake(scratch, output):
                    raise JobError(f"building {self.label} failed: {_cause(log)}\nLog: {log}")
            read = Sources.of_build(scratch, os.fsdecode(log.read_bytes()))
            key = read.key()
            if read.changed_since(start):
                return False
            build_cache.add(self.path.parent, read, key, files, self.settings is not None)
        log.unlink()
        return True

    def _cmake(self, folder: Path, output: IO[str]) -> bool:
        cmake, tools = toolchain.require("cmake"), self._tools()
        facts = [cmake, tools, self.target, self.project.name, *self._toolchain_facts()]
        detection = Detection(map(repr, facts))
        restored = detection.restore(folder)
        configure = ["-G", "Ninja", "-S", str(self.project.resolve()), "-B", str(folder)]
        configure += [f"-D{key}={value}" for key, value in (self.definitions | tools).items()]
        # With --trace, the linker lists the files that it reads.
        environment = os.environ | {"LDFLAGS": f"{os.environ.get('LDFLAGS', '')} -Wl,--trace"}
        for arguments in (configure, ["--build", str(folder)]):
            command = [cmake.path, *arguments]
            if subprocess.run(command, env=environment, stdout=output, stderr=output).returncode:
                return False
        if not restored:
            detection.keep(folder)
        return True

    def _name(self) -> str:
        """Only the switches that the build reads count, each with all its values."""
        chosen = (self.settings or {}).items()
        facts = [
            sources.portable(str(self.project.resolve())),
            self.target.architecture,
            self.definitions,
            [(name, value, catalog.switches()[name].values) for name, value in chosen],
            sources.file_hash(paths.PACKAGE / "build/switch_header.py"),
            *self._toolchain_facts(),
        ]
        return f"{self.stem}-{sources.fingerprint([repr(facts).encode()])}"

    def _toolchain_facts(self) -> list[str]:
        """A script that wraps a compiler reports that one's version, so its content counts too."""
        compilers = filter(None, [self.target.cxx, self.target.nvcc])
        return [
            self.target.compiler,
            *(sources.file_hash(compiler.path) for compiler in compilers),
            *(os.environ.get(variable, "") for variable in _ENVIRONMENT),
        ]

    def _tools(self) -> dict[str, str]:
        definitions = {
            "CMAKE_BUILD_TYPE": "Release",
            "CMAKE_MAKE_PROGRAM": toolchain.require("ninja").path,
            "CMAKE_CXX_COMPILER": self.target.cxx.path,
        }
        if nvcc := self.target.nvcc:
            # Both back ends must see the same headers and macros.
            flags = toolchain.preprocessor_flags("CXXFLAGS")
            # NVIDIA's wheels keep their libraries where their nvcc does not look.
            libraries = Path(nvcc.path).parent.parent / "lib"
            if (libraries / "libcudart_static.a").exists():
                flags.append(f"-L{libraries}")
            definitions |= {
                "CMAKE_CUDA_COMPILER": nvcc.path,
                "CMAKE_CUDA_HOST_COMPILER": os.environ.get("CUDAHOSTCXX", self.target.cxx.path),
                "CMAKE_CUDA_ARCHITECTURES": f"{self.target.architecture}-real",
                "CMAKE_CUDA_FLAGS": f"{shlex.join(flags)} {os.environ.get('CUDAFLAGS', '')}",
            }
        return definitions


def _cause(log: Path) -> str:
    text = log.read_text(errors="replace")
    if cmake := re.search(r"^CMake Error.*\n((?:  .*\n)+)", text, re.MULTILINE):
        return " ".join(cmake[1].split())[:500]
    line = re.search(r"^.*\b(error|fatal)\b *:.*$", text, re.MULTILINE)
    return (line[0] if line else text.strip().rpartition("\n")[2])[:500]


def language(target: Target) -> dict[str, str]:
    return {"LANGUAGE": "CUDA" if target.nvcc else "CXX"}


def runner(target: Target) -> Build:
    """A runner for the GPU can run units for the CPU too."""
    return Build(
        label=f"the runner ({target.backend})",
        stem=f"runner-{target.backend}",
        project=paths.NATIVE / "runner",
        product="runner",
        target=target,
        definitions=language(target),
    )


def unit(operation: str, variant: Variant, target: Target) -> Build:
    """The unit that holds an operation. Variants that agree on its family's switches share it."""
    family = catalog.operations()[operation].family
    return Build(
        label=f"{family} ({variant}, {target.backend})",
        stem=f"{family}-{target.backend}",
        project=paths.NATIVE / "units",
        product="unit.so",
        target=target,
        definitions={"FAMILY": family, "FLAGS": ";".join(target.flags)} | language(target),
        settings=variant.settings(family, target.backend),
    )


def missing(builds: Iterable[Build]) -> list[Build]:
    distinct: dict[Path, Build] = {}
    for build in builds:
        distinct.setdefault(build.path, build)
    return [build for path, build in distinct.items() if not path.exists()]


def run_all(builds: Iterable[Build], finished: Callable[[Build], None] = lambda _: None) -> None:
    """Builds side by side, for commands too small for the workflow."""

    def run(build: Build) -> None:
        build.run()
        finished(build)

    with ThreadPoolExecutor(machine.cores()) as pool:
        list(pool.map(run, missing(builds)))


def run_shown(builds: Iterable[Build]) -> None:
    if lacking := missing(builds):
        with progress.steps(len(lacking)) as steps:
            steps.doing("building")
            run_all(lacking, lambda done: steps.done(f"built {done.label}"))
