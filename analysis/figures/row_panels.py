"""Lays out figures of bars or dots: panels side by side, which share a label for each row."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gapsbench.analysis.figures import drawing
from gapsbench.analysis.figures.curve_panels import line_styles
from gapsbench.analysis.figures.log_axes import TickText, use_log_scale
from gapsbench.analysis.figures.text_size import LINE_HEIGHT, height_of, width_of, wrap

# The vertical axis of these panels counts inches, downwards.
BAR_HEIGHT = 0.11
_ROW_GAP = 0.03
_DOT_SPACING = 0.05
_MIN_PANEL_WIDTH = 1.0


class RowPanels(NamedTuple):
    figure: Figure
    panels: list[Axes]
    places: dict[str, float]  # The middle of each row, by its label.


def new_row_panels(
    labels: Iterable[str],
    titles: Sequence[str] = ("",),
    *,
    value_width: float = 0,
    heights: Mapping[str, float] | None = None,
    wide: bool = False,
) -> RowPanels:
    """Makes a panel for each title, with a row for each distinct label.

    `value_width` is kept free for `write_values`, and `heights` are the least that rows need. A
    single panel takes one column, unless it is `wide` or its labels are very long.
    """
    labels = list(dict.fromkeys(labels))
    wide = wide or len(titles) > 1 or max(map(width_of, labels)) > 3
    width = drawing.TWO_COLUMNS if wide else drawing.ONE_COLUMN
    texts = [wrap(label, 2.1 if wide else 1.4) for label in labels]
    sizes = [
        max(height_of(text), LINE_HEIGHT, (heights or {}).get(label, 0)) + _ROW_GAP
        for label, text in zip(labels, texts, strict=True)
    ]
    ends = list(itertools.accumulate(sizes))
    places = [end - size / 2 for end, size in zip(ends, sizes, strict=True)]
    margin = max(map(width_of, texts))
    across = int((width - margin) / (_MIN_PANEL_WIDTH + value_width))
    figure, panels = drawing.new_panels(titles, width, max(1, across), ends[-1] + 0.1, margin)
    for axes in panels:
        axes.set(ylim=(ends[-1] + _ROW_GAP, -_ROW_GAP), yticks=[])
        if drawing.is_leftmost(axes):
            axes.set_yticks(places, texts)
    return RowPanels(figure, panels, dict(zip(labels, places, strict=True)))


def write_values(axes: Axes, places: Iterable[float], texts: Iterable[str]) -> None:
    """Writes a text for each row to the right of the panel, where it can cover nothing."""
    for place, text in zip(places, texts, strict=True):
        axes.text(1, place, f" {text}", va="center", transform=axes.get_yaxis_transform())


def draw_stacks(axes: Axes, places: Sequence[float], parts: pd.DataFrame) -> None:
    """Draws each row of `parts` as a bar, in which each column is a series."""
    starts = parts.cumsum(axis=1) - parts
    for name, style in zip(parts, drawing.BAR_STYLES, strict=False):
        axes.barh(places, parts[name], BAR_HEIGHT, starts[name], label=name, **style)


def draw_dots(rows: pd.DataFrame, x: str, tick_text: TickText, wide: bool = False) -> RowPanels:
    """Draws column `x` by the columns `row` and `series`, as a star if it `is_published`.

    They are dots since a bar's length means nothing on a logarithmic axis. A row's dots stand one
    below the other, so that equal values do not hide each other.
    """
    by_row = rows.groupby("row", sort=False)
    heights = {str(row): _DOT_SPACING * (len(dots) + 1) for row, dots in by_row}
    drawn = new_row_panels(rows.row, heights=heights, wide=wide)
    (axes,) = drawn.panels
    offsets = by_row.cumcount() - (by_row.row.transform("size") - 1) / 2
    rows = rows.assign(place=rows.row.map(drawn.places) + _DOT_SPACING * offsets)
    styles = line_styles(rows.series[rows.is_published], published=True)
    for label, style in line_styles(rows.series[~rows.is_published]).items():
        styles[label] = style | {"linestyle": "", "markersize": 4}
    for series, dots in rows.groupby("series", sort=False):
        axes.plot(dots[x], dots.place, **styles[str(series)])
    use_log_scale(axes.xaxis, tick_text)
    for row in list(heights)[1::2]:
        middle, half = drawn.places[row], (heights[row] + _ROW_GAP) / 2
        axes.axhspan(middle - half, middle + half, color="0.95", linewidth=0, zorder=0)
    return drawn
