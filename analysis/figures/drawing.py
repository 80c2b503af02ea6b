"""Provides what all figures share: the sizes and the style of an IEEE paper, and saving.

A figure is one column or two wide, and has no title, since a paper gives it a caption. Its height
follows from what it holds, and what does not fit a page goes on in a further figure.
"""

import io
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import matplotlib as mpl
import matplotlib.style
import numpy as np
import pandas as pd
from cycler import Cycler, cycler
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from gapsbench.analysis.figures import fonts
from gapsbench.analysis.figures.text_size import (
    LINE_HEIGHT,
    LINE_SPACING,
    POINTS,
    height_of,
    width_of,
    wrap,
)

# These sizes are in inches. The height leaves room on the page for a caption.
ONE_COLUMN, TWO_COLUMNS, PAGE_HEIGHT = 3.5, 7.16, 8.8
_LEGEND_KEY_WIDTH = 0.5
_TICK_LABELS_HEIGHT = 0.3

# Any two of these colours differ in lightness, so that they stay apart in grey print.
_NAVY, _RED, _GREEN, _ORANGE, _LILAC = "#10285c", "#a01c28", "#2a8450", "#e8841a", "#cdb0e0"
LINE_STYLES = cycler(fillstyle=["full", "none"]) * (
    cycler(color=[_NAVY, _ORANGE, _GREEN, _LILAC, _RED] * 2)
    + cycler(marker=[*"os^Dv<>PXp"])
    + cycler(linestyle=["-", "--", "-."] * 4)[:10]
)
BAR_STYLES: Cycler[str, Any] = cycler(
    facecolor=[_NAVY, _ORANGE, "0.9", _GREEN, _LILAC, "white", _ORANGE, "white"],
    hatch=["", "/" * 5, "", "", "\\" * 5, "." * 5, "|" * 7, "x" * 5],
)
PUBLISHED_STYLES = cycler(color=["black"], markersize=[7], linestyle=[""], zorder=[3]) * cycler(
    marker=[*"**+x"], fillstyle=["full", "none", "full", "full"]
)

# Starting from `default` keeps a user's matplotlibrc from changing the sizes.
mpl.style.use("default")
mpl.style.use(
    {
        "font.family": fonts.FAMILY,
        "font.size": POINTS,
        "axes.titlesize": POINTS,
        "figure.labelsize": POINTS,
        "text.hinting": "no_hinting",  # A text is then as wide in the PNG as in the PDF.
        "text.parse_math": False,
        "figure.dpi": 200,
        "axes.axisbelow": True,
        "axes.linewidth": 0.5,
        "axes.titlepad": 3,
        "axes.titley": 1,  # Without it, each draw searches for a position.
        "grid.color": "0.88",
        "grid.linewidth": 0.4,
        "hatch.linewidth": 0.4,
        "legend.borderpad": 0,
        "legend.columnspacing": 1,
        "legend.frameon": False,
        "legend.handlelength": 2.8,
        "legend.handletextpad": 0.5,
        "legend.labelspacing": 0.3,
        "lines.linewidth": 0.9,
        "lines.markeredgewidth": 0.7,
        "lines.markersize": 3,
        "patch.force_edgecolor": True,
        "patch.linewidth": 0.4,
    }
    | {f"{axis}tick.major.{key}": 2 for axis in "xy" for key in ("size", "pad")}
    | {f"{axis}tick.major.width": 0.5 for axis in "xy"}
)


def new_panels(
    titles: Sequence[str], width: float, most_across: int, height: float, margin: float = 0
) -> tuple[Figure, list[Axes]]:
    """Makes a figure with a grid of panels, each `height` inches tall below its title.

    `margin` is the width that the labels at the left of the grid will take. A single panel's
    title would be the figure's, so `finish` writes it below instead.
    """
    down = math.ceil(len(titles) / most_across)
    across = math.ceil(len(titles) / down)
    texts = [
        wrap(title, (width - margin) / across - 0.35) if down * across > 1 else ""
        for title in titles
    ]
    height += max(map(height_of, texts)) + _TICK_LABELS_HEIGHT
    figure = Figure(figsize=(width, down * height), layout="constrained")
    grid = figure.add_gridspec(down, across)
    return figure, [
        figure.add_subplot(grid[i], title=texts[i], label=titles[i]) for i in range(len(titles))
    ]


def is_leftmost(axes: Axes) -> bool:
    place = axes.get_subplotspec()
    return place is not None and place.is_first_col()


def _legend_columns(labels: list[str], room: float) -> list[list[str]]:
    """Divides the labels among as many columns as fit, in the way that Matplotlib does."""
    for down in range(1, len(labels)):
        parts = np.array_split(np.array(labels, object), math.ceil(len(labels) / down))
        if sum(max(map(width_of, part)) + _LEGEND_KEY_WIDTH for part in parts) <= room:
            return [list(part) for part in parts]
    return [labels]


def _add_legend(figure: Figure, series: Iterable[str]) -> float:
    """Puts above all panels one legend of those series that were drawn, and returns its height."""
    artists: list[Any] = [
        artist for axes in figure.axes for artist in (*axes.lines, *axes.containers)
    ]
    handles = {artist.get_label(): artist for artist in reversed(artists)}
    if not (shown := [label for label in dict.fromkeys(series) if label in handles]):
        return 0
    room = figure.get_figwidth() - 0.1
    labels = [wrap(label, room - _LEGEND_KEY_WIDTH) for label in shown]
    columns = _legend_columns(labels, room)
    entries = [handles[label] for label in shown]
    figure.legend(entries, labels, loc="outside upper center", ncols=len(columns))
    return max(sum(height_of(label) + 0.02 for label in column) for column in columns) + LINE_HEIGHT


def finish(
    figure: Figure, x_label: str, facts: Iterable[str] = (), legend: Iterable[str] = ()
) -> Figure:
    """Labels the horizontal axis, lists the series named in `legend`, and makes room for both.

    `facts`, such as the card, hold for the whole figure and follow the label in brackets.
    """
    if len(figure.axes) == 1:
        facts = [str(figure.axes[0].get_label()), *facts]
    if known := ", ".join(filter(None, facts)):
        x_label += f" ({known})"
    x_label = wrap(x_label, figure.get_figwidth() - 0.2)
    figure.supxlabel(x_label)
    legend_height = _add_legend(figure, legend)
    for text in figure.findobj(Text):  # No rcParam sets this.
        text.set_linespacing(LINE_SPACING)
    figure.set_figheight(figure.get_figheight() + height_of(x_label) + legend_height)
    return figure


def pages(draw: Callable[[pd.DataFrame], Figure], rows: pd.DataFrame, *keys: str) -> list[Figure]:
    """Draws the rows as one figure or, if that is too crowded, as several.

    The rows are halved by the column `series` while they have more of those than a legend should
    hold, and by the columns `keys` while their figure is taller than a page.
    """
    labels = rows.series.unique() if "series" in rows else []
    legend_lines = sum(height_of(wrap(label, ONE_COLUMN)) for label in labels) / LINE_HEIGHT
    key: str | None = "series"
    if round(legend_lines) <= len(LINE_STYLES):
        figure = draw(rows)
        key = next((key for key in keys if rows[key].nunique() > 1), None)
        if figure.get_figheight() <= PAGE_HEIGHT or key is None:
            return [figure]
    values = rows[key].unique()
    is_first = rows[key].isin(values[: math.ceil(len(values) / 2)])
    return pages(draw, rows[is_first], *keys) + pages(draw, rows[~is_first], *keys)


def numbered(name: str, figures: Iterable[Figure]) -> dict[str, Figure]:
    """Names the figures NAME, NAME_2, NAME_3 and so on."""
    return {name if i == 1 else f"{name}_{i}": figure for i, figure in enumerate(figures, 1)}


def images(figure: Figure) -> dict[str, bytes]:
    """Saves a figure as PNG and as PDF, without a date, so that equal results give equal files."""
    uses_system_font = fonts.choose_fonts(figure)
    FigureCanvasAgg(figure)  # The layout and the PNG then share their measurements of each text.
    # The layout is computed once, here. While a figure has a layout engine, savefig draws it twice.
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)
    png, pdf = io.BytesIO(), io.BytesIO()
    figure.savefig(png, format="png")
    # Type 42 can embed only TrueType outlines, and a font of the system may have others.
    with mpl.rc_context({"pdf.fonttype": 3 if uses_system_font else 42}):
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return {"png": png.getvalue(), "pdf": pdf.getvalue()}
