"""Draws the figures of the view `service`: throughput and latency against the load."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from gapsbench.analysis.figures import drawing, names
from gapsbench.analysis.figures.curve_panels import draw_curves
from gapsbench.analysis.figures.log_axes import RATE, SECONDS, use_log_scale
from gapsbench.analysis.statistics.cells import measured
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.service import LOAD_KEYS, WORK_KEYS, with_load_columns

# A latency is drawn only if this share of the frames was answered. With fewer, it would only show
# when the clients stopped waiting.
_MIN_ANSWERED = 0.99
_LOAD_AXES = {
    "rate": "Offered items per second",
    "connections": "Connections",
    "packing": "Items in a frame",
}
_QUANTITIES = {
    "ops_per_second": ("Items per second", RATE),
    "median_seconds": ("Median latency", SECONDS),
    "p99_seconds": ("99th percentile of the latency", SECONDS),
}


def _figure(axis: str, facts: list[str], data: pd.DataFrame) -> Figure:
    """Draws throughput, median latency and 99th percentile against one setting of the load."""
    is_answered = data.answered >= _MIN_ANSWERED * data.planned
    by_quantity = [
        data.assign(
            panel=title,
            value=data[key].where((data[key] > 0) & (is_answered | (key == "ops_per_second"))),
        )
        for key, (title, _) in _QUANTITIES.items()
    ]
    figure, panels = draw_curves(pd.concat(by_quantity), axis, "value", "")
    for title, tick_text in _QUANTITIES.values():
        use_log_scale(panels[title].xaxis, RATE)
        use_log_scale(panels[title].yaxis, tick_text)
    return drawing.finish(figure, _LOAD_AXES[axis], facts, data.series)


def _pages(study: StudyResults, data: pd.DataFrame, axis: str) -> list[Figure]:
    """Names each curve by the settings in which the curves differ, and draws them."""
    keys = [key for key in (*WORK_KEYS, *LOAD_KEYS) if key != axis]
    texts = {key: data[key] if key in WORK_KEYS else f"{key} " + data[key].map(str) for key in keys}
    differing = [key for key in keys if data[key].nunique() > 1] or ["variant"]
    facts = [names.label_of(data[key].iloc[0]) for key in WORK_KEYS if key not in differing]
    data = data.assign(series=list(map(names.label_of, *(texts[key] for key in differing))))
    if data.is_total.any():
        facts.append("latencies of the slowest operation")
    draw = partial(_figure, axis, [*facts, *names.hardware(study, data)])
    return drawing.pages(draw, data, "series")


def _with_named_totals(data: pd.DataFrame) -> pd.DataFrame:
    """Names operations that were loaded together: by their number, unless that is ambiguous."""
    totals = data.together[data.is_total]
    if totals.nunique() > 1:
        texts = [f"{operations.replace(',', ' and ')} together" for operations in totals]
    else:
        texts = [f"{operations.count(',') + 1} operations together" for operations in totals]
    data = data.copy()
    data.loc[totals.index, "operation"] = texts
    return data


def figures(study: StudyResults) -> dict[str, Figure]:
    """Draws a figure for each of rate, connections and packing that the study varies."""
    data = _with_named_totals(measured(with_load_columns(study.cells)))
    drawn: dict[str, Figure] = {}
    for axis in _LOAD_AXES:
        others = [data[key] for key in (*WORK_KEYS, *LOAD_KEYS) if key != axis]
        swept = (data[axis].groupby(others).transform("nunique") > 1) & (data[axis] > 0)
        if swept.any():
            drawn |= drawing.numbered(axis, _pages(study, data[swept], axis))
        data = data[~swept]
    return drawn
