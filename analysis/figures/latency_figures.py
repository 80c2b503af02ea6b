"""Draws the figure of the view `latency`: each published speed-up beside the measured ones.

For the tables of Xie et al., these are the relative rates of their Figures 2 and 3.
"""

import pandas as pd
from matplotlib.figure import Figure

from gapsbench.analysis.figures import drawing
from gapsbench.analysis.figures.row_panels import new_row_panels
from gapsbench.analysis.figures.text_size import LINE_HEIGHT
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.notes import devices
from gapsbench.analysis.tables.sweeps import latency_table

_BAR_HEIGHT = 0.95 * LINE_HEIGHT  # Each bar has its value beside it.


def _grouped_bars(bars: pd.DataFrame) -> Figure:
    """Draws a group of bars for each optimization, with a line at the rate before it."""
    by_row = bars.groupby("row", sort=False)
    heights = {str(row): _BAR_HEIGHT * (len(group) + 0.3) for row, group in by_row}
    figure, (axes,), places = new_row_panels(bars.row, heights=heights)
    offsets = by_row.cumcount() - (by_row.row.transform("size") - 1) / 2
    bars = bars.assign(place=bars.row.map(places) + _BAR_HEIGHT * offsets)
    styles = drawing.BAR_STYLES()
    for (label, group), style in zip(bars.groupby("series", sort=False), styles, strict=False):
        axes.barh(group.place, group.speedup, _BAR_HEIGHT, label=label, **style)
        for place, speedup in zip(group.place, group.speedup, strict=True):
            axes.text(max(speedup, 1), place, f" {speedup:.2f}×", va="center")
    axes.axvline(1, color="grey", linewidth=0.6, linestyle="--")
    axes.set_xlim(0, 1.3 * max(bars.speedup.max(), 1))
    axes.locator_params("x", nbins=5)
    label = "Relative rate. The dashed line at 1 is the rate without the optimization"
    return drawing.finish(figure, label, legend=bars.series)


def figures(study: StudyResults) -> dict[str, Figure]:
    if not study.published:
        return {}
    rows = latency_table(study).data.dropna(subset=["published_speedup", "speedup"])
    if rows.empty:
        return {}
    rows = rows.assign(row=rows.label.str.removesuffix(" (after)"))
    published = rows.drop_duplicates("row")
    published = published.assign(
        speedup=published.published_speedup, series="published, on " + published.published_machine
    )
    measured = rows.assign(series=[f"measured on {on}" for on in devices(study.machine, rows)])
    bars = pd.concat([published, measured.drop_duplicates(["row", "series"])], ignore_index=True)
    return drawing.numbered("speedup", drawing.pages(_grouped_bars, bars, "row"))
