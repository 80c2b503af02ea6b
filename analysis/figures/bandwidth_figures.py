"""The figures of the view `bandwidth`: Gbit/s and speed-up, against the size of the data."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from gapsbench.analysis.figures import drawing
from gapsbench.analysis.statistics.cells import measured
from gapsbench.analysis.statistics.published import with_published
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.bandwidth import LINE, ratios, size_text
from gapsbench.analysis.tables.notes import device
from gapsbench.results.schema import StudyRun


def _draw(axes: Axes, cells: pd.DataFrame, lines: list[Any], quantity: str) -> None:
    for key, line in cells.groupby(LINE, sort=False):
        _, kind, variant, on, timing = map(str, key)
        on_gpu = on == "GPU"
        facts = [variant, kind] if line.library.isna().all() else [kind]
        facts += [timing.replace("_", " ") if on_gpu else on]
        line = line.sort_values("bytes")
        axes.plot(
            line.bytes,
            line[quantity],
            **drawing.style(lines.index(key[1:])),
            linestyle="-" if on_gpu else ":",
            label=drawing.label_of(*facts),
        )


def _finish(figure: Figure, heading: str, label: str, by_length: bool) -> Figure:
    drawing.finish(figure, heading, label)
    for axes in figure.axes:
        drawing.scale_values(axes, "")
        axes.minorticks_off()
        axes.xaxis.set_major_locator(LogLocator(4, numticks=12 if len(figure.axes) == 1 else 5))
        axes.set_xlabel("length of a message" if by_length else "size of the data")
        axes.xaxis.set_major_formatter(lambda value, _place: size_text(value))
        axes.yaxis.set_major_formatter("{x:,g}")
    return figure


def _speedups(
    run: StudyRun, cells: pd.DataFrame, lines: list[Any], rivals: dict[str, str]
) -> Figure:
    """A panel for each operation and CPU engine, and the paper's points in that of our own code."""
    pairs = {
        f"{op} over {name}": (op, key)
        for op in cells.operation.unique()
        for key, name in rivals.items()
    }
    figure, panels = drawing.panels_of(pd.DataFrame({"operation": list(pairs)}), len(lines))
    for (operation, key), axes in zip(pairs.values(), panels.values(), strict=True):
        here = with_published(cells[cells.operation == operation], run.published)
        _draw(axes, here, lines, key)
        if key == "over_cpu" and len(theirs := here.dropna(subset="published_speedup")):
            label = f"published ({theirs.published_machine.iloc[0]})"
            axes.plot(theirs.bytes, theirs.published_speedup, "k*", markersize=9, label=label)
    return figure


def figures(study: StudyResults) -> dict[str, Figure]:
    machine, runs, cells = study.machine, study.runs, study.cells
    own, rivals = ratios(cells)
    own = measured(own)
    if own.bytes.nunique() < 2:
        return {}
    lines = list(own[LINE[1:]].drop_duplicates().itertuples(index=False, name=None))
    heading = f"{runs[0].title} ({device(machine, runs[0].backend)})"
    by_length = bool(own.by_length.any())
    rates, panels = drawing.panels_of(own, len(lines))
    for operation, axes in panels.items():
        here = own[own.operation == operation]
        _draw(axes, here, lines, "gbit")
        if len(copy := here.dropna(subset="copy_gbit").drop_duplicates("bytes")):
            axes.plot(copy.bytes, copy.copy_gbit, "k--", label="ceiling: copies both ways")
    drawn = {"rate": _finish(rates, heading, "Gbit/s", by_length)}
    on_gpu = own[own.backend == "cuda"]
    if rivals and len(on_gpu):
        drawn["speedup"] = _finish(
            _speedups(runs[0], on_gpu, lines, rivals), heading, "speed-up", by_length
        )
    return drawn
