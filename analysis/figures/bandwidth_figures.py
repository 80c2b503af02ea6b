"""Draws the figures of the view `bandwidth`: Gbit/s and speed-up, against the data's size."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from gapsbench.analysis.figures import drawing, names
from gapsbench.analysis.figures.curve_panels import draw_curves, line_styles
from gapsbench.analysis.figures.log_axes import RATIO, use_log_scale
from gapsbench.analysis.statistics.cells import measured
from gapsbench.analysis.statistics.published import with_published
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.bandwidth import rows_with_ratios, size_text

_COPIES = "ceiling: PCIe copies both ways"


def _finish(figure: Figure, rows: pd.DataFrame, facts: list[str], further_series: str) -> Figure:
    for axes in figure.axes:
        use_log_scale(axes.xaxis, size_text, base=2)
    label = "Length of a message" if rows.by_length.any() else "Size of the data"
    return drawing.finish(figure, label, facts, [*rows.series, further_series])


def _rates(facts: list[str], rows: pd.DataFrame) -> Figure:
    figure, panels = draw_curves(rows, "bytes", "gbit", "Gbit/s")
    copies = rows.dropna(subset="copy_gbit").drop_duplicates(["panel", "bytes"])
    for panel, copy in copies.sort_values("bytes").groupby("panel"):
        panels[str(panel)].plot(copy.bytes, copy.copy_gbit, "k:", label=_COPIES)
    for axes in panels.values():
        use_log_scale(axes.yaxis, "{:,g}".format)
    return _finish(figure, rows, facts, _COPIES)


def _speedups(facts: list[str], rows: pd.DataFrame) -> Figure:
    figure, panels = draw_curves(rows, "bytes", "speedup", "Speed-up")
    label = ""
    for panel, points in rows.dropna(subset="published_speedup").groupby("panel"):
        label = f"published ({points.published_machine.iloc[0]})"
        style = line_styles([label], published=True)[label]
        panels[str(panel)].plot(points.bytes, points.published_speedup, **style)
    for axes in panels.values():
        use_log_scale(axes.yaxis, RATIO)
    return _finish(figure, rows, facts, label)


def _speedup_pages(
    study: StudyResults, on_gpu: pd.DataFrame, cpu_engines: dict[str, str]
) -> list[Figure]:
    """Draws a panel per operation and CPU engine. The paper's points go with our CPU code."""
    rows, facts = names.with_panels_and_series(study, with_published(on_gpu, study.published))
    by_engine = [
        rows.assign(
            panel=rows.panel + f" over {name}",
            speedup=rows[key],
            published_speedup=rows.published_speedup if key == "over_cpu" else None,
        )
        for key, name in cpu_engines.items()
    ]
    rows = pd.concat(by_engine, ignore_index=True).dropna(subset="speedup")
    draw = partial(_speedups, [*facts, f"over one thread of {study.machine.cpu}"])
    return drawing.pages(draw, rows, "panel", "series") if len(rows) else []


def figures(study: StudyResults) -> dict[str, Figure]:
    rows, cpu_engines = rows_with_ratios(study.cells)
    rows = measured(rows.assign(workload=rows.kind))
    if rows.bytes.nunique() < 2:
        return {}
    named, facts = names.with_panels_and_series(study, rows)
    drawn = drawing.numbered(
        "rate", drawing.pages(partial(_rates, facts), named, "panel", "series")
    )
    if cpu_engines and len(on_gpu := rows[rows.backend == "cuda"]):
        drawn |= drawing.numbered("speedup", _speedup_pages(study, on_gpu, cpu_engines))
    return drawn
