"""Draws throughput and latency against the batch size, and the shares of a batch's time."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from gapsbench.analysis.figures.drawing import (
    add_title,
    curve_style,
    finish_curves,
    label_of,
    new_panels,
)
from gapsbench.analysis.statistics.cells import TIME_PARTS, measured
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.columns import engine_names
from gapsbench.analysis.tables.notes import device, devices
from gapsbench.analysis.tables.thresholds import estimates
from gapsbench.results.published import Published
from gapsbench.results.schema import Machine, StudyRun

_CURVE_KEYS = ["variant", "workload", "engine", "timing"]


def _mark_published_peak(axes: Axes, published: Published, operation: str, quantity: str) -> None:
    for row in published.rows:
        if row.operation == operation and row.ops_per_second and row.batch:
            rate = row.ops_per_second
            value = rate if quantity == "ops_per_second" else row.batch / rate
            label = f"{'published' if row.only_at_batch else 'published peak'} ({published.gpu})"
            axes.plot(row.batch, value, "k*", markersize=11, label=label)


def _curves(machine: Machine, runs: list[StudyRun], cells: pd.DataFrame, quantity: str) -> Figure:
    """Draws a quantity against the batch size, with a panel for each operation."""
    cells = cells.assign(
        engine=devices(machine, cells), variant=cells.library.fillna(cells.variant)
    )
    curves = list(cells[_CURVE_KEYS].drop_duplicates().itertuples(index=False, name=None))
    figure, panels = new_panels(cells.operation.unique(), len(curves))
    for operation, axes in panels.items():
        for key, curve in cells[cells.operation == operation].groupby(_CURVE_KEYS, sort=False):
            variant, workload, engine, timing = map(str, key)
            axes.plot(
                curve.batch,
                curve[quantity],
                **curve_style(curves.index(key)),
                linestyle="-" if timing == curves[0][-1] else "--",
                label=f"{label_of(variant, workload, timing.replace('_', ' '))} ({engine})",
            )
        if runs[0].published:
            _mark_published_peak(axes, runs[0].published, operation, quantity)
    return finish_curves(figure, runs[0].title, quantity)


def _crossings(machine: Machine, runs: list[StudyRun], cells: pd.DataFrame) -> Figure:
    """Draws each engine's latency, dashed if on several threads, with a ring at its η."""
    cells, found = cells.assign(on=engine_names(cells)), estimates(cells).dropna(subset="eta")
    others = [backend for backend in cells.backend.unique() if backend != "cuda"]
    colours = {"cuda": "black"} | {backend: f"C{i}" for i, backend in enumerate(others)}
    figure, panels = new_panels(cells.operation.unique(), cells.on.nunique())
    published = (
        {row.operation: row.batch for row in runs[0].published.rows} if runs[0].published else {}
    )
    for operation, axes in panels.items():
        of_operation = cells[cells.operation == operation]
        for name, curve in of_operation.groupby("on", sort=False):
            backend, dashes = curve.backend.iloc[0], "--" if curve.threads.iloc[0] > 1 else "-"
            label = device(machine, backend) if backend == "cuda" else str(name)
            axes.plot(
                curve.batch, curve.median_seconds, f".{dashes}", color=colours[backend], label=label
            )
        gpu = of_operation[of_operation.backend == "cuda"]
        for row in found[found.operation == operation].to_dict("records"):
            height = np.interp(row["eta"], gpu.batch, gpu.median_seconds)
            axes.scatter(
                row["eta"], height, 90, "none", edgecolors=colours[row["backend"]], zorder=3
            )
        if published_eta := published.get(operation):
            axes.axvline(
                published_eta, color="grey", linestyle=":", label=f"published η = {published_eta}"
            )
    remark = "rings mark η" if (cells.backend == "cuda").any() else "no GPU results, so no η"
    finish_curves(figure, f"{runs[0].title} (host {machine.cpu}; {remark})", "median_seconds")
    for axes in panels.values():
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
        axes.xaxis.set_major_formatter("{x:,.0f}")
    return figure


def _shares(machine: Machine, runs: list[StudyRun], cells: pd.DataFrame) -> Figure:
    """Draws a bar per operation and variant, in a panel for each of the four largest sizes."""
    cells = cells.assign(bar=list(map(label_of, cells.operation, cells.variant, cells.workload)))
    bars, sizes = list(cells.bar.unique()), sorted(cells.batch.unique())[-4:]
    figure = Figure(figsize=(4 + 3.2 * len(sizes), 1.8 + 0.27 * len(bars)), layout="constrained")
    panels = figure.subplots(1, len(sizes), sharey=True, squeeze=False)[0]
    for axes, size in zip(panels, sizes, strict=True):
        rows = cells[cells.batch == size]
        places, left = [bars.index(bar) for bar in rows.bar], rows.median_seconds * 0
        for part in TIME_PARTS:
            share = 100 * rows[f"{part}_seconds"] / rows.median_seconds
            drawn = axes.barh(places, share, left=left, label=part)
            left += share
        totals = [f" {1e3 * seconds:.3g} ms" for seconds in rows.median_seconds]
        axes.bar_label(drawn, totals, fontsize=8)
        axes.set(title=f"batch of {size:,}", xlabel="share of the latency (%)", xlim=(0, 125))
        axes.set_xticks(range(0, 101, 25))
    panels[0].set_yticks(range(len(bars)), bars)
    panels[0].set_ylim(len(bars) - 0.4, -0.6)
    add_title(figure, f"{runs[0].title} ({device(machine, 'cuda')})")
    handles, labels = panels[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=len(TIME_PARTS), frameon=False)
    return figure


def _timed_cells(study: StudyResults) -> pd.DataFrame:
    """Returns the measured cells, without the times that it took to build tables."""
    return measured(study.cells[study.cells.timing != "table"])


def throughput(study: StudyResults) -> dict[str, Figure]:
    if (cells := _timed_cells(study)).empty:
        return {}
    return {"throughput": _curves(study.machine, study.runs, cells, "ops_per_second")}


def throughput_and_latency(study: StudyResults) -> dict[str, Figure]:
    if (cells := _timed_cells(study)).empty:
        return {}
    latency = _curves(study.machine, study.runs, cells, "median_seconds")
    return throughput(study) | {"latency": latency}


def crossings(study: StudyResults) -> dict[str, Figure]:
    cells = _timed_cells(study)
    return {"latency": _crossings(study.machine, study.runs, cells)} if len(cells) else {}


def time_shares(study: StudyResults) -> dict[str, Figure]:
    cells = _timed_cells(study).dropna(subset="kernel_seconds")
    return {"shares": _shares(study.machine, study.runs, cells)} if len(cells) else {}
