"""The command `profile`, which reads the counters of Nsight Compute."""

import json
from pathlib import Path
from typing import Annotated

import typer

from gapsbench.catalog.variant import Variant
from gapsbench.cli import options
from gapsbench.cli.options import DEFAULT_VARIANTS, Operations, Out, Variants, WorkloadText
from gapsbench.common.errors import InputError
from gapsbench.host import machine, toolchain
from gapsbench.studies import study_files
from gapsbench.workflow import reproduce as workflow
from gapsbench.workflow.request import Request


def profile(
    variants: Variants = None,
    op: Operations = None,
    batch: Annotated[str | None, typer.Option(help="Default: 2^18.")] = None,
    workload: WorkloadText = "default",
    out: Out = Path(),
) -> None:
    """Time kernels, and read their counters with Nsight Compute. Alone: gaps/profile, gaps/wnaf."""
    if op or variants or batch or workload != "default":
        chosen = options.each(variants or DEFAULT_VARIANTS, Variant.parse)
        kernels = [kernel for variant in chosen if (kernel := variant.whole_kernel)]
        keys = {
            "title": "Profile",
            "view": "profile",
            "operations": options.operations(op, kernels, "pairing"),
            "variants": variants or DEFAULT_VARIANTS,
            "workloads": workload,
            "batch": options.one_batch(batch or "2^18"),
            "budget": 60,
        }
        studies = {"profile": study_files.from_keys(keys)}
        sources = {"profile": f"profile {json.dumps(keys)}"}
    else:
        studies, sources = study_files.resolve(["gaps/profile", "gaps/wnaf"]), {}
    if machine.find_gpu() is None:
        also = f" Also, {lack}" if (lack := toolchain.why_missing("ncu")) else ""
        raise InputError(
            "profile needs an NVIDIA GPU, and the CUDA driver shows none. `sass` needs no GPU, and "
            f"`render` writes the profiles of the reference run.{also}"
        )
    workflow.reproduce(Request(studies, "cuda", out=out, sources=sources))
