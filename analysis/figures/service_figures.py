"""Draws the figures of the view `service`: throughput and latency against the load."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from gapsbench.analysis.figures import drawing
from gapsbench.analysis.statistics.cells import measured
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.notes import device
from gapsbench.analysis.tables.service import LOAD, WORK, with_load_columns

_DRAWN_SHARE = 0.99  # Of frames answered. With fewer, a latency shows only when the wait ended.
_AXES = {
    "rate": "offered items per second",
    "connections": "connections",
    "packing": "items in a frame",
}


def _figure(data: pd.DataFrame, axis: str, heading: str) -> Figure:
    keys = [key for key in (*WORK, *LOAD) if key != axis]
    named = [key for key in keys if data[key].nunique() > 1] or ["variant"]
    lines = data.groupby(keys, sort=False)
    figure = Figure(figsize=(11, 4 + 0.1 * lines.ngroups), layout="constrained")
    quantities = {"ops_per_second": "items per second", "median_seconds": "median latency"}
    quantities["p99_seconds"] = "99th percentile"
    for axes, (quantity, label) in zip(figure.subplots(1, 3), quantities.items(), strict=True):
        for number, (_, line) in enumerate(lines):
            facts = ((key, line[key].iloc[0]) for key in named)
            name = ", ".join(value if key in WORK else f"{key} {value}" for key, value in facts)
            is_whole = line.answered >= _DRAWN_SHARE * line.planned * (quantity != "ops_per_second")
            axes.plot(
                line[axis],
                line[quantity].where(is_whole & (line[quantity] > 0)),
                **drawing.style(number),
                label=name,
            )
        drawing.scale_values(axes, "s" * (quantity != "ops_per_second"))
        axes.set_title(label)
    drawing.finish(figure, heading, "")
    for axes in figure.axes:
        axes.set(xlabel=_AXES[axis], xscale="log")
        axes.xaxis.set_major_formatter(EngFormatter())
        if data[axis].max() < 100 * data[axis].min():
            axes.set_xticks(sorted(data[axis].unique()))
        axes.minorticks_off()
    return figure


def figures(study: StudyResults) -> dict[str, Figure]:
    """One for each of rate, connections and packing that some line sweeps."""
    machine, runs, cells = study.machine, study.runs, study.cells
    data, drawn = measured(with_load_columns(cells)), {}
    heading = f"{runs[0].title} ({device(machine, 'cuda') if machine.gpu else machine.cpu})"
    for axis in _AXES:
        others = [data[key] for key in (*WORK, *LOAD) if key != axis]
        swept = (data[axis].groupby(others).transform("nunique") > 1) & (data[axis] > 0)
        if swept.any():
            drawn[axis] = _figure(data[swept].sort_values(axis, kind="stable"), axis, heading)
        data = data[~swept]
    return drawn
