"""The command `refresh`, with which a maintainer renews the committed reference run."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from gapsbench.cli.render import render
from gapsbench.common import paths
from gapsbench.common.errors import InputError
from gapsbench.common.progress import console
from gapsbench.results import reference_run
from gapsbench.results.store import MachineFolder
from gapsbench.studies import study_files
from gapsbench.workflow.reproduce import reproduce
from gapsbench.workflow.request import Request


def refresh(
    studies: Annotated[
        list[str] | None,
        typer.Argument(metavar="[STUDY]...", help="Papers or built-in studies. Default: all."),
    ] = None,
    measured: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="DIR", help="Measure nothing, and take this results/MACHINE."
        ),
    ] = None,
) -> None:
    """Measure studies, put them into the reference run, and update its tables and the manual."""
    from gapsbench.analysis.report.render import write_summary  # Slow to import.
    from gapsbench.cli import manual

    if not (checkout := paths.CHECKOUT):
        raise InputError("the reference run can be refreshed only in a checkout.")
    names = list(study_files.locate(studies) if studies else study_files.built_in())
    if other := next((name for name in names if name not in study_files.built_in()), None):
        raise InputError(f"{other} is no built-in study, and the reference run has only those.")
    if measured is None:
        source = reproduce(Request.of(names, "cuda", False, False, checkout), False).results
    elif not (source := MachineFolder(measured)).machine_path.exists():
        raise InputError(f"{measured} is no folder results/MACHINE: it lacks machine.json.")
    elif not studies:
        names = [name for name in names if source.studies(name) or source.inspection(name)]
    reference_run.adopt(source, names, paths.REFERENCE_RUN)

    for folder in MachineFolder.below(paths.REFERENCE_RUN):
        (folder.path / "eta.csv").unlink(missing_ok=True)
        write_summary(folder)
    shutil.rmtree(checkout / "paper_figs" / "reference", ignore_errors=True)
    render(out=checkout)
    manual.update()
    console.print(f"Refreshed {', '.join(names)}. Review and commit the changes.")
