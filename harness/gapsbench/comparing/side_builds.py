"""Builds what one side of a comparison needs, in this checkout.

For a side at a git revision, that revision's hidden command COMMAND does so. It takes a Request
and prints a Reply, both as JSON. Other revisions rely on both, so keep their fields compatible.
"""

from pathlib import Path

from pydantic import BaseModel

from gapsbench.build import build
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import HELPER_VARIANT, Variant
from gapsbench.common.progress import console
from gapsbench.host import machine
from gapsbench.host.toolchain import Target
from gapsbench.inputs import protocols

COMMAND = "build-one-side"


class Request(BaseModel):
    variant: str
    operations: list[str]
    architecture: int | None  # None stands for the CPU.
    with_helpers: bool = False  # Whether to build the units that make the inputs.
    only_sass: bool = False  # Whether the units are only to be disassembled, and so need no runner.


class BuiltSide(BaseModel):
    """The paths of a side's products. The units and the helpers are keyed by operation."""

    runner: Path  # Absent from the cache if only SASS was requested.
    units: dict[str, Path]
    helpers: dict[str, Path]


class Reply(BaseModel):
    built: BuiltSide | None = None
    error: str = ""  # Why nothing was built.
    exit_status: int = 0  # That of the error.


def build_here(request: Request) -> BuiltSide:
    target = Target.cuda(request.architecture) if request.architecture else Target.cpu()
    variant, runner = Variant.parse(request.variant), build.runner(target)
    names = [catalog.operation_name(name) for name in request.operations]
    if request.only_sass and target.architecture:
        architecture, gpu = target.architecture, machine.find_gpu()
        units = {name: build.unit_to_inspect(name, variant, architecture, gpu) for name in names}
    else:
        units = {name: build.unit(name, variant, target) for name in names}
    helpers = {
        helper: build.unit(helper, HELPER_VARIANT, target)
        for name in names
        if request.with_helpers
        for helper in protocols.helpers_of(name)
    }
    needed = [*units.values(), *helpers.values()]
    if not request.only_sass:
        needed.append(runner)
    build.run_all(needed, lambda done: console.print(f"built {done.label}"))
    return BuiltSide(
        runner=runner.path,
        units={name: unit.path for name, unit in units.items()},
        helpers={name: unit.path for name, unit in helpers.items()},
    )
