"""The command `compare`, which judges one variant against another."""

import json
import sys
from itertools import product
from typing import TYPE_CHECKING, Annotated, cast, get_args

import typer

from gapsbench.analysis.statistics.verdict import Verdict
from gapsbench.catalog import catalog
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


def _operations(sides: tuple[Side, Side], op: list[str]) -> list[str]:
    """The operations that were named, or else those that B, or A, declares as a whole kernel."""
    kernel = sides[1].whole_kernel or sides[0].whole_kernel
    if not op and not kernel:
        raise InputError("name what to compare, as in `--op g1.mul pairing`.")
    return options.operations(op, [kernel] if kernel else [])


def _backend(sides: tuple[Side, Side], asked: str) -> str:
    """A library or a whole kernel has only one back end, which is then that of the comparison."""
    asked = choose("back end", asked, ["auto", *toolchain.BACKENDS])
    for side in sides:
        kernel = side.whole_kernel
        if own := "cpu" if side.is_library else kernel and kernel.backend:
            if asked not in ("auto", own):
                raise InputError(
                    f"{side} runs on the back end {own}, and the comparison on {asked}."
                )
            if own == "cuda" and machine.find_gpu() is None:
                raise InputError(
                    f"{side} needs a GPU, and there is none. `sass` can read its code."
                )
            asked = own
    return asked


def _without_packs(sides: tuple[Side, Side], operations: list[str]) -> tuple[Side, Side]:
    """Turns packs off for two variants of one preset, unless one of them names `cpu_pack`.

    Many a change keeps a variant from using packs, and that loss would hide the change's effect.
    """
    a, b = (side.parsed for side in sides)
    if not (a and b) or a == b or a.preset != b.preset or "cpu_pack" in dict(a.changes + b.changes):
        return sides
    families = [catalog.operations()[name].qualified_family for name in operations]
    values = [v.effective_settings(f, "cpu").get("cpu_pack") for v, f in product((a, b), families)]
    if "ifma" not in values:
        return sides
    console.print("Both sides get cpu_pack=off. Add cpu_pack=ifma to both to compare their packs.")
    return Side(f"{a}+cpu_pack=off"), Side(f"{b}+cpu_pack=off")


def comparison_of(
    a: str,
    b: str,
    op: list[str],
    backend: str,
    batch: str | None,
    timing: str,
    workload: str,
    seconds: str,
    seed: int,
    energy: bool,
) -> "Comparison":
    """Checks the options that `compare` and `tune` share, and returns their comparison."""
    from gapsbench.comparing.comparison import Comparison  # Slow to import.

    sides, here = (Side.parse(a), Side.parse(b)), machine.describe()
    operations = _operations(sides, op)
    work = options.workload_for(workload, operations)
    target, fallback = toolchain.choose_target(_backend(sides, backend), here)
    for side, name in product(sides, operations):
        family, kernel = (
            catalog.operations()[name].qualified_family,
            work.restricted_to(name).layout(name).kernel,
        )
        if (variant := side.parsed) and (
            why := variant.why_lacking(kernel) or variant.conflict(family, target.backend)
        ):
            raise InputError(why)
    if target.ifma_flags:
        sides = _without_packs(sides, operations)
    comparison = Comparison(
        *sides,
        operations=operations,
        machine=here,
        target=target,
        workload=work,
        timing=cast(Timing, choose("timing", timing, ["kernel", "end_to_end"])),
        batch=None if batch is None else options.one_batch(batch),
        seconds=yaml_models.seconds(seconds),
        seed=seed,
        energy=energy,
    )
    if fallback:
        console.print(f"{fallback}: comparing on the CPU back end.")
    return comparison


def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="paper, best@HEAD~1, ./mine.cu or mcl.")],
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
    energy: Annotated[
        bool, typer.Option("--energy", help="Also measure joules, on a GPU.")
    ] = False,
    fail_if: Annotated[
        str | None,
        typer.Option(
            metavar="VERDICTS", help="Also exit with 1 for these, as in slower,undecided."
        ),
    ] = None,
) -> None:
    """Say whether B is right, and faster than A. The exit status is 1 if either is wrong."""
    failing = []
    if fail_if is not None:
        failing = options.each([fail_if], lambda text: choose("verdict", text, get_args(Verdict)))
    from gapsbench.analysis.tables.table import markdown  # Slow to import.

    comparison = comparison_of(
        a, b, op or [], backend, batch, timing, workload, seconds, seed, energy
    )
    outcomes, table = comparison.run(sass)
    if as_json:  # The table has these among its notes.
        for note in comparison.notes_on_idle_switches():
            console.print(note)
        for why in dict.fromkeys(outcome.no_energy for outcome in outcomes if outcome.no_energy):
            console.print(f"There is no energy: {why}.")
    print(json.dumps([o.as_json() for o in outcomes], indent=1) if as_json else markdown(table))
    if faults := [f"{o.operation}, {o.fault}" for o in outcomes if o.fault]:
        raise JobError("\n".join(faults))
    if failed := [f"{o.operation} is {o.verdict}" for o in outcomes if o.verdict in failing]:
        raise JobError(f"{', '.join(failed)}, and --fail-if names that.")


def build_one_side() -> None:
    """Builds a side for another revision's `compare`: see comparing/side_builds.py."""
    try:
        reply = Reply(built=build_here(Request.model_validate_json(sys.stdin.buffer.read())))
    except GapsbenchError as error:
        reply = Reply(error=str(error), exit_status=error.exit_status)
    print(json.dumps(reply.model_dump(mode="json")))  # In ASCII, which any locale can print.
