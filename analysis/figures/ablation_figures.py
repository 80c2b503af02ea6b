"""Draws a ladder as a waterfall, and a figure for each section of an ablation."""

from functools import partial

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gapsbench.analysis.figures import drawing, names
from gapsbench.analysis.figures.curve_panels import draw_curves
from gapsbench.analysis.figures.log_axes import COUNT, RATIO, use_log_scale
from gapsbench.analysis.figures.row_panels import BAR_HEIGHT, new_row_panels, write_values
from gapsbench.analysis.statistics import ceiling
from gapsbench.analysis.statistics.cells import measured
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.ablations import speedup_rows, with_arms

_OVERALL = "overall"
_BAR_STYLES = dict(zip(["faster", "slower", _OVERALL], drawing.BAR_STYLES, strict=False))


def _bars(rows: pd.DataFrame, cumulative: bool) -> pd.DataFrame:
    """Returns a bar from `start` to `end` for each step, and for a ladder one for all its steps.

    The steps of a ladder are `cumulative`: each bar starts where the one above it ends.
    """
    steps = rows[rows.over.notna()].sort_values(["work", "arm_number"])
    repeats = steps.groupby(["work", "step"]).cumcount()  # A ladder may make one change twice.
    steps["step"] += repeats.map(lambda count: f" ({count + 1})" if count else "")
    start = steps.overall / steps.speedup if cumulative else 1
    kind = steps.speedup.map(lambda speedup: "slower" if speedup < 1 else "faster")
    bars = steps.assign(start=start, end=start * steps.speedup, kind=kind)
    if not cumulative:
        return bars
    tops = bars.groupby("work").tail(1)
    last = bars.arm_number.max() + 1
    totals = tops.assign(step=_OVERALL, kind=_OVERALL, start=1, end=tops.overall, arm_number=last)
    return pd.concat([bars, totals], ignore_index=True)


def _draw_panel(axes: Axes, places: dict[str, float], all_bars: pd.DataFrame) -> None:
    bars = all_bars.dropna(subset=["start", "end"])
    for kind, of_kind in bars.groupby("kind"):
        middles, lengths = of_kind.step.map(places), of_kind.end - of_kind.start
        axes.barh(middles, lengths, BAR_HEIGHT, of_kind.start, label=kind, **_BAR_STYLES[str(kind)])
    texts = [
        "skipped"
        if pd.isna(ratio)
        else f"{ratio:.2f}×" + ("" if pd.isna(share) else f", {share:.0f}%")
        for ratio, share in zip(all_bars.end / all_bars.start, all_bars.share, strict=True)
    ]
    write_values(axes, all_bars.step.map(places), texts)
    axes.axvline(1, color="black", linewidth=0.6)
    use_log_scale(axes.xaxis, RATIO)


def _bar_figure(label: str, facts: list[str], bars: pd.DataFrame) -> Figure:
    works = [of_work for _, of_work in bars.groupby("work")]
    figure, panels, places = new_row_panels(
        bars.sort_values("arm_number").step,
        [of_work.panel.iloc[0] for of_work in works],
        value_width=0.65 if bars.share.notna().any() else 0.4,
    )
    for axes, of_work in zip(panels, works, strict=True):
        _draw_panel(axes, places, of_work)
    return drawing.finish(figure, label, facts, _BAR_STYLES)


def _speedup_bars(study: StudyResults, rows: pd.DataFrame, cumulative: bool) -> list[Figure]:
    """Draws a panel for each operation, with a bar for each step at its best batch size."""
    differing, facts = names.conditions(study, rows)
    first_shares = rows.groupby("work").share.transform(lambda shares: shares.iloc[0])
    starts = ["" if pd.isna(share) else f"from {share:.0f}%" for share in first_shares]
    operations = names.operation_names(study, rows.operation)
    rows = rows.assign(panel=list(map(names.label_of, operations, differing, starts)))
    label = f"Throughput over that of {rows.step.iloc[0]}"
    if rows.share.notna().any():
        label += ", and share of the ceiling in %"
    return drawing.pages(
        partial(_bar_figure, label, facts), _bars(rows, cumulative), "work", "step"
    )


def _curve_figure(facts: list[str], rows: pd.DataFrame) -> Figure:
    figure, panels = draw_curves(rows, "batch", "speedup", "Speed-up")
    for axes in panels.values():
        axes.axhline(1, color="black", linewidth=0.6, zorder=1)
        use_log_scale(axes.xaxis, COUNT, base=2)
        use_log_scale(axes.yaxis, RATIO)
    return drawing.finish(figure, "Batch size", facts, rows.series)


def _speedup_curves(study: StudyResults, cells: pd.DataFrame) -> list[Figure]:
    """Draws the speed-up over the base against the batch size, with a panel for each operation."""
    base = cells[cells.over.isna()]
    rows = cells[cells.over.notna()].merge(
        base[["work", "batch", "ops_per_second"]], on=["work", "batch"], suffixes=("", "_base")
    )
    rows = rows.assign(speedup=rows.ops_per_second / rows.ops_per_second_base, variant=rows.step)
    rows, facts = names.with_panels_and_series(study, rows)
    draw = partial(_curve_figure, [f"speed-ups over {base.step.iloc[0]}", *facts])
    return drawing.pages(draw, rows, "panel", "series")


def _with_paper_names(study: StudyResults, rows: pd.DataFrame) -> pd.DataFrame:
    """Names each step as the paper names the variant that it leads to, if it does."""
    labels = names.step_names(study)
    pairs = zip(rows.variant, rows.step, strict=True)
    return rows.assign(step=[labels.get(variant, step) for variant, step in pairs])


def figures(study: StudyResults) -> dict[str, Figure]:
    cells = ceiling.with_shares(study.cells, study.inspection)
    all_sizes = with_arms(measured(cells[cells.timing != "table"]), study.runs[0].arms)
    all_peaks = _with_paper_names(study, speedup_rows(study, cells))
    drawn: dict[str, Figure] = {}
    for section, peaks in all_peaks.groupby("section", sort=False):
        if peaks.speedup.isna().all():
            continue
        section_cells = all_sizes[all_sizes.section == section]
        has_curves = section_cells.duplicated(["work", "variant"]).any()
        if section == "ladder":
            drawn |= drawing.numbered("waterfall", _speedup_bars(study, peaks, cumulative=True))
        elif section in ("leave_one_out", "grid") or not has_curves:
            drawn |= drawing.numbered(str(section), _speedup_bars(study, peaks, cumulative=False))
        else:
            drawn |= drawing.numbered(str(section), _speedup_curves(study, section_cells))
    return drawn
