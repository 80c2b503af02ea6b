"""Draws a ladder as a waterfall, and a figure for each section of an ablation."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator

from gapsbench.analysis.figures.drawing import (
    add_title,
    curve_style,
    finish,
    grid_shape,
    label_of,
    new_panels,
    set_panel_title,
)
from gapsbench.analysis.statistics import ceiling
from gapsbench.analysis.statistics.cells import measured
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.ablations import speedup_rows, with_arms
from gapsbench.analysis.tables.notes import device, devices
from gapsbench.results.schema import Machine

_GAIN, _LOSS, _TOTAL = "#1b7837", "#b2182b", "#607d8b"


def _mark_ratios(axis: Axis, low: float, high: float, max_ticks: int) -> None:
    """Puts ticks at round ratios on a logarithmic axis, with 1 among them."""
    if high / low > max_ticks:
        ticks = LogLocator(subs=(1, 2, 5) if high / low < 40 else (1, 3)).tick_values(low, high)
    else:
        ticks = 1 + np.array(
            MaxNLocator(max_ticks, steps=[1, 2, 5, 10]).tick_values(low - 1, high - 1)
        )
    axis.set_ticks([tick for tick in ticks if low <= tick <= high])
    axis.set_ticks([], minor=True)
    axis.set_major_formatter("{x:g}×")


class _Span(NamedTuple):
    """A bar from one speed-up to another, and the share of the ceiling at its end."""

    label: str
    start: float
    end: float
    share: float
    colour: str | None = None


def _draw_spans(axes: Axes, labels: list[str], spans: list[_Span]) -> None:
    for label, start, end, share, colour in spans:
        place, colour = labels.index(label), colour or (_GAIN if end >= start else _LOSS)
        axes.barh(place, end - start, left=start, color=colour, edgecolor=colour, height=0.65)
        text = f" {end / start:.2f}×"
        if not math.isnan(share):
            text += f", {share:.0f}%"
        axes.text(max(start, end), place, text, va="center", fontsize=8)
    ends = [1.0, *(end for span in spans for end in (span.start, span.end))]
    room = 0.35 if all(math.isnan(span.share) for span in spans) else 0.6
    spread = max(max(ends) / min(ends), 1.2)
    axes.set_xscale("log")
    axes.set_xlim(min(ends) / spread**0.05, max(ends) * spread**room)
    _mark_ratios(axes.xaxis, *axes.get_xlim(), max_ticks=4)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_ylim(len(labels) - 0.4, -0.6)


def _speedup_bars(machine: Machine, title: str, rows: pd.DataFrame, cumulative: bool) -> Figure:
    """Draws a panel per operation. With `cumulative`, a bar starts where the one above ends."""
    labels = list(rows[rows.over.notna()].sort_values("arm_number").step.unique())
    if cumulative:
        labels.append("overall")
    works = list(rows.groupby("work"))
    down, across = grid_shape(len(works))
    width = max(7.0, 2.9 * across + 0.075 * max(map(len, labels)))
    figure = Figure(figsize=(width, down * (0.9 + 0.27 * len(labels)) + 1), layout="constrained")
    several_engines = len(rows[["backend", "threads"]].drop_duplicates()) > 1
    for i, (_, steps) in enumerate(works):
        first = steps.iloc[0]
        facts = [first.operation, first.workload]
        if several_engines:
            facts.append(first.on)
        if rows.timing.nunique() > 1:
            facts.append(first.timing)
        if pd.notna(first.share):
            facts.append(f"from {first.share:.0f}%")
        axes = figure.add_subplot(down, across, i + 1)
        set_panel_title(axes, label_of(*facts), fontsize=10)
        spans = []
        for row in steps.dropna(subset=["speedup", "overall"]).to_dict("records"):
            start = row["overall"] / row["speedup"] if cumulative else 1
            spans.append(_Span(row["step"], start, start * row["speedup"], row["share"]))
        if cumulative and pd.notna(overall := steps.overall.iloc[-1]):
            spans.append(_Span("overall", 1, overall, steps.share.iloc[-1], _TOTAL))
        _draw_spans(axes, labels, spans)
        if not spans:
            axes.text(0.5, 0.5, "a cell was skipped", ha="center", transform=axes.transAxes)
        axes.set_yticks(range(len(labels)), labels if i % across == 0 else [""] * len(labels))
    where = (
        ""
        if several_engines
        else f", on {device(machine, rows.backend.iloc[0], rows.threads.iloc[0])}"
    )
    add_title(figure, title)
    if rows.share.notna().any():
        where += ", and its share of the ceiling"
    figure.supxlabel(f"throughput over that of {rows.step.iloc[0]}{where}", fontsize=10)
    return figure


def _speedup_curves(machine: Machine, title: str, cells: pd.DataFrame) -> Figure:
    """Draws the speed-up over the base against the batch size, a panel per operation."""
    base = cells[cells.over.isna()]
    rows = cells[cells.over.notna()].merge(
        base[["work", "batch", "ops_per_second"]], on=["work", "batch"], suffixes=("", "_base")
    )
    where = devices(machine, rows)
    timings = rows.timing.where(rows.timing != "kernel", "default").str.replace("_", " ")
    names = map(label_of, rows.step, rows.workload, timings)
    rows["curve"] = [f"{name} ({engine})" for name, engine in zip(names, where, strict=True)]
    curves = list(rows.sort_values("arm_number", kind="stable").curve.unique())
    figure, panels = new_panels(rows.operation.unique(), len(curves))
    for operation, axes in panels.items():
        of_operation = rows[rows.operation == operation]
        ratios = of_operation.ops_per_second / of_operation.ops_per_second_base
        for label, curve in of_operation.groupby("curve", sort=False):
            axes.plot(
                curve.batch, ratios[curve.index], label=label, **curve_style(curves.index(label))
            )
        axes.axhline(1, color="black", linewidth=0.8)
        axes.set_yscale("log")
        axes.set_ylim(min(ratios.min(), 1) / 1.1, max(ratios.max(), 1) * 1.1)
        _mark_ratios(axes.yaxis, *axes.get_ylim(), max_ticks=8)
    return finish(figure, f"{title}. Throughput over that of {base.step.iloc[0]}", "speed-up")


def figures(study: StudyResults) -> dict[str, Figure]:
    cells = ceiling.with_shares(study.cells, study.inspection)
    machine, title = study.machine, study.runs[0].title
    all_sizes = with_arms(measured(cells[cells.timing != "table"]), study.runs[0].arms)
    drawn = {}
    for section, peaks in speedup_rows(study, cells).groupby("section", sort=False):
        if peaks.speedup.isna().all():
            continue
        section_cells = all_sizes[all_sizes.section == section]
        if section == "ladder":
            drawn["waterfall"] = _speedup_bars(machine, title, peaks, cumulative=True)
        elif section in ("leave_one_out", "grid") or section_cells.batch.nunique() < 2:
            drawn[str(section)] = _speedup_bars(machine, title, peaks, cumulative=False)
        else:
            drawn[str(section)] = _speedup_curves(machine, title, section_cells)
    return drawn
