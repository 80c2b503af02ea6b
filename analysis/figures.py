"""The figures that a study's `view` comes with."""

import io
import math
import textwrap
import warnings

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator

from gapsbench.analysis.cells import PARTS, measured
from gapsbench.analysis.notes import device, engines
from gapsbench.analysis.thresholds import estimates
from gapsbench.records import Machine, Published, StudyRun

_LINE = ["variant", "workload", "engine", "timing"]
_MARKERS = "os^Dv<>Ph"
_AXES = {"ops_per_second": "operations per second", "median_seconds": "latency of a batch"}


def _published_peak(axes: Axes, published: Published, operation: str, quantity: str) -> None:
    for row in published.rows:
        if row.operation == operation and row.ops_per_second and row.batch:
            rate = row.ops_per_second
            value = rate if quantity == "ops_per_second" else row.batch / rate
            label = f"published peak ({published.gpu})"
            axes.plot(row.batch, value, "k*", markersize=11, label=label)


def _label(*facts: object) -> str:
    return ", ".join(str(fact) for fact in facts if fact != "default")


def _title(figure: Figure, title: str) -> None:
    width = int(figure.get_figwidth() * 10)
    figure.suptitle(textwrap.fill(title, width, max_lines=3), parse_math=False)


def _scales(axes: Axes, unit: str) -> None:
    axes.set_xscale("log", base=2)
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    axes.set_ylim(low / 1.5, high * 1.5)  # A flat line then still has labelled ticks around it.
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 30 else (1,)))
    axes.yaxis.set_major_formatter(EngFormatter(unit))
    axes.minorticks_off()  # They would be most of the drawing time.
    axes.set_xlabel("batch size")
    axes.grid(alpha=0.3)


def _panels(cells: pd.DataFrame, entries: int) -> tuple[Figure, dict[str, Axes]]:
    """One per operation, with room for a legend of so many entries."""
    operations = list(cells.operation.unique())
    across = 3 if len(operations) in (5, 6, 9) else min(4, len(operations))
    down = math.ceil(len(operations) / across)
    size = (max(7.0, 3.4 * across), 2.9 * down + 1.2 + 0.1 * entries)
    figure = Figure(figsize=size, layout="constrained")
    places = enumerate(operations, 1)
    return figure, {name: figure.add_subplot(down, across, i, title=name) for i, name in places}


def _finish(figure: Figure, title: str, quantity: str) -> Figure:
    legend: dict[str, Artist] = {}
    for axes in figure.axes:
        _scales(axes, "s" if quantity == "median_seconds" else "")
        if (place := axes.get_subplotspec()) and place.is_first_col():
            axes.set_ylabel(_AXES[quantity])
        handles, labels = axes.get_legend_handles_labels()
        legend |= dict(zip(labels, handles, strict=True))
    _title(figure, title)
    columns = max(1, int(figure.get_figwidth() * 13) // (max(map(len, legend)) + 6))
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=columns, frameon=False)
    return figure


def _curves(machine: Machine, runs: list[StudyRun], cells: pd.DataFrame, quantity: str) -> Figure:
    """Against batch size."""
    where = [device(machine, b, n) for b, n in zip(cells.backend, cells.threads, strict=True)]
    cells = cells.assign(engine=where, variant=cells.library.fillna(cells.variant))
    lines = list(cells[_LINE].drop_duplicates().itertuples(index=False, name=None))
    figure, panels = _panels(cells, len(lines))
    for operation, axes in panels.items():
        for key, line in cells[cells.operation == operation].groupby(_LINE, sort=False):
            variant, workload, engine, timing = map(str, key)
            number = lines.index(key)
            axes.plot(
                line.batch,
                line[quantity],
                color=f"C{number % 10}",
                marker=_MARKERS[number % len(_MARKERS)],
                markersize=3.5,
                linestyle="-" if timing == lines[0][-1] else "--",
                label=f"{_label(variant, workload, timing.replace('_', ' '))} ({engine})",
            )
        if runs[0].published:
            _published_peak(axes, runs[0].published, operation, quantity)
    return _finish(figure, runs[0].title, quantity)


def _crossings(machine: Machine, runs: list[StudyRun], cells: pd.DataFrame) -> Figure:
    """A colour per engine, dashed on several threads, and a ring where each meets the GPU."""
    cells, found = cells.assign(on=engines(cells)), estimates(cells).dropna(subset="eta")
    others = [backend for backend in cells.backend.unique() if backend != "cuda"]
    colours = {"cuda": "black"} | {backend: f"C{i}" for i, backend in enumerate(others)}
    figure, panels = _panels(cells, cells.on.nunique())
    published = (
        {row.operation: row.batch for row in runs[0].published.rows} if runs[0].published else {}
    )
    for operation, axes in panels.items():
        here = cells[cells.operation == operation]
        for name, line in here.groupby("on", sort=False):
            backend, style = line.backend.iloc[0], "--" if line.threads.iloc[0] > 1 else "-"
            label = device(machine, backend) if backend == "cuda" else str(name)
            axes.plot(
                line.batch, line.median_seconds, f".{style}", color=colours[backend], label=label
            )
        gpu = here[here.backend == "cuda"]
        for row in found[found.operation == operation].to_dict("records"):
            height = np.interp(row["eta"], gpu.batch, gpu.median_seconds)
            axes.scatter(
                row["eta"], height, 90, "none", edgecolors=colours[row["backend"]], zorder=3
            )
        if theirs := published.get(operation):
            axes.axvline(theirs, color="grey", linestyle=":", label=f"published η = {theirs}")
    said = "rings mark η" if (cells.backend == "cuda").any() else "no GPU results, so no η"
    _finish(figure, f"{runs[0].title} (host {machine.cpu}; {said})", "median_seconds")
    for axes in panels.values():
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
        axes.xaxis.set_major_formatter("{x:,.0f}")
    return figure


def _shares(machine: Machine, runs: list[StudyRun], cells: pd.DataFrame) -> Figure:
    """A bar per operation and variant, and a panel for each of the four largest batch sizes."""
    cells = cells.assign(bar=list(map(_label, cells.operation, cells.variant, cells.workload)))
    bars, sizes = list(cells.bar.unique()), sorted(cells.batch.unique())[-4:]
    figure = Figure(figsize=(4 + 3.2 * len(sizes), 1.8 + 0.27 * len(bars)), layout="constrained")
    panels = figure.subplots(1, len(sizes), sharey=True, squeeze=False)[0]
    for axes, size in zip(panels, sizes, strict=True):
        rows = cells[cells.batch == size]
        places, left = [bars.index(bar) for bar in rows.bar], rows.median_seconds * 0
        for part in PARTS:
            share = 100 * rows[f"{part}_seconds"] / rows.median_seconds
            drawn = axes.barh(places, share, left=left, label=part)
            left += share
        totals = [f" {1e3 * seconds:.3g} ms" for seconds in rows.median_seconds]
        axes.bar_label(drawn, totals, fontsize=8)
        axes.set(title=f"batch of {size:,}", xlabel="share of the latency (%)", xlim=(0, 125))
        axes.set_xticks(range(0, 101, 25))
    panels[0].set_yticks(range(len(bars)), bars)
    panels[0].set_ylim(len(bars) - 0.4, -0.6)
    _title(figure, f"{runs[0].title} ({device(machine, 'cuda')})")
    handles, labels = panels[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=len(PARTS), frameon=False)
    return figure


def of_study(machine: Machine, runs: list[StudyRun], cells: pd.DataFrame) -> dict[str, Figure]:
    """By the ending of their file names."""
    view, cells = runs[0].view, measured(cells[cells.timing != "table"])
    if view == "breakdown":
        split = cells[cells.kernel_seconds.notna()]
        return {"shares": _shares(machine, runs, split)} if len(split) else {}
    if view in ("latency", "engines", "related") or cells.empty:
        return {}
    if view == "threshold":
        return {"latency": _crossings(machine, runs, cells)}
    figures = {"throughput": _curves(machine, runs, cells, "ops_per_second")}
    if view == "scaling":
        figures["latency"] = _curves(machine, runs, cells, "median_seconds")
    return figures


def image(figure: Figure, suffix: str) -> bytes:
    """A PNG or a PDF without a date, so that the same results give the same file."""
    buffer = io.BytesIO()
    metadata = {"CreationDate": None} if suffix == "pdf" else {}
    with mpl.rc_context({"pdf.fonttype": 42}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # From a title in another script.
        figure.savefig(buffer, format=suffix, dpi=130, metadata=metadata)
    figure.set_layout_engine("none")  # The next format keeps this layout.
    return buffer.getvalue()
