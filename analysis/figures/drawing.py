"""What the figures share: panels, scales, titles, and their bytes."""

import io
import math
import textwrap
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator
from rich.cells import cell_len

from gapsbench.analysis.figures import fonts

_MARKERS = "os^Dv<>Ph"
_AXES = {"ops_per_second": "operations per second", "median_seconds": "latency of a batch"}


def label_of(*facts: object) -> str:
    return ", ".join(str(fact) for fact in facts if fact != "default")


def add_title(figure: Figure, title: str) -> None:
    """A wide character, such as a Chinese one, is padded to count twice while lines are broken."""
    padded = "".join(c + "\0" if cell_len(c) == 2 else c for c in title)
    lines = textwrap.fill(padded, int(figure.get_figwidth() * 10), max_lines=3)
    figure.suptitle(lines.replace("\0", ""), parse_math=False)


def style(number: int) -> dict[str, Any]:
    """Of the line with this number."""
    return {
        "color": f"C{number % 10}",
        "marker": _MARKERS[number % len(_MARKERS)],
        "markersize": 3.5,
    }


def scale_values(axes: Axes, unit: str) -> None:
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    axes.set_ylim(low / 1.5, high * 1.5)  # A flat line then still has labelled ticks around it.
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 30 else (1,)))
    axes.yaxis.set_major_formatter(EngFormatter(unit))


def panels_of(cells: pd.DataFrame, entries: int) -> tuple[Figure, dict[str, Axes]]:
    """One per operation, with room for a legend of so many entries."""
    operations = list(cells.operation.unique())
    across = 3 if len(operations) in (5, 6, 9) else min(4, len(operations))
    down = math.ceil(len(operations) / across)
    size = (max(7.0, 3.4 * across), 2.9 * down + 1.2 + 0.1 * entries)
    figure = Figure(figsize=size, layout="constrained")
    places = enumerate(operations, 1)
    return figure, {name: figure.add_subplot(down, across, i, title=name) for i, name in places}


def finish_curves(figure: Figure, title: str, quantity: str) -> Figure:
    for axes in figure.axes:
        scale_values(axes, "s" if quantity == "median_seconds" else "")
    return finish(figure, title, _AXES[quantity])


def finish(figure: Figure, title: str, label: str) -> Figure:
    """Gives panels their axis of batch sizes, and one legend."""
    legend: dict[str, Artist] = {}
    for axes in figure.axes:
        axes.set_xscale("log", base=2)
        axes.minorticks_off()  # They would be most of the drawing time.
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


def image(figure: Figure, suffix: str) -> bytes:
    """A PNG or a PDF without a date, so that the same results give the same file."""
    buffer = io.BytesIO()
    metadata = {"CreationDate": None} if suffix == "pdf" else {}
    # Type 42 holds only TrueType outlines, and a font of the system's may have others.
    with mpl.rc_context({"pdf.fonttype": 3 if fonts.fit(figure) else 42}):
        figure.savefig(buffer, format=suffix, dpi=130, metadata=metadata)
    figure.set_layout_engine("none")  # The next format keeps this layout.
    return buffer.getvalue()
