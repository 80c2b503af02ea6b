"""The command `compare`, which judges one variant against another."""

import json
import sys
from itertools import product
from typing import TYPE_CHECKING, Annotated, cast

import typer

from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.cli import options
from gapsbench.cli.options import Backend, Batch, Json, Operations, Seed, TimingText, WorkloadText
from gapsbench.common import yaml_models
from gapsbench.common.errors import GapsbenchError, InputError, JobError, choose
from gapsbench.common.progress import console
from gapsbench.comparing.revisions import Side
from gapsbench.comparing.side_builds import Reply, Request, build_here
from gapsbench.host import machine, toolchain
from gapsbench.results.schema import Timing

if TYPE_CHECKING:
    from gapsbench.comparing.comparison import Comparison


def comparison_of(
    sides: tuple[Side, Side],
    op: list[str],
    backend: str,
    batch: str | None,
    timing: str,
    workload: str,
    seconds: str,
    seed: int,
) -> "Comparison":
    """Checks the options that `compare` and `tune` share, and returns their comparison."""
    from gapsbench.comparing.comparison import Comparison  # Slow to import.

    operations, here = options.each(op, catalog.operation_name), machine.describe()
    target, fallback = toolchain.choose_target(backend, here)
    for side, name in product(sides, operations):
        family = catalog.operations()[name].family
        if not side.commit and (
            why := Variant.parse(side.variant).conflict(family, target.backend)
        ):
            raise InputError(why)
    comparison = Comparison(
        *sides,
        operations=operations,
        machine=here,
        target=target,
        workload=options.workload_for(workload, operations),
        timing=cast(Timing, choose("timing", timing, ["kernel", "end_to_end"])),
        batch=None if batch is None else options.one_batch(batch),
        seconds=yaml_models.seconds(seconds),
        seed=seed,
    )
    if fallback:
        console.print(f"{fallback}: comparing on the CPU back end.")
    return comparison


def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="A variant: paper, or best@HEAD~1.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The one to be judged.")],
    op: Operations = None,
    backend: Backend = "auto",
    as_json: Json = False,
    batch: Batch = None,
    timing: TimingText = "kernel",
    workload: WorkloadText = "default",
    seconds: Annotated[str, typer.Option(metavar="TIME", help="The most per operation.")] = "10",
    seed: Seed = 1,
    sass: Annotated[bool, typer.Option(help="Also compare the machine code.")] = True,
) -> None:
    """Is B right, and is it faster than A? Exits with 1 if either is wrong."""
    if not op:
        raise InputError("name what to compare, as in `--op g1.mul pairing`.")
    from gapsbench.analysis.tables.table import markdown  # Slow to import.

    sides = Side.parse(a), Side.parse(b)
    comparison = comparison_of(sides, op, backend, batch, timing, workload, seconds, seed)
    if as_json:  # The table has these among its notes.
        for note in comparison.notes_on_idle_switches():
            console.print(note)
    outcomes, table = comparison.run(sass)
    print(json.dumps([o.as_json() for o in outcomes], indent=1) if as_json else markdown(table))
    if faults := [f"{o.operation}, {o.fault}" for o in outcomes if o.fault]:
        raise JobError("\n".join(faults))


def build_one_side() -> None:
    """Builds a side for another revision's `compare`: see comparing/side_builds.py."""
    try:
        reply = Reply(built=build_here(Request.model_validate_json(sys.stdin.buffer.read())))
    except GapsbenchError as error:
        reply = Reply(error=str(error), exit_status=error.exit_status)
    print(json.dumps(reply.model_dump(mode="json")))  # In ASCII, which any locale can print.
