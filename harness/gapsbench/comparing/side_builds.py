"""Builds what one side of a comparison needs, in this checkout.

For a side at a git revision, that revision's hidden command COMMAND does so. It takes a Request
and prints a Reply, both as JSON. Other revisions rely on both, so keep their fields compatible.
"""

from pathlib import Path

from pydantic import BaseModel

from gapsbench.build import build
from gapsbench.build.libraries import UnavailableError
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import HELPER_VARIANT, Variant
from gapsbench.checks import adapters, pairing_powers
from gapsbench.common.errors import InputError
from gapsbench.common.progress import console
from gapsbench.host import machine
from gapsbench.host.toolchain import Target
from gapsbench.inputs import protocols, user_operations

COMMAND = "build-one-side"


class Request(BaseModel):
    variant: str
    operations: list[str]
    architecture: int | None  # None stands for the CPU.
    with_helpers: bool = False  # Whether to build the units that make the inputs.
    with_gt_exp: bool = False  # Whether to add the helpers that undo a power of a pairing.
    only_sass: bool = False  # Whether the units are only to be disassembled, and so need no runner.


class BuiltSide(BaseModel):
    """The paths of a side's products. The units and the helpers are keyed by operation."""

    runner: Path  # Absent from the cache if only SASS was requested.
    units: dict[str, Path]
    helpers: dict[str, Path]
    has_users_code: bool = False
    notes: list[str] = []  # What the table is to say about this side.


class Reply(BaseModel):
    built: BuiltSide | None = None
    error: str = ""  # Why nothing was built.
    exit_status: int = 0  # That of the error.


def _library_side(library: str, names: list[str], runner: Path) -> BuiltSide:
    """Builds a library's adapters, which must give the known answers."""
    title, units, notes = catalog.libraries()[library].title, {}, []
    for name in names:
        try:
            adapter = adapters.adapter(library, name)
        except UnavailableError as error:
            raise InputError(f"{title} cannot be compared: {error}.") from error
        report = (adapter.report() if adapter.is_admitted() else None) or adapter.examine(runner)
        if obstacle := report.obstacle(name, threads=1):
            raise InputError(f"{title} cannot be compared on {name}: {obstacle}.")
        units[name] = adapter.build.path
        notes += [f"{title} {report.version}, is {adapter.source}.", *report.notes]
        if power := report.power_in(name):
            notes.append(f"{title} gives {name} to the power {power}, which is cheaper.")
        if report.methods[name] == "composed":
            notes.append(
                f"{title} lacks {name}, so our code composes it of the library's primitives."
            )
    return BuiltSide(runner=runner, units=units, helpers={}, notes=list(dict.fromkeys(notes)))


def build_here(request: Request) -> BuiltSide:
    target = Target.cuda(request.architecture) if request.architecture else Target.cpu()
    runner, names = build.runner(target), [user_operations.name_of(n) for n in request.operations]
    is_library = request.variant in catalog.libraries()
    units = {}
    if request.only_sass and target.architecture:
        variant, gpu = Variant.parse(request.variant), machine.find_gpu()
        units = {n: build.unit_to_inspect(n, variant, target.architecture, gpu) for n in names}
    elif not is_library:
        units = {name: build.unit(name, Variant.parse(request.variant), target) for name in names}
    helping = [h for name in names if request.with_helpers for h in protocols.helpers_of(name)]
    if request.with_gt_exp:
        helping += filter(None, map(pairing_powers.undoing_operation, names))
    helpers = {helper: build.unit(helper, HELPER_VARIANT, target) for helper in helping}
    needed = [*units.values(), *helpers.values()]
    if not request.only_sass:
        needed.append(runner)
    build.run_all(needed, lambda done: console.print(f"built {done.label}"))
    if is_library:
        built = _library_side(request.variant, names, runner.path)
    else:
        built = BuiltSide(
            runner=runner.path, units={k: unit.path for k, unit in units.items()}, helpers={}
        )
    built.helpers = {name: unit.path for name, unit in helpers.items()}
    built.has_users_code = any(unit.user_files for unit in units.values())
    return built
