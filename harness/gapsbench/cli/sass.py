"""The command `sass`, which counts the instructions of a variant."""

import json
from itertools import product
from typing import Annotated

import typer

from gapsbench.build import build
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.cli import options
from gapsbench.cli.options import DEFAULT_VARIANTS, Json, Operations, Variants, WorkloadText
from gapsbench.common import paths
from gapsbench.common.errors import InputError
from gapsbench.common.progress import console
from gapsbench.host import machine, toolchain
from gapsbench.machine_code.disassembly import TOOLS
from gapsbench.machine_code.inspection import PlannedInspection, listing_path
from gapsbench.studies.study_keys import architecture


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
    chosen = options.each(variants or DEFAULT_VARIANTS, Variant.parse)
    operations = options.each(op or ["fq.mul"], catalog.operation_name)
    native = toolchain.native_architecture(machine.describe())
    architectures = options.each(arch or ["native"], lambda text: architecture(text) or native)
    work = options.workload_for(workload, operations)
    if listing and as_json:
        raise InputError("give --listing or --json, not both.")
    counted = counts and not listing
    if (missing := toolchain.why_missing(*TOOLS)) and not counted:
        raise InputError(missing)
    wanted = [
        (o, v, work.restricted_to(o), a) for o, a, v in product(operations, architectures, chosen)
    ]
    planned = PlannedInspection.of("sass", "Machine code", wanted, machine.find_gpu(), counted)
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
    if missing:
        raise InputError(f"only the operations in Fq were counted: {missing}")
    console.print(f"Listings: {folder}")
