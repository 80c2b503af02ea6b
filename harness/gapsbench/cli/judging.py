"""The commands that judge an optimization: `compare`, `tune`, `sass` and `profile`."""

import json
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from gapsbench.build import build
from gapsbench.catalog import catalog, presets
from gapsbench.catalog.variant import Variant
from gapsbench.cli import options
from gapsbench.cli.options import Backend, Json, Operations, Out, Variants, WorkloadText
from gapsbench.common import paths, yaml_values
from gapsbench.common.errors import InputError, JobError, choose
from gapsbench.common.progress import console
from gapsbench.compare.revisions import Side
from gapsbench.host import machine, setups, toolchain
from gapsbench.machine_code.disassembly import TOOLS
from gapsbench.machine_code.inspection import PlannedInspection, listing_path
from gapsbench.results.records import Timing
from gapsbench.studies import study_files
from gapsbench.studies.study_keys import architecture
from gapsbench.workflow import workflow

if TYPE_CHECKING:
    from gapsbench.compare.comparison import Comparison

_BOTH = ["paper", "best"]
_CURVE = ["pairing", "g1.mul", "g1.mul_fixed", "g2.mul", "g2.mul_fixed", "gt.exp", "gt.exp_fixed"]

_Batch = Annotated[str | None, typer.Option("--batch", help="Default: a size that fills the card.")]
_Timing = Annotated[str, typer.Option("--timing", help="kernel or end_to_end.")]
_Seed = Annotated[int, typer.Option("--seed", min=0, max=2**64 - 1, help="Decides the inputs.")]


def _comparison(
    sides: tuple[Side, Side],
    op: list[str],
    backend: str,
    batch: str | None,
    timing: str,
    workload: str,
    seconds: str,
    seed: int,
) -> "Comparison":
    from gapsbench.compare.comparison import Comparison  # Slow to import.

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
        seconds=yaml_values.seconds(seconds),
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
    batch: _Batch = None,
    timing: _Timing = "kernel",
    workload: WorkloadText = "default",
    seconds: Annotated[str, typer.Option(metavar="TIME", help="The most per operation.")] = "10",
    seed: _Seed = 1,
    sass: Annotated[bool, typer.Option(help="Also compare the machine code.")] = True,
) -> None:
    """Is B right, and is it faster than A? Exits with 1 if either is wrong."""
    if not op:
        raise InputError("name what to compare, as in `--op g1.mul pairing`.")
    from gapsbench.analysis.tables.table import markdown  # Slow to import.

    sides = Side.parse(a), Side.parse(b)
    comparison = _comparison(sides, op, backend, batch, timing, workload, seconds, seed)
    for note in comparison.idle_changes() * as_json:  # A table has them among its notes.
        console.print(note)
    outcomes, table = comparison.run(sass)
    print(json.dumps([o.as_json() for o in outcomes], indent=1) if as_json else markdown(table))
    if faults := [f"{o.operation}, {o.fault}" for o in outcomes if o.fault]:
        raise JobError("\n".join(faults))


def tune(
    start: Annotated[str, typer.Argument(metavar="[VARIANT]", help="Where to start.")] = "best",
    op: Operations = None,
    name: Annotated[str, typer.Option(help="It writes presets/NAME.yaml.")] = "tuned",
    seconds: Annotated[
        str, typer.Option(metavar="TIME", help="For the search, with its builds.")
    ] = "600",
    switch: Annotated[
        list[str] | None, typer.Option(metavar="SWITCH...", help="Vary only these.")
    ] = None,
    backend: Backend = "auto",
    batch: _Batch = None,
    timing: _Timing = "kernel",
    workload: WorkloadText = "default",
    seed: _Seed = 1,
) -> None:
    """Search switches and launch shapes on this machine, and write the fastest as a preset."""
    limit = yaml_values.seconds(seconds)
    name, side = presets.new_name(name), Side(str(variant := Variant.parse(start)))
    terms = _comparison((side, side), op or _CURVE, backend, batch, timing, workload, "10", seed)
    families = [catalog.operations()[operation].family for operation in terms.operations]
    acting = [
        name
        for name, declared in catalog.switches().items()
        if any(name in variant.settings(family, terms.target.backend) for family in families)
        and (terms.timing == "end_to_end" or not declared.end_to_end)
    ]
    switches = options.each(switch or acting, lambda s: choose("switch", s, catalog.switches()))
    if idle := next((s for s in switches if s not in acting), None):
        raise InputError(
            f"{idle} does not change the {terms.timing.replace('_', ' ')} time of these operations "
            f"on the {terms.target.backend} back end: see `list switches`."
        )
    if why := setups.why_untimed(terms.target.is_draft):
        raise InputError(f"tune needs true times, but {why}. Unset it.")
    presets.require_writable()
    from gapsbench.analysis.tables.table import markdown  # Slow to import.
    from gapsbench.tune.tuning import Tuning

    tuning = Tuning(terms, switches, limit)
    tuning.run()
    print(markdown(tuning.table()))
    path = presets.save(name, tuning.preset())
    if path.stem != name:
        console.print(f"Another file took the name {name} during the search, and is left as it is.")
    console.print(f"Wrote {path}. In this folder, {path.stem} is now a variant.")
    if tuning.faults:
        raise JobError("\n".join(tuning.faults))


def sass(
    variants: Variants = None,
    op: Operations = None,
    arch: Annotated[
        list[str] | None, typer.Option(metavar="SM...", help="Default: this GPU's, or sm_90.")
    ] = None,
    as_json: Json = False,
    listing: Annotated[bool, typer.Option("--listing", help="Print the SASS itself.")] = False,
    counts: Annotated[bool, typer.Option(help="Also count the operations in Fq.")] = True,
    workload: WorkloadText = "default",
) -> None:
    """Count instructions, registers and operations in Fq. Needs nvcc, but no GPU."""
    chosen = options.each(variants or _BOTH, Variant.parse)
    operations = options.each(op or ["fq.mul"], catalog.operation_name)
    native = toolchain.native_architecture(machine.describe())
    architectures = options.each(arch or ["native"], lambda text: architecture(text) or native)
    work = options.workload_for(workload, operations)
    if listing and as_json:
        raise InputError("give --listing or --json, not both.")
    counted = counts and not listing
    if (lack := toolchain.lack(*TOOLS)) and not counted:
        raise InputError(lack)
    wanted = [(o, v, work.of(o), a) for o, a, v in product(operations, architectures, chosen)]
    planned = PlannedInspection.of("sass", "Machine code", wanted, counted)
    build.run_shown(planned.builds())
    folder = paths.cache() / "listings"
    found = planned.run(folder)
    files = [listing_path(folder, row) if row.code else None for row in found.rows]
    from gapsbench.analysis.tables import machine_code, table  # Slow to import.

    if listing:
        for file in filter(None, files):
            print(f"// {file}\n{file.read_text(encoding='utf-8')}")
    elif as_json:
        objects = zip(machine_code.as_json(found), files, strict=True)
        print(json.dumps([o | {"listing": file and str(file)} for o, file in objects], indent=1))
    else:
        print(table.markdown(machine_code.table(found, found.title, details=True)))
    if lack:
        raise InputError(f"only the operations in Fq were counted: {lack}")
    console.print(f"Listings: {folder}")


def profile(
    variants: Variants = None,
    op: Operations = None,
    batch: Annotated[str | None, typer.Option(help="Default: 2^18.")] = None,
    workload: WorkloadText = "default",
    out: Out = Path(),
) -> None:
    """Time kernels, and read their counters with Nsight Compute. Alone: gaps/profile, gaps/wnaf."""
    if op or variants or batch or workload != "default":
        keys = {
            "title": "Profile",
            "view": "profile",
            "operations": options.each(op or ["pairing"], catalog.operation_name),
            "variants": variants or _BOTH,
            "workloads": workload,
            "batch": options.one_batch(batch or "2^18"),
            "budget": 60,
        }
        studies = {"profile": study_files.from_keys(keys)}
        sources = {"profile": f"profile {json.dumps(keys)}"}
    else:
        studies, sources = study_files.resolve(["gaps/profile", "gaps/wnaf"]), {}
    if machine.find_gpu() is None:
        also = f" Also, {lack}" if (lack := toolchain.lack("ncu")) else ""
        raise InputError(
            "profile needs an NVIDIA GPU, and the CUDA driver shows none. `sass` needs no GPU, and "
            f"`render` writes the profiles of the reference run.{also}"
        )
    workflow.reproduce(workflow.Request(studies, "cuda", out=out, sources=sources))
