"""Draws the figures of the view `service`: throughput and latency against the load."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from gapsbench.analysis.figures import drawing
from gapsbench.analysis.statistics.cells import measured
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.notes import device
from gapsbench.analysis.tables.service import LOAD_KEYS, WORK_KEYS, with_load_columns

# A latency is drawn only if this share of the frames was answered. With fewer, it would only show
# when the clients stopped waiting.
_MIN_ANSWERED = 0.99
_LOAD_AXES = {
    "rate": "offered items per second",
    "connections": "connections",
    "packing": "items in a frame",
}


def _figure(data: pd.DataFrame, axis: str, heading: str) -> Figure:
    """Draws throughput, median latency and 99th percentile against one setting of the load."""
    keys = [key for key in (*WORK_KEYS, *LOAD_KEYS) if key != axis]
    named = [key for key in keys if data[key].nunique() > 1] or ["variant"]
    curves = data.groupby(keys, sort=False)
    figure = Figure(figsize=(11, 4 + 0.1 * curves.ngroups), layout="constrained")
    quantities = {"ops_per_second": "items per second", "median_seconds": "median latency"}
    quantities["p99_seconds"] = "99th percentile"
    for axes, (quantity, label) in zip(figure.subplots(1, 3), quantities.items(), strict=True):
        is_latency = quantity != "ops_per_second"
        for number, (_, curve) in enumerate(curves):
            facts = ((key, curve[key].iloc[0]) for key in named)
            name = ", ".join(
                value if key in WORK_KEYS else f"{key} {value}" for key, value in facts
            )
            values = curve[quantity].where(curve[quantity] > 0)
            if is_latency:
                values = values.where(curve.answered >= _MIN_ANSWERED * curve.planned)
            axes.plot(curve[axis], values, **drawing.curve_style(number), label=name)
        drawing.use_log_y_axis(axes, "s" if is_latency else "")
        drawing.set_panel_title(axes, label)
    drawing.finish(figure, heading, "")
    for axes in figure.axes:
        axes.set(xlabel=_LOAD_AXES[axis], xscale="log")
        axes.xaxis.set_major_formatter(EngFormatter())
        if data[axis].max() < 100 * data[axis].min():
            axes.set_xticks(sorted(data[axis].unique()))
        axes.minorticks_off()
    return figure


def figures(study: StudyResults) -> dict[str, Figure]:
    """Draws a figure for each of rate, connections and packing that the study varies."""
    machine = study.machine
    data, drawn = measured(with_load_columns(study.cells)), {}
    heading = f"{study.runs[0].title} ({device(machine, 'cuda') if machine.gpu else machine.cpu})"
    for axis in _LOAD_AXES:
        others = [data[key] for key in (*WORK_KEYS, *LOAD_KEYS) if key != axis]
        swept = (data[axis].groupby(others).transform("nunique") > 1) & (data[axis] > 0)
        if swept.any():
            drawn[axis] = _figure(data[swept].sort_values(axis, kind="stable"), axis, heading)
        data = data[~swept]
    return drawn
