"""The command `tune`, which searches the switches for the fastest variant."""

from typing import TYPE_CHECKING, Annotated

import typer

from gapsbench.catalog import catalog, presets
from gapsbench.catalog.variant import Variant
from gapsbench.cli import options
from gapsbench.cli.compare import comparison_of
from gapsbench.cli.options import Backend, Batch, Operations, Seed, TimingText, WorkloadText
from gapsbench.common import yaml_models
from gapsbench.common.errors import InputError, JobError, choose
from gapsbench.common.progress import console
from gapsbench.host import setups
from gapsbench.timing import energy

if TYPE_CHECKING:
    from gapsbench.comparing.comparison import Comparison

# The default operations: those of SM9's curve.
_CURVE = ["pairing", "g1.mul", "g1.mul_fixed", "g2.mul", "g2.mul_fixed", "gt.exp", "gt.exp_fixed"]


def _switches(variant: Variant, named: list[str] | None, comparison: "Comparison") -> list[str]:
    """The switches to vary. By default, a switch that holds a user's part stays as it is."""
    backend = comparison.target.backend
    families = [catalog.operations()[name].qualified_family for name in comparison.operations]
    settings = {k: v for family in families for k, v in variant.settings(family, backend).items()}
    effective = [
        name
        for name, declared in catalog.switches().items()
        if name in settings and (comparison.timing == "end_to_end" or not declared.end_to_end)
    ]
    tunable = presets.tunable(variant.preset)
    usual = [name for name in effective if name in tunable and not catalog.is_part(settings[name])]
    switches = options.each(named or usual, lambda s: choose("switch", s, catalog.switches()))
    if idle := next((s for s in switches if s not in effective), None):
        raise InputError(
            f"{idle} does not change the {comparison.timing.replace('_', ' ')} time of these "
            f"operations on the {backend} back end: see `list switches`."
        )
    return switches


def _switches_of_kernel(variant: Variant, named: list[str] | None) -> list[str]:
    if not (declared := list(variant.switches())):
        raise InputError(
            f"{variant} has nothing to tune. Declare a macro's values in its source, as in "
            "`// gapsbench switch BLOCK: 128 64 256`."
        )
    switches = options.each(named or declared, str)
    if other := next((name for name in switches if name not in declared), None):
        raise InputError(f"{variant} has the switches {', '.join(declared)}, and not {other}.")
    return switches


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
    batch: Batch = None,
    timing: TimingText = "kernel",
    workload: WorkloadText = "default",
    seed: Seed = 1,
    goal: Annotated[str, typer.Option(help="What to lower: time, or on a GPU energy.")] = "time",
) -> None:
    """Search for the fastest switches on this machine. They are written as a preset."""
    limit = yaml_models.seconds(seconds)
    variant = Variant.parse(start)
    by_energy = choose("goal", goal, ["time", "energy"]) == "energy"
    if not variant.whole_kernel:
        name, op = presets.new_name(name), op or _CURVE
    comparison = comparison_of(
        str(variant),
        str(variant),
        op or [],
        backend,
        batch,
        timing,
        workload,
        "10",
        seed,
        by_energy,
    )
    switches = (
        _switches_of_kernel(variant, switch)
        if variant.whole_kernel
        else _switches(variant, switch, comparison)
    )
    if by_energy and (why := energy.why_no_counter(comparison.target.backend)):
        raise InputError(f"tune cannot aim at energy: {why}.")
    if why := setups.why_untimed(comparison.target.is_draft):
        raise InputError(f"tune needs true times, but {why}. Unset it.")
    if not variant.whole_kernel:
        presets.require_writable()
    from gapsbench.analysis.tables.table import markdown  # Slow to import.
    from gapsbench.tune.tuning import Tuning

    tuning = Tuning(comparison, switches, limit)
    tuning.run()
    print(markdown(tuning.table()))
    if variant.whole_kernel:
        for operation, winner in tuning.winners().items():
            console.print(f"For {operation}, use the variant {winner}")
    else:
        path = presets.save(name, tuning.preset())
        if path.stem != name:
            console.print(f"Another file took the name {name} meanwhile, and is left as it is.")
        console.print(f"Wrote {path}. In this folder, {path.stem} is now a variant.")
    if tuning.faults:
        raise JobError("\n".join(tuning.faults))
