"""Draws the headline: each operation's measured rates beside the published one."""

import pandas as pd
from matplotlib.figure import Figure

from gapsbench.analysis.figures import drawing
from gapsbench.analysis.figures.log_axes import RATE
from gapsbench.analysis.figures.names import label_of
from gapsbench.analysis.figures.row_panels import draw_dots, write_values
from gapsbench.analysis.tables.table import Table


def draw(headline: Table) -> Figure:
    """Draws a row of dots for each row of the table, and beside it the ratio to the paper."""
    data, headings = headline.data, {column.key: column.heading for column in headline.columns}
    data = data.assign(row=list(map(label_of, data.operation, data.workload, data.timing)))
    series = {key: headings[key].lower() or headings[f"{key}_rate"] for key in ("first", "other")}
    series["published"] = "published, on the papers' own hardware"
    by_series = [
        data.assign(
            series=label,
            ops_per_second=data[f"{key}_ops_per_second"].astype(float),
            is_published=key == "published",
        )
        for key, label in series.items()
    ]
    dots = pd.concat(by_series, ignore_index=True).dropna(subset="ops_per_second")
    figure, (axes,), places = draw_dots(dots, "ops_per_second", RATE, wide=True)
    label = f"{headline.title}, in operations per second"
    if len(compared := data.dropna(subset="first_ratio_per_sm_and_clock")):
        ratios = compared.first_ratio, compared.first_ratio_per_sm_and_clock
        write_values(axes, compared.row.map(places), map("{:.3g}× ({:.3g}×)".format, *ratios))
        label += f". At the right: {series['first']} over published (per SM and clock)"
    return drawing.finish(figure, label, legend=series.values())
