"""The command `tune`, which searches the switches for the fastest variant."""

from typing import Annotated

import typer

from gapsbench.catalog import catalog, presets
from gapsbench.catalog.variant import Variant
from gapsbench.cli import options
from gapsbench.cli.compare import comparison_of
from gapsbench.cli.options import Backend, Batch, Operations, Seed, TimingText, WorkloadText
from gapsbench.common import yaml_models
from gapsbench.common.errors import InputError, JobError, choose
from gapsbench.common.progress import console
from gapsbench.comparing.revisions import Side
from gapsbench.host import setups

# The default operations: those of SM9's curve.
_CURVE = ["pairing", "g1.mul", "g1.mul_fixed", "g2.mul", "g2.mul_fixed", "gt.exp", "gt.exp_fixed"]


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
) -> None:
    """Search switches and launch shapes on this machine, and write the fastest as a preset."""
    limit = yaml_models.seconds(seconds)
    name, side = presets.new_name(name), Side(str(variant := Variant.parse(start)))
    comparison = comparison_of(
        (side, side), op or _CURVE, backend, batch, timing, workload, "10", seed
    )
    families = [catalog.operations()[operation].family for operation in comparison.operations]
    effective = [
        name
        for name, declared in catalog.switches().items()
        if any(name in variant.settings(family, comparison.target.backend) for family in families)
        and (comparison.timing == "end_to_end" or not declared.end_to_end)
    ]
    usual = [s for s in effective if s in presets.tunable(variant.preset)]
    switches = options.each(switch or usual, lambda s: choose("switch", s, catalog.switches()))
    if idle := next((s for s in switches if s not in effective), None):
        raise InputError(
            f"{idle} does not change the {comparison.timing.replace('_', ' ')} time of these "
            f"operations on the {comparison.target.backend} back end: see `list switches`."
        )
    if why := setups.why_untimed(comparison.target.is_draft):
        raise InputError(f"tune needs true times, but {why}. Unset it.")
    presets.require_writable()
    from gapsbench.analysis.tables.table import markdown  # Slow to import.
    from gapsbench.tune.tuning import Tuning

    tuning = Tuning(comparison, switches, limit)
    tuning.run()
    print(markdown(tuning.table()))
    path = presets.save(name, tuning.preset())
    if path.stem != name:
        console.print(f"Another file took the name {name} during the search, and is left as it is.")
    console.print(f"Wrote {path}. In this folder, {path.stem} is now a variant.")
    if tuning.faults:
        raise JobError("\n".join(tuning.faults))
