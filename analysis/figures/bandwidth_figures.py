"""Draws the figures of the view `bandwidth`: Gbit/s and speed-up, against the data's size."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from gapsbench.analysis.figures import drawing
from gapsbench.analysis.statistics.cells import measured
from gapsbench.analysis.statistics.published import with_published
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.bandwidth import CURVE_KEYS, rows_with_ratios, size_text
from gapsbench.analysis.tables.notes import device
from gapsbench.results.schema import StudyRun


def _draw_curves(axes: Axes, cells: pd.DataFrame, curves: list[Any], quantity: str) -> None:
    for key, curve in cells.groupby(CURVE_KEYS, sort=False):
        _, kind, variant, on, timing = map(str, key)
        on_gpu = on == "GPU"
        facts = [variant, kind] if curve.library.isna().all() else [kind]
        facts += [timing.replace("_", " ") if on_gpu else on]
        curve = curve.sort_values("bytes")
        axes.plot(
            curve.bytes,
            curve[quantity],
            **drawing.curve_style(curves.index(key[1:])),
            linestyle="-" if on_gpu else ":",
            label=drawing.label_of(*facts),
        )


def _finish(figure: Figure, heading: str, label: str, by_length: bool) -> Figure:
    drawing.finish(figure, heading, label)
    for axes in figure.axes:
        drawing.use_log_y_axis(axes, "")
        axes.minorticks_off()
        axes.xaxis.set_major_locator(LogLocator(4, numticks=12 if len(figure.axes) == 1 else 5))
        axes.set_xlabel("length of a message" if by_length else "size of the data")
        axes.xaxis.set_major_formatter(lambda value, _place: size_text(value))
        axes.yaxis.set_major_formatter("{x:,g}")
    return figure


def _speedup_panels(
    run: StudyRun, cells: pd.DataFrame, curves: list[Any], cpu_engines: dict[str, str]
) -> Figure:
    """Draws a panel per operation and CPU engine. The paper's points go with our CPU code."""
    pairs = {
        f"{op} over {name}": (op, key)
        for op in cells.operation.unique()
        for key, name in cpu_engines.items()
    }
    figure, panels = drawing.new_panels(pairs, len(curves))
    for (operation, key), axes in zip(pairs.values(), panels.values(), strict=True):
        of_operation = with_published(cells[cells.operation == operation], run.published)
        _draw_curves(axes, of_operation, curves, key)
        if key == "over_cpu" and len(published := of_operation.dropna(subset="published_speedup")):
            label = f"published ({published.published_machine.iloc[0]})"
            axes.plot(published.bytes, published.published_speedup, "k*", markersize=9, label=label)
    return figure


def figures(study: StudyResults) -> dict[str, Figure]:
    run = study.runs[0]
    rows, cpu_engines = rows_with_ratios(study.cells)
    rows = measured(rows)
    if rows.bytes.nunique() < 2:
        return {}
    curves = list(rows[CURVE_KEYS[1:]].drop_duplicates().itertuples(index=False, name=None))
    heading = f"{run.title} ({device(study.machine, run.backend)})"
    by_length = bool(rows.by_length.any())
    rates, panels = drawing.new_panels(rows.operation.unique(), len(curves))
    for operation, axes in panels.items():
        of_operation = rows[rows.operation == operation]
        _draw_curves(axes, of_operation, curves, "gbit")
        if len(copy := of_operation.dropna(subset="copy_gbit").drop_duplicates("bytes")):
            axes.plot(copy.bytes, copy.copy_gbit, "k--", label="ceiling: PCIe copies both ways")
    drawn = {"rate": _finish(rates, heading, "Gbit/s", by_length)}
    on_gpu = rows[rows.backend == "cuda"]
    if cpu_engines and len(on_gpu):
        drawn["speedup"] = _finish(
            _speedup_panels(run, on_gpu, curves, cpu_engines), heading, "speed-up", by_length
        )
    return drawn
