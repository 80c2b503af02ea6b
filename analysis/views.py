"""The registry of views. A view is a kind of table, with its figures, that a study chooses.

To add a view:

- write its table in tables/ and its figures in figures/, and enter them in VIEWS below;
- add its name to `View` in results/schema.py, and to the table in docs/reference/study-keys.md;
- put what it demands of a study into studies/study_checks.py, and if that is a GPU, into
  GPU_ONLY_VIEWS of studies/study.py;
- to bring its rows into the headline, see `_has_peaks` in report/headline.py.
"""

import pkgutil
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables import (
    ablations,
    bandwidth,
    claims,
    curves,
    issue_rates,
    other_implementations,
    profiles,
    service,
    sweeps,
    thresholds,
)
from gapsbench.analysis.tables.notes import common_notes
from gapsbench.analysis.tables.paper_layout import in_paper_layout
from gapsbench.analysis.tables.table import Table
from gapsbench.results.schema import View

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Renderer(NamedTuple):
    """The functions that make a view's table and its figures from a study's results."""

    long_table: Callable[[StudyResults], Table]
    # MODULE:FUNCTION in figures/. It is a string so that Matplotlib, which is slow to import, is
    # imported only when there is something to draw.
    figure_function: str | None = None

    def table(self, study: StudyResults) -> Table:
        """Returns the study's table, in the layout of the paper's table that it reproduces."""
        table = replace(self.long_table(study), name=study.name)
        if study.published is None:
            return table
        notes = common_notes(study.machine, study.runs, study.cells)
        return in_paper_layout(table, study.published, notes, study.runs[0].backend)

    def figures(self, study: StudyResults) -> dict[str, "Figure"]:
        """Returns the figures by name. The figure NAME of a study is saved as STUDY_NAME.png."""
        if self.figure_function is None:
            return {}
        draw = pkgutil.resolve_name(f"gapsbench.analysis.figures.{self.figure_function}")
        return dict(draw(study))


# The view `sass` is absent because it times nothing. Its table, from tables/machine_code.py, is
# written for every study that reads machine code.
VIEWS: dict[View, Renderer] = {
    "sweep": Renderer(sweeps.sweep_table, "sweep_figures:throughput"),
    "peak": Renderer(sweeps.peak_table, "sweep_figures:throughput"),
    "latency": Renderer(sweeps.latency_table, "latency_figures:figures"),
    "scaling": Renderer(sweeps.scaling_table, "sweep_figures:throughput_and_latency"),
    "breakdown": Renderer(sweeps.breakdown_table, "sweep_figures:time_shares"),
    "threshold": Renderer(thresholds.table, "threshold_figures:figures"),
    "engines": Renderer(other_implementations.engines_table),
    "related": Renderer(other_implementations.related_table),
    "curves": Renderer(curves.table),
    "ladder": Renderer(ablations.ladder_table, "ablation_figures:figures"),
    "ablation": Renderer(ablations.ablation_table, "ablation_figures:figures"),
    "claims": Renderer(claims.table),
    "profile": Renderer(profiles.table, "profile_figures:figures"),
    "issue": Renderer(issue_rates.table),
    "bandwidth": Renderer(bandwidth.table, "bandwidth_figures:figures"),
    "service": Renderer(service.table, "service_figures:figures"),
}
