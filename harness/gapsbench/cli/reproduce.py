"""The command `reproduce`, which runs studies through the workflow."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from gapsbench.cli.options import Backend, Out
from gapsbench.cli.output import report_missing_fonts
from gapsbench.common import paths
from gapsbench.common.errors import InputError
from gapsbench.common.progress import console
from gapsbench.host import toolchain
from gapsbench.studies import study_files
from gapsbench.workflow import cluster
from gapsbench.workflow import reproduce as workflow
from gapsbench.workflow.request import Request


def reproduce(
    studies: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[STUDY]...",
            help="gaps (default), xie, gecc, guess, sm4, beyond, gaps/table4, or a YAML file.",
        ),
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Few sizes, 3 repetitions.")] = False,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Measure again what is stored already.")
    ] = False,
    backend: Backend = "auto",
    out: Out = Path(),
    profile: Annotated[
        str | None, typer.Option(help="Run on a cluster: slurm, or a Snakemake profile's folder.")
    ] = None,
    arch: Annotated[
        str | None, typer.Option(metavar="SM", help="The card's, as sm_90. Default: detected.")
    ] = None,
    build_only: Annotated[
        bool, typer.Option("--build-only", help="Only compile. With --arch, it needs no GPU.")
    ] = False,
) -> None:
    """Build, check and measure studies. Then write their tables and the report."""
    names = studies or ["gaps"]
    request = replace(
        Request.of(names, backend, quick, fresh, out),
        architecture=None if arch is None else toolchain.parse_architecture(arch),
        cluster_profile=None if profile is None else cluster.find_profile(profile),
    )
    if request.architecture and request.backend == "cpu":
        raise InputError("--arch names a GPU, so it does not go with --backend cpu.")
    if build_only:
        workflow.build(request)
        console.print(f"All is built, in {paths.cache()}.")
    else:
        names_a_paper = any(len(study_files.locate([name])) > 1 for name in names)
        workflow.reproduce(request, print_tables=not names_a_paper)
        rows = [row for study in request.studies.values() for row in study.rows()]
        report_missing_fonts("".join(str(row.variant) for row in rows))
