"""The command `render`, which writes tables and figures from stored results."""

from pathlib import Path
from typing import Annotated

import typer

from gapsbench.cli.options import Out
from gapsbench.cli.output import report_missing_fonts
from gapsbench.common import paths


def render(
    results: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[RESULTS]...", help="Folders. Default: the reference run."),
    ] = None,
    out: Out = Path(),
) -> None:
    """Write tables and figures from stored results. Several machines are also compared."""
    from gapsbench.analysis.report import render as rendering  # Slow to import.
    from gapsbench.analysis.tables import machines

    folders = machines.find(results or [])
    is_reference = all(
        f.path.resolve().parent == paths.REFERENCE_RUN.resolve() for f in folders.values()
    )
    figures = out / "paper_figs" / ("reference" if is_reference else "")
    for name, folder in folders.items():
        rendering.render(folder, figures / name)
        print(f"Tables and figures: {figures / name}\nReport: {figures / name / paths.REPORT}")
        report_missing_fonts("".join(row.variant for run in folder.studies() for row in run.rows))
    if len(folders) > 1:
        print(f"Comparison: {rendering.render_comparison(folders, figures)[0]}")
