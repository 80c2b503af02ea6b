"""Lays out figures of curves: a grid of panels, in all of which a series has the same style."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gapsbench.analysis.figures import drawing


def new_curve_panels(titles: Iterable[str], y_label: str) -> tuple[Figure, dict[str, Axes]]:
    """Makes a figure with a panel for each distinct title. A single panel takes one column."""
    titles = list(dict.fromkeys(titles))
    width = drawing.ONE_COLUMN if len(titles) == 1 else drawing.TWO_COLUMNS
    across = 2 if len(titles) == 4 else 3 if len(titles) <= 12 else 4
    height = 1.7 if len(titles) in (1, 2, 4) else 1.4
    figure, panels = drawing.new_panels(titles, width, across, height)
    for axes in filter(drawing.is_leftmost, panels):
        axes.set_ylabel(y_label)
    return figure, dict(zip(titles, panels, strict=True))


def line_styles(series: Iterable[str], published: bool = False) -> dict[str, dict[str, Any]]:
    """Gives each distinct series its label, and a colour, marker and dashes of its own."""
    cycle = drawing.PUBLISHED_STYLES() if published else drawing.LINE_STYLES()
    styles = zip(dict.fromkeys(series), cycle, strict=False)
    return {label: style | {"label": label} for label, style in styles}


def draw_curves(rows: pd.DataFrame, x: str, y: str, y_label: str) -> tuple[Figure, dict[str, Axes]]:
    """Draws column `y` against column `x`, by the rows' columns `panel` and `series`."""
    figure, panels = new_curve_panels(rows.panel, y_label)
    styles = line_styles(rows.series)
    for _, curve in rows.groupby(["panel", "series"], sort=False):
        axes, style = panels[curve.panel.iloc[0]], styles[curve.series.iloc[0]]
        curve = curve.sort_values(x)
        axes.plot(curve[x], curve[y], **style)
    return figure, panels
