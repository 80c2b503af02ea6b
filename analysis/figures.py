"""Throughput against batch size, a panel per operation."""

import io
import math
import textwrap
import warnings

import matplotlib as mpl
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter

from gapsbench.analysis.cells import measured
from gapsbench.analysis.notes import device
from gapsbench.records import Machine, Published, StudyRun

_LINE = ["variant", "backend", "timing"]
_MARKERS = "os^Dv<>Ph"


def _published_peak(axes: Axes, published: Published, operation: str) -> None:
    for row in published.rows:
        if row.operation == operation and row.ops_per_second and row.batch:
            label = f"published peak ({published.gpu})"
            axes.plot(row.batch, row.ops_per_second, "k*", markersize=11, label=label)


def _scales(axes: Axes) -> None:
    axes.set_xscale("log", base=2)
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    axes.set_ylim(low / 1.5, high * 1.5)  # A flat line then still has labelled ticks around it.
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 30 else (1,)))
    axes.yaxis.set_major_formatter(EngFormatter())
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.set_xlabel("batch size")
    axes.grid(alpha=0.3)


def throughput(machine: Machine, runs: list[StudyRun], cells: pd.DataFrame) -> Figure:
    """`cells` must hold a measured one."""
    cells = measured(cells)
    operations = list(cells.operation.unique())
    lines = list(cells[_LINE].drop_duplicates().itertuples(index=False, name=None))
    across = min(4, len(operations))
    down = math.ceil(len(operations) / across)
    size = (max(7.0, 3.4 * across), 2.9 * down + 1.2 + 0.1 * len(lines))
    figure = Figure(figsize=size, layout="constrained")
    legend: dict[str, Artist] = {}
    for place, operation in enumerate(operations):
        axes = figure.add_subplot(down, across, place + 1, title=operation)
        for key, line in cells[cells.operation == operation].groupby(_LINE, sort=False):
            variant, backend, timing = map(str, key)
            number = lines.index(key)
            axes.plot(
                line.batch,
                line.ops_per_second,
                color=f"C{number % 10}",
                marker=_MARKERS[number % len(_MARKERS)],
                markersize=3.5,
                linestyle="-" if timing == "kernel" else "--",
                label=f"{variant}, {timing.replace('_', ' ')} ({device(machine, backend)})",
            )
        if runs[0].published:
            _published_peak(axes, runs[0].published, operation)
        _scales(axes)
        if place % across == 0:
            axes.set_ylabel("operations per second")
        handles, labels = axes.get_legend_handles_labels()
        legend |= dict(zip(labels, handles, strict=True))
    figure.suptitle(textwrap.fill(runs[0].title, int(size[0] * 10), max_lines=3), parse_math=False)
    columns = max(1, int(size[0] * 13) // (max(map(len, legend)) + 6))
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=columns, frameon=False)
    return figure


def image(figure: Figure, suffix: str) -> bytes:
    """A PNG or a PDF without a date, so that the same results give the same file."""
    buffer = io.BytesIO()
    metadata = {"CreationDate": None} if suffix == "pdf" else {}
    with mpl.rc_context({"pdf.fonttype": 42}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # From a title in another script.
        figure.savefig(buffer, format=suffix, dpi=130, metadata=metadata)
    return buffer.getvalue()
