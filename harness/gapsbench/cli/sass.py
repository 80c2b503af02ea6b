"""The command `sass`, which counts the instructions of a variant."""

import json
import os
from itertools import product
from pathlib import Path
from typing import Annotated

import typer

from gapsbench.build import build
from gapsbench.catalog import catalog, presets, whole_kernel
from gapsbench.catalog.variant import Variant, names_a_file
from gapsbench.cli import options
from gapsbench.cli.options import DEFAULT_VARIANTS, Json, Operations, Variants, WorkloadText
from gapsbench.common import paths
from gapsbench.common.errors import InputError
from gapsbench.common.progress import console
from gapsbench.host import machine, toolchain
from gapsbench.machine_code import inspection
from gapsbench.machine_code.disassembly import TOOLS
from gapsbench.machine_code.inspection import PlannedInspection, listing_path
from gapsbench.results.schema import Inspection
from gapsbench.studies.study_keys import architecture


def _is_other_binary(word: str) -> bool:
    """Whether a word names a file that is neither a whole kernel nor a source."""
    if not os.path.isfile(word) or word.lower() in presets.names() or catalog.is_part(word):
        return False
    is_source = word.lower().endswith((".cu", ".cpp", ".cxx", ".cc"))
    return not (is_source or (names_a_file(word) and whole_kernel.is_declared(word)))


def _of_variants(
    words: list[str],
    op: list[str] | None,
    architectures: list[int],
    workload: str,
    counted: bool,
    listings: Path,
) -> Inspection:
    chosen = options.each(words, Variant.parse)
    kernels = [kernel for variant in chosen if (kernel := variant.whole_kernel)]
    if on_cpu := next((kernel for kernel in kernels if kernel.backend == "cpu"), None):
        raise InputError(f"{on_cpu.label} runs on the CPU, and so has no SASS.")
    operations = options.operations(op, kernels, "fq.mul")
    work = options.workload_for(workload, operations)
    wanted = [
        (o, v, work.restricted_to(o), a) for o, a, v in product(operations, architectures, chosen)
    ]
    planned = PlannedInspection.of("sass", "Machine code", wanted, machine.find_gpu(), counted)
    build.run_shown(planned.builds())
    return planned.run(listings)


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
    """Count instructions, registers and operations in Fq. Needs nvcc, but no GPU.

    In place of variants, it takes cubins, objects, libraries and programs.
    """
    if listing and as_json:
        raise InputError("give --listing or --json, not both.")
    words, folder = variants or DEFAULT_VARIANTS, paths.cache() / "listings"
    binaries = [word for word in words if _is_other_binary(word)]
    counted = counts and not listing and not binaries
    if (missing := toolchain.why_missing(*TOOLS)) and not counted:
        raise InputError(missing)
    native = toolchain.native_architecture(machine.describe())
    architectures = options.each(arch or ["native"], lambda text: architecture(text) or native)
    if not binaries:
        found = _of_variants(words, op, architectures, workload, counted, folder)
    elif op or binaries != words:
        raise InputError(
            f"all kernels of {binaries[0]} are read, so give it no --op and no variant."
        )
    else:
        found = inspection.of_binaries(binaries, architectures if arch else None, folder)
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
