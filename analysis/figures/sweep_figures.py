"""Draws throughput and latency against the batch size, and the shares of a batch's time."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from gapsbench.analysis.figures import drawing, names
from gapsbench.analysis.figures.curve_panels import draw_curves, line_styles
from gapsbench.analysis.figures.log_axes import COUNT, RATE, SECONDS, use_log_scale
from gapsbench.analysis.figures.row_panels import (
    draw_dots,
    draw_stacks,
    new_row_panels,
    write_values,
)
from gapsbench.analysis.statistics.cells import TIME_PARTS, measured
from gapsbench.analysis.statistics.study_results import StudyResults

_QUANTITIES = {
    "ops_per_second": ("Operations per second", RATE),
    "median_seconds": ("Latency of a batch", SECONDS),
}


def _published_points(study: StudyResults, cells: pd.DataFrame) -> pd.DataFrame:
    """Returns the paper's GPU rates of these operations, with the columns that cells have."""
    panels, points = dict(zip(cells.operation, cells.panel, strict=True)), []
    labels = names.variant_labels(study)
    if published := study.published:
        for row in published.rows:
            is_papers_gpu = row.backend != "cpu" and not row.platform
            if row.operation in panels and row.ops_per_second and is_papers_gpu:
                is_peak = row.batch and not row.only_at_batch
                variant = row.variant or ""
                kind = "published peak" if is_peak else "published"
                series = f"{names.label_of(kind, labels.get(variant, variant))} ({published.gpu})"
                points.append((panels[row.operation], series, row.batch, row.ops_per_second))
    data = pd.DataFrame(points, columns=["panel", "series", "batch", "ops_per_second"])
    data = data.astype({"batch": float, "ops_per_second": float})
    return data.assign(median_seconds=data.batch / data.ops_per_second)


def _curves(study: StudyResults, facts: list[str], quantity: str, cells: pd.DataFrame) -> Figure:
    """Draws a quantity against the batch size, with a panel for each operation."""
    y_label, tick_text = _QUANTITIES[quantity]
    figure, panels = draw_curves(cells, "batch", quantity, y_label)
    published = _published_points(study, cells).dropna(subset="batch")
    stars = line_styles(published.series, published=True)
    for (panel, label), points in published.groupby(["panel", "series"]):
        panels[str(panel)].plot(points.batch, points[quantity], **stars[str(label)])
    for axes in panels.values():
        use_log_scale(axes.xaxis, COUNT, base=2)
        use_log_scale(axes.yaxis, tick_text)
    if quantity == "ops_per_second":  # A CPU that ran at one size is a level to compare with.
        lone = cells[cells.backend != "cuda"].drop_duplicates(["panel", "series"], keep=False)
        styles = line_styles(cells.series)
        for cell in lone.to_dict("records"):
            level = panels[cell["panel"]].axhline(cell[quantity], **styles[cell["series"]])
            level.set(marker="", linewidth=0.5)
    return drawing.finish(figure, "Batch size", facts, [*cells.series, *published.series])


def _dots(study: StudyResults, facts: list[str], quantity: str, cells: pd.DataFrame) -> Figure:
    """Draws a quantity of sweeps that have one size each, with a row for each operation."""
    x_label, tick_text = _QUANTITIES[quantity]
    published = _published_points(study, cells).assign(is_published=True)
    rows = pd.concat([cells.assign(is_published=False), published], ignore_index=True)
    drawn = draw_dots(rows.assign(row=rows.panel).dropna(subset=quantity), quantity, tick_text)
    on_gpu = cells.backend == "cuda"
    sizes = cells.batch[on_gpu] if on_gpu.any() else cells.batch
    batch = f"a batch of {sizes.iloc[0]:,}" if sizes.nunique() == 1 else ""
    if batch and cells.batch.nunique() > 1:
        batch += " on the GPU"
    return drawing.finish(drawn.figure, x_label, [batch, *facts], rows.series)


def _shares(facts: list[str], cells: pd.DataFrame) -> Figure:
    """Draws a bar per operation and variant, in a panel for each batch size."""
    sizes = sorted(cells.batch.unique())
    titles = [f"batch of {size:,}" for size in sizes]
    figure, panels, places = new_row_panels(cells.row, titles, value_width=0.5)
    for axes, size in zip(panels, sizes, strict=True):
        rows = cells[cells.batch == size]
        shares = {part: 100 * rows[f"{part}_seconds"] / rows.median_seconds for part in TIME_PARTS}
        middles = [places[row] for row in rows.row]
        draw_stacks(axes, middles, pd.DataFrame(shares))
        write_values(axes, middles, (SECONDS(float(f"{t:.3g}")) for t in rows.median_seconds))
        axes.set(xlim=(0, 100), xticks=[0, 50, 100])
    label = "Share of the latency in %, with the latency beside each bar"
    return drawing.finish(figure, label, facts, TIME_PARTS)


def _timed_cells(study: StudyResults) -> pd.DataFrame:
    """Returns the measured cells, without the times that it took to build tables."""
    return measured(study.cells[study.cells.timing != "table"])


def _pages(study: StudyResults, quantity: str) -> list[Figure]:
    if (cells := _timed_cells(study)).empty:
        return []
    cells, facts = names.with_panels_and_series(study, cells)
    draw = _curves if cells.duplicated(["panel", "series"]).any() else _dots
    return drawing.pages(partial(draw, study, facts, quantity), cells, "panel", "series")


def throughput(study: StudyResults) -> dict[str, Figure]:
    return drawing.numbered("throughput", _pages(study, "ops_per_second"))


def throughput_and_latency(study: StudyResults) -> dict[str, Figure]:
    return throughput(study) | drawing.numbered("latency", _pages(study, "median_seconds"))


def time_shares(study: StudyResults) -> dict[str, Figure]:
    """Draws the parts of the end-to-end time at the four largest batch sizes."""
    if (cells := _timed_cells(study).dropna(subset="kernel_seconds")).empty:
        return {}
    cells = cells[cells.batch.isin(sorted(cells.batch.unique())[-4:])]
    cells, facts = names.with_panels_and_series(study, cells)
    bars = cells.assign(row=cells.panel + ", " + cells.series).drop(columns="series")
    return drawing.numbered("shares", drawing.pages(partial(_shares, facts), bars, "panel", "row"))
