"""Builds a unit or a program, unless the build cache already holds it for the present sources."""

import fcntl
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pydantic import BaseModel

from gapsbench.build import build_cache, build_errors, commands, sources
from gapsbench.build.commands import UsersSource
from gapsbench.build.family_source import family_source
from gapsbench.build.sources import Sources
from gapsbench.build.whole_kernel_source import whole_kernel_source
from gapsbench.catalog import catalog, user_code
from gapsbench.catalog.catalog import Settings
from gapsbench.catalog.variant import Variant
from gapsbench.catalog.whole_kernel import WholeKernel
from gapsbench.common import paths, progress
from gapsbench.common.errors import InputError, JobError
from gapsbench.host import machine
from gapsbench.host.toolchain import Target
from gapsbench.results.schema import Gpu

# CMake and the compilers read these variables, so their values are part of a build's name.
_ENVIRONMENT = (
    *("CXXFLAGS", "CUDAFLAGS", "LDFLAGS", "LD_RUN_PATH", *sources.SEARCH_PATH_VARIABLES),
    *("CUDAHOSTCXX", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "COMPILER_PATH", "GCC_EXEC_PREFIX"),
    *("CMAKE_PREFIX_PATH", "CMAKE_TOOLCHAIN_FILE"),
)
_ATTEMPTS = 2  # A build during which a source was saved is thrown away, and tried again.


class Build(BaseModel):
    """The build of one product: either a unit, from `unit_source`, or that of a CMake `project`.

    `name` stands for how the product is built, and `key` for the state of its sources. Once `path`
    has been read, both are fixed, so an edit during a run does not change what its jobs load.
    """

    label: str  # What messages call the build.
    stem: str  # The readable start of `name`.
    product: str  # The name of the file that is built.
    target: Target
    unit_source: str = ""  # The text of unit.cpp.
    project: Path | None = None
    definitions: dict[str, str] = {}  # The project's CMake variables.
    settings: Settings = {}  # The values of the switches that a unit reads.
    users_source: UsersSource | None = None  # Set only for a user's whole kernel.
    user_files: dict[str, str] = {}  # The SHA-256 of each file of a user's code, by its label.
    name: str = ""
    key: str = ""

    def model_post_init(self, _context: object) -> None:
        self.name = self.name or self._name()

    def fix_key(self) -> None:
        self.key = self.key or build_cache.entry_name(self._folder, self.product)

    @property
    def path(self) -> Path:
        """Where the product is, or where `run` will put it."""
        self.fix_key()
        return self._folder / self.key / self.product

    @property
    def cache_entry(self) -> str:
        """The product's folder within the cache, which names all that went into the product."""
        return str(self.path.parent.relative_to(paths.cache()))

    def run(self) -> None:
        """Builds the product if it is missing. Only a finished product appears in the cache."""
        if self.path.exists():
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        with (self._folder / "lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # Another run may be building the same product.
            if not self.path.exists() and not any(self._try_to_build() for _ in range(_ATTEMPTS)):
                raise JobError(f"the sources of {self.label} changed during its build. Run again.")

    @property
    def _folder(self) -> Path:
        return paths.cache() / self.name

    def _try_to_build(self) -> bool:
        """Builds in a scratch folder. Keeps nothing, and returns False, if a source changed."""
        log = self._folder / "build.log"
        with tempfile.TemporaryDirectory(prefix="gapsbench-") as temporary:
            scratch = Path(temporary).resolve()
            start = scratch.stat().st_ctime_ns
            generated = [scratch / "unit.cpp"] if self.unit_source else []
            for file in generated:
                file.write_bytes(os.fsencode(self.unit_source))
            self._run_commands(scratch, log)
            read = Sources.of_build(scratch, os.fsdecode(log.read_bytes()), self.target.cxx.path)
            key = read.key()
            if read.changed_since(start):
                return False
            files = [*generated, log, scratch / self.product]
            build_cache.add(self.path.parent, read, key, files)
        log.unlink()
        return True

    def _run_commands(self, folder: Path, log: Path) -> None:
        if self.project:
            steps = commands.for_cmake_project(self.project, self.definitions, self.target)
        elif self.users_source:
            steps = commands.for_whole_kernel(folder, self.users_source, self.target)
        else:
            steps = commands.for_unit(folder, self.product, self.target)
        environment = os.environ | {"LDFLAGS": commands.linker_flags()}
        with log.open("w") as out:
            for command in steps:
                if subprocess.call(command, cwd=folder, env=environment, stdout=out, stderr=out):
                    cause = build_errors.cause(log, self.user_files, self.settings)
                    raise JobError(f"building {self.label} failed: {cause}\nLog: {log}")

    def _name(self) -> str:
        """The stem, and a hash of all that decides the product apart from the files it reads."""
        target = self.target
        if self.project:
            facts: list[object] = [sources.portable(str(self.project.resolve())), self.definitions]
        else:
            facts = [self.unit_source, self.product, target.flags, self.users_source]
        facts += [
            sources.file_hash(commands.__file__),  # That module writes the flags.
            target.architecture,
            target.compiler,
            # A script that wraps a compiler reports the compiler's version, so its text counts.
            [sources.file_hash(tool.path) for tool in (target.cxx, target.nvcc) if tool],
            [os.environ.get(variable, "") for variable in _ENVIRONMENT],
        ]
        return f"{self.stem}-{sources.fingerprint([repr(facts).encode()])}"


def language(target: Target) -> dict[str, str]:
    """The CMake variable that tells the runner's or the server's project its back end."""
    return {"LANGUAGE": "CUDA" if target.nvcc else "CXX"}


def runner(target: Target) -> Build:
    """The runner's build. A runner for the GPU can run units for the CPU too."""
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
    if why := variant.why_lacking(operation):
        raise InputError(why)
    family = catalog.operations()[operation].qualified_family
    settings = variant.on(target.card).settings(family, target.backend)
    if kernel := variant.whole_kernel:
        return _whole_kernel_unit(operation, variant, kernel, settings, target)
    if settings.get("cpu_limbs") == 64:  # So `paper` and the helpers share their CPU units.
        del settings["multiplier"]
    parts = [str(value) for value in settings.values() if catalog.is_part(value)]
    flags = (*target.flags, *(flag for part in parts for flag in user_code.flags_of(part)))
    if variant.effective_settings(family, target.backend).get("cpu_pack") == "ifma":
        flags = (*target.ifma_flags, *flags)
    return Build(
        label=f"{family} ({variant}, {target.backend})",
        stem=f"{family}-{target.backend}",
        product="unit.so",
        target=target.model_copy(update={"flags": flags}),
        unit_source=family_source(family, settings),
        settings=settings,
        user_files={part: user_code.digest_of(part) for part in parts} | _declaring(operation),
    )


def _declaring(name: str) -> dict[str, str]:
    """The digest of the user's file that declares an operation or its curve, if there is one."""
    operation = catalog.operations()[name]
    file = operation.file or operation.curve_file
    return {os.path.basename(file): user_code.digest_of(file)} if file else {}


def _whole_kernel_unit(
    operation: str, variant: Variant, kernel: WholeKernel, settings: Settings, target: Target
) -> Build:
    if kernel.backend != target.backend:
        place = "a GPU" if kernel.backend == "cuda" else "the CPU"
        raise InputError(
            f"{kernel.label} runs on {place}, and not on the back end {target.backend}."
        )
    source = UsersSource()
    if not kernel.is_built:
        macros = [f"-D{name}={value}" for name, value in settings.items()]
        source = UsersSource(
            path=os.path.abspath(kernel.label),
            flags=[*user_code.flags_of(kernel.label), *macros],
            link_flags=user_code.flags_of(kernel.label, "link"),
        )
    return Build(
        label=f"{operation} ({variant})",
        stem=f"whole-kernel-{target.backend}",
        product="unit.so",
        target=target,
        unit_source=whole_kernel_source(kernel, operation),
        settings=settings,
        users_source=source,
        user_files={kernel.label: user_code.digest_of(kernel.label)} | _declaring(operation),
    )


def unit_to_inspect(operation: str, variant: Variant, architecture: int, gpu: Gpu | None) -> Build:
    """A build with an operation's SASS: the very unit that `gpu` runs, if its architecture fits.

    Any other unit could not be run. Then only its device code is compiled, which is quicker.
    """
    whole = unit(operation, variant, Target.cuda(architecture, gpu))
    changes = {"label": whole.label.replace("cuda)", f"sm_{architecture})"), "name": ""}
    if not whole.users_source and (not gpu or gpu.architecture != architecture):
        changes["product"] = "unit.cubin"
    return Build.model_validate(dict(whole) | changes)


def missing(builds: Iterable[Build]) -> list[Build]:
    """The builds whose products are not in the cache, with only one build for each product."""
    distinct: dict[Path, Build] = {}
    for build in builds:
        distinct.setdefault(build.path, build)
    return [build for path, build in distinct.items() if not path.exists()]


def run_all(builds: Iterable[Build], finished: Callable[[Build], None] = lambda _: None) -> None:
    """Runs the missing builds in parallel, for the commands that do not use Snakemake."""

    def run(build: Build) -> None:
        build.run()
        finished(build)

    with ThreadPoolExecutor(machine.cores()) as pool:
        list(pool.map(run, missing(builds)))


def run_shown(builds: Iterable[Build]) -> None:
    """Runs the missing builds in parallel, and shows their progress."""
    if lacking := missing(builds):
        with progress.steps(len(lacking)) as steps:
            steps.doing("building")
            run_all(lacking, lambda done: steps.done(f"built {done.label}"))
