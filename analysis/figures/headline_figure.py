"""Draws the headline: each operation's measured rates beside the published one."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from gapsbench.analysis.figures.drawing import add_title, label_of
from gapsbench.analysis.tables.table import Table


def _label_ratios(axes: Axes, data: pd.DataFrame) -> None:
    """Writes each row's ratio at the right, also per SM and clock to allow for a newer card."""
    pairs = zip(data.first_ratio, data.first_ratio_per_sm_and_clock, strict=True)
    texts = ["" if pd.isna(scaled) else f"{ratio:.3g}× ({scaled:.3g}×)" for ratio, scaled in pairs]
    if any(texts):
        side = axes.secondary_yaxis("right")
        side.set_ticks(range(len(texts)), texts)
        side.set_ylabel("first variant over published\n(per SM and clock)")


def draw(headline: Table) -> Figure:
    """Draws the headline with dots, since a bar's length means nothing on a logarithmic axis."""
    data, headings = headline.data, {column.key: column.heading for column in headline.columns}
    figure = Figure(figsize=(9, 1.7 + 0.3 * len(data)), layout="constrained")
    axes, positions = figure.add_subplot(xscale="log"), range(len(data))
    styles = {"published": ("k", "*", "published, on the papers' own hardware")}
    for key, colour, marker in (("first", "C0", "o"), ("other", "C1", "s")):
        styles[key] = colour, marker, headings[key].lower() or headings[f"{key}_rate"]
    rates = data[[f"{key}_ops_per_second" for key in styles]].astype(float)
    axes.hlines(positions, rates.min(axis=1), rates.max(axis=1), "lightgrey", zorder=1)
    for key, (colour, marker, label) in styles.items():
        if (values := rates[f"{key}_ops_per_second"]).notna().any():
            axes.scatter(
                values,
                positions,
                color=colour,
                marker=marker,
                label=label,
                zorder=3 if key == "published" else 2,
            )
    axes.set_yticks(positions, list(map(label_of, data.operation, data.workload, data.timing)))
    _label_ratios(axes, data)
    axes.set(xlabel="operations per second", ylim=(len(data) - 0.4, -0.6))
    axes.xaxis.set_major_formatter(EngFormatter())
    axes.grid(axis="x", alpha=0.3)
    add_title(figure, headline.title)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure
