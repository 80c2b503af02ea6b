"""Draws a profile's figures: what a lane needs and its warp executes, and why warps wait."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gapsbench.analysis.figures.drawing import add_title, label_of, set_panel_title
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.notes import device
from gapsbench.analysis.tables.profiles import profiled_rows, stalls_of
from gapsbench.results.findings import WARP_SIZE

_SHOWN_STALLS = 7


def _bar_panels(data: pd.DataFrame, title: str, panels: int) -> tuple[Figure, list[Axes]]:
    """Makes panels side by side, which share a label for each row of the data."""
    figure = Figure(figsize=(12, 2 + 0.3 * len(data)), layout="constrained")
    row = list(figure.subplots(1, panels, sharey=True, squeeze=False)[0])
    row[0].set_yticks(range(len(data)), map(label_of, data.operation, data.variant, data.workload))
    row[0].set_ylim(len(data) - 0.4, -0.6)
    add_title(figure, title)
    return figure, row


def _work(data: pd.DataFrame, title: str) -> Figure:
    def relative(values: pd.Series) -> pd.Series:
        return values / values.groupby([data.operation, data.workload]).transform("first")

    panels = {
        "Multiplies that\na lane needs": (relative(data.multiplies), "{:.2f}×"),
        f"Active threads per\ninstruction, of {WARP_SIZE}": (data.active_threads, "{:.1f}"),
        "Instructions that\nits warp executes": (relative(data.executed), "{:.2f}×"),
        "Time": (relative(1 / data.ops_per_second), "{:.2f}×"),
    }
    panels = {name: panel for name, panel in panels.items() if panel[0].notna().any()}
    figure, row = _bar_panels(data, title, len(panels))
    colours = [f"C{number % 10}" for number in data.groupby("variant", sort=False).ngroup()]
    for axes, (name, (values, pattern)) in zip(row, panels.items(), strict=True):
        texts = ["" if pd.isna(value) else pattern.format(value) for value in values]
        axes.bar_label(
            axes.barh(range(len(data)), values.fillna(0), color=colours),
            texts,
            padding=2,
            fontsize=8,
        )
        set_panel_title(axes, name, fontsize=10)
        axes.margins(x=0.22)
    figure.supxlabel("× is relative to the operation's first variant", fontsize=10)
    return figure


def _stalls(data: pd.DataFrame, title: str) -> Figure:
    stalls = stalls_of(data).fillna(0)
    main = stalls[stalls.sum().nlargest(_SHOWN_STALLS).index]
    shown = main.assign(other=stalls.sum(axis=1) - main.sum(axis=1))
    figure, (axes,) = _bar_panels(data, title, 1)
    starts = shown.cumsum(axis=1) - shown
    for why in shown:
        axes.barh(range(len(data)), shown[why], left=starts[why], label=why)
    axes.set_xlabel("waiting warps per issued instruction")
    figure.legend(loc="outside lower center", ncols=4, frameon=False)
    return figure


def figures(study: StudyResults) -> dict[str, Figure]:
    data = profiled_rows(study)
    data = data[data.executed.notna()]
    title = f"{study.runs[0].title} ({device(study.machine, 'cuda')})"
    return {"work": _work(data, title), "stalls": _stalls(data, title)} if len(data) else {}
