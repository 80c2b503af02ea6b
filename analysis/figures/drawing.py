"""Provides what the figures share: panels, scales, titles, and saving as PNG and PDF."""

import io
import math
import textwrap
from collections.abc import Collection
from typing import Any

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator
from rich.cells import cell_len

from gapsbench.analysis.figures import fonts

_MARKERS = "os^Dv<>Ph"
_DOTS_PER_INCH = 130
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_QUANTITY_LABELS = {
    "ops_per_second": "operations per second",
    "median_seconds": "latency of a batch",
}


def label_of(*facts: object) -> str:
    """Joins the facts into a label, but leaves out the workload `default`."""
    return ", ".join(str(fact) for fact in facts if fact != "default")


def add_title(figure: Figure, title: str) -> None:
    """Adds a title that is wrapped to fit. A wide character, as in Chinese, counts as two."""
    padded = "".join(c + "\0" if cell_len(c) == 2 else c for c in title)
    lines = textwrap.fill(padded, int(figure.get_figwidth() * 10), max_lines=3)
    figure.suptitle(lines.replace("\0", ""), parse_math=False)


def curve_style(number: int) -> dict[str, Any]:
    """Returns the colour and the marker of the curve with this number."""
    return {
        "color": f"C{number % 10}",
        "marker": _MARKERS[number % len(_MARKERS)],
        "markersize": 3.5,
    }


def use_log_y_axis(axes: Axes, unit: str) -> None:
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    axes.set_ylim(low / 1.5, high * 1.5)  # A flat line then still has labelled ticks around it.
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 30 else (1,)))
    axes.yaxis.set_major_formatter(EngFormatter(unit))


def grid_shape(panels: int) -> tuple[int, int]:
    """Returns the rows and the columns of a grid for this many panels."""
    across = 3 if panels in (5, 6, 9) else min(4, panels)
    return math.ceil(panels / across), across


def set_panel_title(axes: Axes, title: str, fontsize: float = 12) -> None:
    axes.set_title(title, fontsize=fontsize, y=1)  # Without y, each draw searches for a position.


def new_panels(titles: Collection[str], legend_entries: int) -> tuple[Figure, dict[str, Axes]]:
    """Makes a figure with a panel for each title, and with room for a legend below them."""
    down, across = grid_shape(len(titles))
    size = (max(7.0, 3.4 * across), 2.9 * down + 1.2 + 0.1 * legend_entries)
    figure = Figure(figsize=size, layout="constrained")
    panels = {title: figure.add_subplot(down, across, i) for i, title in enumerate(titles, 1)}
    for title, axes in panels.items():
        set_panel_title(axes, title)
    return figure, panels


def _power_of_two(value: float, _position: float) -> str:
    """Labels a tick with Unicode's superscripts, since Matplotlib is slow to typeset formulas."""
    return "2" + str(round(math.log2(value))).translate(_SUPERSCRIPTS)


def finish_curves(figure: Figure, title: str, quantity: str) -> Figure:
    """Finishes a figure of throughput or of latency against the batch size."""
    for axes in figure.axes:
        use_log_y_axis(axes, "s" if quantity == "median_seconds" else "")
    return finish(figure, title, _QUANTITY_LABELS[quantity])


def finish(figure: Figure, title: str, label: str) -> Figure:
    """Gives each panel an axis of batch sizes, and the figure its title and one legend."""
    legend: dict[str, Artist] = {}
    for axes in figure.axes:
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_formatter(_power_of_two)
        axes.minorticks_off()  # Minor ticks would take most of the drawing time.
        axes.set_xlabel("batch size")
        axes.grid(alpha=0.3)
        if (place := axes.get_subplotspec()) and place.is_first_col():
            axes.set_ylabel(label)
        handles, labels = axes.get_legend_handles_labels()
        legend |= dict(zip(labels, handles, strict=True))
    add_title(figure, title)
    columns = max(1, int(figure.get_figwidth() * 13) // (max(map(len, legend)) + 6))
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=columns, frameon=False)
    return figure


def images(figure: Figure) -> dict[str, bytes]:
    """Saves a figure as PNG and as PDF, without a date, so that equal results give equal files."""
    uses_system_font = fonts.choose_fonts(figure)
    figure.set_dpi(_DOTS_PER_INCH)
    FigureCanvasAgg(figure)  # The layout and the PNG then share their measurements of each text.
    # The layout is computed once, here. While a figure has a layout engine, savefig draws it twice.
    if figure.axes and (engine := figure.get_layout_engine()):
        engine.execute(figure)
        figure.set_layout_engine(None)
    png, pdf = io.BytesIO(), io.BytesIO()
    figure.savefig(png, format="png", dpi=_DOTS_PER_INCH)
    # Type 42 can embed only TrueType outlines, and a font of the system may have others.
    with mpl.rc_context({"pdf.fonttype": 3 if uses_system_font else 42}):
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return {"png": png.getvalue(), "pdf": pdf.getvalue()}
