"""CMake builds of the runner and the units, cached under a hash of all that goes into them."""

import fcntl
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO

from pydantic import BaseModel

from gapsbench import paths
from gapsbench.errors import JobError
from gapsbench.files import replacing
from gapsbench.harness import catalog, machine, progress, sources, toolchain
from gapsbench.harness.catalog import Settings
from gapsbench.harness.detection import Detection
from gapsbench.harness.switch_header import switch_header
from gapsbench.harness.toolchain import Target
from gapsbench.harness.variant import Variant

# CMake and nvcc read these, so they are part of a build's identity.
_ENVIRONMENT = (
    *("CXXFLAGS", "CUDAFLAGS", "LDFLAGS"),
    *("CUDAHOSTCXX", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"),
)


class Build(BaseModel):
    """One CMake project with one product."""

    label: str
    stem: str
    project: Path
    sources: list[Path]
    product: str
    target: Target
    definitions: dict[str, str] = {}
    settings: Settings | None = None  # For switches.hpp.
    name: str = ""  # The stem and the hash, as they were when the build was planned.

    def model_post_init(self, _context: object) -> None:
        self.name = self.name or self._current_name()

    @property
    def path(self) -> Path:
        return paths.cache() / self.name / self.product

    def run(self) -> None:
        """Builds in a scratch folder; only the finished product appears in the cache."""
        if self.path.exists():
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.with_name("lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # Another run may be building the same.
            if not self.path.exists():
                self._compile()

    def _compile(self) -> None:
        log = self.path.with_name("build.log")
        with tempfile.TemporaryDirectory(prefix="gapsbench-") as scratch, log.open("w") as output:
            if self.settings is not None:
                for folder in (Path(scratch), self.path.parent):
                    (folder / "switches.hpp").write_text(switch_header(self.settings))
            if not self._cmake(Path(scratch), output):
                raise JobError(f"building {self.label} failed: {_cause(log)}\nLog: {log}")
            if self._current_name() != self.name:
                raise JobError(f"the sources of {self.label} changed during the run. Run again.")
            with replacing(self.path) as temporary:
                shutil.copy(Path(scratch) / self.product, temporary)

    def _cmake(self, folder: Path, output: IO[str]) -> bool:
        cmake, tools = toolchain.require("cmake"), self._tools()
        facts = [cmake, tools, self.target, self.project.name, *_environment()]
        detection = Detection(map(repr, facts))
        restored = detection.restore(folder)
        configure = ["-G", "Ninja", "-S", str(self.project.resolve()), "-B", str(folder)]
        configure += [f"-D{key}={value}" for key, value in (self.definitions | tools).items()]
        for arguments in (configure, ["--build", str(folder)]):
            if subprocess.run([cmake.path, *arguments], stdout=output, stderr=output).returncode:
                return False
        if not restored:
            detection.keep(folder)
        return True

    def _current_name(self) -> str:
        files = sources.with_includes([self.project / "CMakeLists.txt", *self.sources])
        facts = [
            self.target.compiler,
            str(self.target.architecture),
            str(self.definitions),
            switch_header(self.settings) if self.settings is not None else "",
            *_environment(),
        ]
        return f"{self.stem}-{sources.fingerprint([*files.values(), *map(str.encode, facts)])}"

    def _tools(self) -> dict[str, str]:
        definitions = {
            "CMAKE_BUILD_TYPE": "Release",
            "CMAKE_MAKE_PROGRAM": toolchain.require("ninja").path,
            "CMAKE_CXX_COMPILER": self.target.cxx.path,
        }
        if nvcc := self.target.nvcc:
            definitions |= {
                "CMAKE_CUDA_COMPILER": nvcc.path,
                "CMAKE_CUDA_HOST_COMPILER": os.environ.get("CUDAHOSTCXX", self.target.cxx.path),
                "CMAKE_CUDA_ARCHITECTURES": f"{self.target.architecture}-real",
            }
            # NVIDIA's wheels keep their libraries where their nvcc does not look.
            libraries = Path(nvcc.path).parent.parent / "lib"
            if (libraries / "libcudart_static.a").exists():
                flags = os.environ.get("CUDAFLAGS", "")
                definitions["CMAKE_CUDA_FLAGS"] = f'{flags} -L"{libraries}"'
        return definitions


def _environment() -> list[str]:
    return [os.environ.get(variable, "") for variable in _ENVIRONMENT]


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
    project = paths.HARNESS / "runner"
    files = sorted([*project.glob("*.cpp"), *(project.glob("*.cu") if target.nvcc else [])])
    return Build(
        label=f"the runner ({target.backend})",
        stem=f"runner-{target.backend}",
        project=project,
        sources=[*files, paths.HARNESS / "cmake" / "dependencies.cmake"],
        product="runner",
        target=target,
        definitions=language(target),
    )


def unit(operation: str, variant: Variant, target: Target) -> Build:
    """The unit that holds an operation. Variants that agree on its family's switches share it."""
    family = catalog.operations()[operation].family
    project = paths.HARNESS / "units"
    return Build(
        label=f"{family} ({variant}, {target.backend})",
        stem=f"{family}-{target.backend}",
        project=project,
        sources=[project / "families" / f"{family}.cpp"],
        product="unit.so",
        target=target,
        definitions={"FAMILY": family, "FLAGS": ";".join(target.flags)} | language(target),
        settings=variant.settings(family, target.backend),
    )


def missing(builds: Iterable[Build]) -> list[Build]:
    distinct: dict[str, Build] = {}
    for build in builds:
        distinct.setdefault(build.name, build)
    return [build for build in distinct.values() if not build.path.exists()]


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
