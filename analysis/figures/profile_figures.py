"""Draws a profile's figures: what a lane needs and its warp executes, and why warps wait."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from gapsbench.analysis.figures import drawing, names
from gapsbench.analysis.figures.row_panels import (
    BAR_HEIGHT,
    draw_stacks,
    new_row_panels,
    write_values,
)
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.profiles import profiled_rows, stalls_of
from gapsbench.results.findings import WARP_SIZE

# The panels of the work, by column: the title, and the format of a value.
_WORK_PANELS = {
    "multiplies": ("Multiplies that a lane needs", "{:.2f}×"),
    "active_threads": (f"Active threads, of {WARP_SIZE}", "{:.1f}"),
    "executed": ("Instructions that its warp executes", "{:.2f}×"),
    "time": ("Time", "{:.2f}×"),
}


def _relative_to_first_variant(data: pd.DataFrame) -> pd.DataFrame:
    values = data.assign(time=1 / data.ops_per_second)[["multiplies", "executed", "time"]]
    firsts = values.groupby([data.operation, data.workload]).transform("first")
    return data.assign(**values / firsts)


def _work(facts: list[str], data: pd.DataFrame) -> Figure:
    shown = {key: panel for key, panel in _WORK_PANELS.items() if data[key].notna().any()}
    titles = [title for title, _ in shown.values()]
    figure, panels, places = new_row_panels(data.row, titles, value_width=0.25)
    for axes, (key, (_, pattern)) in zip(panels, shown.items(), strict=True):
        rows = data.dropna(subset=key)
        for variant, style in zip(data.variant.unique(), drawing.BAR_STYLES(), strict=False):
            bars = rows[rows.variant == variant]
            axes.barh(bars.row.map(places), bars[key], BAR_HEIGHT, **style)
        write_values(axes, rows.row.map(places), map(pattern.format, rows[key]))
        axes.locator_params("x", nbins=2)
    return drawing.finish(figure, "× is relative to the operation's first variant", facts)


def _stalls(facts: list[str], data: pd.DataFrame) -> Figure:
    stalls = stalls_of(data).fillna(0)
    main = stalls[stalls.sum().nlargest(len(drawing.BAR_STYLES) - 1).index]
    shown = main.assign(other=stalls.sum(axis=1) - main.sum(axis=1))
    figure, (axes,), places = new_row_panels(data.row, wide=True)
    draw_stacks(axes, [places[row] for row in data.row], shown)
    axes.set_xlim(0, 1.03 * shown.sum(axis=1).max() or 1)
    return drawing.finish(figure, "Waiting warps per issued instruction", facts, shown.columns)


def figures(study: StudyResults) -> dict[str, Figure]:
    if (data := profiled_rows(study).dropna(subset="executed")).empty:
        return {}
    data, facts = names.with_panels_and_series(study, _relative_to_first_variant(data))
    bars = data.assign(row=data.panel + ", " + data.series).drop(columns="series")
    drawn: dict[str, Figure] = {}
    for name, draw in (("work", _work), ("stalls", _stalls)):
        drawn |= drawing.numbered(name, drawing.pages(partial(draw, facts), bars, "panel", "row"))
    return drawn
