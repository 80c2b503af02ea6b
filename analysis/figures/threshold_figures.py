"""Draws the figures of the view `threshold`: where the GPU's latency crosses each CPU engine's."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from gapsbench.analysis.figures import drawing, names
from gapsbench.analysis.figures.curve_panels import draw_curves, line_styles
from gapsbench.analysis.figures.log_axes import COUNT, SECONDS, use_log_scale
from gapsbench.analysis.statistics.cells import measured
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.thresholds import estimates

_RING: dict[str, Any] = {
    "marker": "o",
    "markersize": 8,
    "fillstyle": "none",
    "linestyle": "",
    "zorder": 3,
}
_RING_LABEL = "measured η"


def _crossings(
    found: pd.DataFrame, published: dict[str, int], facts: list[str], cells: pd.DataFrame
) -> Figure:
    """Draws each engine's latency, and a ring in its colour on the GPU's curve at its η."""
    figure, panels = draw_curves(cells, "batch", "median_seconds", "Latency of a batch")
    styles, legend = line_styles(cells.series), [*cells.series]
    keys = ["operation", "backend", "threads", "variant"]
    for ring in found.merge(cells[[*keys, "panel", "series"]].drop_duplicates()).to_dict("records"):
        gpu = cells[(cells.panel == ring["panel"]) & (cells.backend == "cuda")].sort_values("batch")
        if len(gpu):
            axes, height = (
                panels[ring["panel"]],
                np.interp(ring["eta"], gpu.batch, gpu.median_seconds),
            )
            axes.plot([], [], color="black", label=_RING_LABEL, **_RING)
            axes.plot(ring["eta"], height, color=styles[ring["series"]]["color"], **_RING)
    legend.append(_RING_LABEL)
    for operation, panel in dict(zip(cells.operation, cells.panel, strict=True)).items():
        if eta := published.get(operation):
            legend.append(f"published η = {eta}")
            panels[panel].axvline(eta, color="black", linestyle=":", label=legend[-1])
        use_log_scale(panels[panel].xaxis, COUNT)
        use_log_scale(panels[panel].yaxis, SECONDS)
    return drawing.finish(figure, "Batch size", facts, legend)


def figures(study: StudyResults) -> dict[str, Figure]:
    """Draws a figure for each variant against one thread, and then against more threads.

    The first of them is the paper's own comparison, so only that one has the published η.
    """
    cells = measured(study.cells)
    found = estimates(study.cells).dropna(subset="eta")
    on_gpu, is_library = cells.backend == "cuda", cells.library.notna()
    rows = study.published.rows if study.published else []
    published = {row.operation: row.batch for row in rows if row.batch}
    drawn: list[Figure] = []
    for threads in sorted(cells.threads[~on_gpu].unique()) or [1]:
        for variant in cells.variant[~is_library].unique().tolist() or [None]:
            is_shown = (is_library | (cells.variant == variant)) & (
                on_gpu | (cells.threads == threads)
            )
            if not is_shown.any():
                continue
            shown, facts = names.with_panels_and_series(study, cells[is_shown])
            own = found[found.gpu_variant == variant]
            draw = partial(_crossings, own, {} if drawn else published, facts)
            drawn += drawing.pages(draw, shown, "panel")
    return drawing.numbered("latency", drawn)
