"""A ladder as a waterfall, and a figure for each section of an ablation."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator

from gapsbench.analysis.figures.drawing import add_title, finish, label_of, panels_of, style
from gapsbench.analysis.statistics import ceiling
from gapsbench.analysis.statistics.cells import measured
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.ablations import steps, with_arms
from gapsbench.analysis.tables.notes import device
from gapsbench.results.schema import Machine

_GAIN, _LOSS, _TOTAL = "#1b7837", "#b2182b", "#607d8b"


def _mark_ratios(axis: Axis, low: float, high: float, most: int) -> None:
    """Round ratios on a logarithmic axis, with 1 among them."""
    if high / low > most:
        ticks = LogLocator(subs=(1, 2, 5) if high / low < 40 else (1, 3)).tick_values(low, high)
    else:
        ticks = 1 + np.array(MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low - 1, high - 1))
    axis.set_ticks([tick for tick in ticks if low <= tick <= high])
    axis.set_ticks([], minor=True)
    axis.set_major_formatter("{x:g}×")


class _Span(NamedTuple):
    label: str
    start: float
    end: float
    share: float
    colour: str | None = None


def _bars(axes: Axes, labels: list[str], spans: list[_Span]) -> None:
    for label, start, end, share, colour in spans:
        place, colour = labels.index(label), colour or (_GAIN if end >= start else _LOSS)
        axes.barh(place, end - start, left=start, color=colour, edgecolor=colour, height=0.65)
        text = f" {end / start:.2f}×" + f", {share:.0f}%" * (not math.isnan(share))
        axes.text(max(start, end), place, text, va="center", fontsize=8)
    ends = [1.0, *(end for span in spans for end in (span.start, span.end))]
    room = 0.35 if all(math.isnan(span.share) for span in spans) else 0.6
    spread = max(max(ends) / min(ends), 1.2)
    axes.set_xscale("log")
    axes.set_xlim(min(ends) / spread**0.05, max(ends) * spread**room)
    _mark_ratios(axes.xaxis, *axes.get_xlim(), most=4)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_ylim(len(labels) - 0.4, -0.6)


def _speedups(machine: Machine, title: str, rows: pd.DataFrame, cumulative: bool) -> Figure:
    """A panel per operation. A ladder's bars each start where the one above ends."""
    labels = [
        *rows[rows.over.notna()].sort_values("place").step.unique(),
        *["overall"] * cumulative,
    ]
    works = list(rows.groupby("work"))
    across = 3 if len(works) in (5, 6, 9) else min(4, len(works))
    down = math.ceil(len(works) / across)
    width = max(7.0, 2.9 * across + 0.075 * max(map(len, labels)))
    figure = Figure(figsize=(width, down * (0.9 + 0.27 * len(labels)) + 1), layout="constrained")
    several = len(rows[["backend", "threads"]].drop_duplicates()) > 1
    for i, (_, own) in enumerate(works):
        first = own.iloc[0]
        facts = [first.on] * several + [first.timing] * (rows.timing.nunique() > 1)
        facts += [f"from {first.share:.0f}%"] * bool(pd.notna(first.share))
        axes = figure.add_subplot(down, across, i + 1)
        axes.set_title(label_of(first.operation, first.workload, *facts), fontsize=10)
        spans = []
        for row in own.dropna(subset=["speedup", "overall"]).to_dict("records"):
            start = row["overall"] / row["speedup"] if cumulative else 1
            spans.append(_Span(row["step"], start, start * row["speedup"], row["share"]))
        if cumulative and pd.notna(overall := own.overall.iloc[-1]):
            spans.append(_Span("overall", 1, overall, own.share.iloc[-1], _TOTAL))
        _bars(axes, labels, spans)
        if not spans:
            axes.text(0.5, 0.5, "a cell was skipped", ha="center", transform=axes.transAxes)
        axes.set_yticks(range(len(labels)), labels if i % across == 0 else [""] * len(labels))
    where = "" if several else f", on {device(machine, rows.backend.iloc[0], rows.threads.iloc[0])}"
    add_title(figure, title)
    where += ", and its share of the ceiling" * bool(rows.share.notna().any())
    figure.supxlabel(f"throughput over that of {rows.step.iloc[0]}{where}", fontsize=10)
    return figure


def _over_batch(machine: Machine, title: str, cells: pd.DataFrame) -> Figure:
    """Each variant's throughput over that of the base at the same size. A panel per operation."""
    base = cells[cells.over.isna()]
    rows = cells[cells.over.notna()].merge(
        base[["work", "batch", "ops_per_second"]], on=["work", "batch"], suffixes=("", "_base")
    )
    where = [device(machine, b, n) for b, n in zip(rows.backend, rows.threads, strict=True)]
    timings = rows.timing.where(rows.timing != "kernel", "default").str.replace("_", " ")
    names = map(label_of, rows.step, rows.workload, timings)
    rows["line"] = [f"{name} ({engine})" for name, engine in zip(names, where, strict=True)]
    lines = list(rows.sort_values("place", kind="stable").line.unique())
    figure, panels = panels_of(rows, len(lines))
    for operation, axes in panels.items():
        here = rows[rows.operation == operation]
        ratios = here.ops_per_second / here.ops_per_second_base
        for label, line in here.groupby("line", sort=False):
            axes.plot(line.batch, ratios[line.index], label=label, **style(lines.index(label)))
        axes.axhline(1, color="black", linewidth=0.8)
        axes.set_yscale("log")
        axes.set_ylim(min(ratios.min(), 1) / 1.1, max(ratios.max(), 1) * 1.1)
        _mark_ratios(axes.yaxis, *axes.get_ylim(), most=8)
    return finish(figure, f"{title}. Throughput over that of {base.step.iloc[0]}", "speed-up")


def figures(study: StudyResults) -> dict[str, Figure]:
    """By the ending of their file names."""
    machine, runs, cells = (
        study.machine,
        study.runs,
        ceiling.with_shares(study.cells, study.inspection),
    )
    figures, run = {}, runs[0]
    lines = with_arms(runs, measured(cells[cells.timing != "table"]))
    for section, rows in steps(runs, cells).groupby("section", sort=False):
        own = lines[lines.section == section]
        if rows.speedup.isna().all():
            continue
        if section == "ladder":
            figures["waterfall"] = _speedups(machine, run.title, rows, cumulative=True)
        elif section in ("leave_one_out", "grid") or own.batch.nunique() < 2:
            figures[str(section)] = _speedups(machine, run.title, rows, cumulative=False)
        else:
            figures[str(section)] = _over_batch(machine, run.title, own)
    return figures
