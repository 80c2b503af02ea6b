"""Puts a paper's numbers beside the measured cells that they belong to."""

from collections.abc import Hashable
from typing import Any

import pandas as pd

from gapsbench.analysis.statistics.batch_sizes import compared_batches
from gapsbench.analysis.statistics.cells import CELL_KEYS
from gapsbench.results.published import Published, PublishedRow, tables
from gapsbench.results.schema import Machine, Origin, StudyRun

_NUMBERS = (
    "ops_per_second",
    "rsd_percent",
    "milliseconds",
    "microseconds",
    "cycles",
    "batch",
    "speedup",
    "gbit",
    "gain",
    "overall",
)
# Two cells are added up only if they agree in these columns.
_SUM_KEYS = ["variant", "backend", "threads", "timing", "compared_batch"]


def up_to_date(run: StudyRun) -> StudyRun:
    """Gives a run its paper's table as configs/ has it now, so that corrections reach it."""
    by_source = {table.source: table for table in tables().values()}
    current = run.published and by_source.get(run.published.source)
    return run.model_copy(update={"published": current}) if current else run


def _matching_row(published: Published | None, cell: dict[Hashable, Any]) -> PublishedRow | None:
    def matches(row: PublishedRow) -> bool:
        return (
            row.operation == cell["operation"]
            and row.variant in (None, cell["variant"])
            and (row.batch == cell["batch"] or not row.only_at_batch)
            and row.backend in (None, "cuda" if cell["backend"] == "cuda" else "cpu")
            and (row.timing == cell["timing"] if row.timing else cell["timing"] != "table")
        )

    return next(filter(matches, published.rows), None) if published else None


def _joined_sources(a: object, b: object) -> tuple[object, ...] | None:
    return a + b if isinstance(a, tuple) and isinstance(b, tuple) else None


def _with_sums(cells: pd.DataFrame, published: Published | None) -> pd.DataFrame:
    """Adds a row with the sum of two operations' times, where the paper times them as one."""
    sums = dict.fromkeys(row.operation for row in published.rows) if published else {}
    for name in (name for name in sums if " + " in name):
        # In a library, one of the two operations may be native and the other composed.
        alike = cells.assign(variant=cells.variant.where(cells.library.isna(), "composed"))
        alike["compared_batch"] = compared_batches(cells)
        first, second = (alike[cells.operation == part] for part in name.split(" + "))
        both = second.reset_index().merge(first, on=_SUM_KEYS, suffixes=("", "_first"))
        both = both[(both.workload_first == both.workload) | (both.workload_first == "default")]
        seconds_first = both.median_seconds_first * both.batch / both.batch_first
        kept = ["variant", "backend", "threads", "timing", "batch", "workload", "library"]
        rows = both[kept].assign(
            operation=name,
            sources=pd.Series(
                [*map(_joined_sources, both.sources_first, both.sources)], both.index, object
            ),
            median_seconds=both.median_seconds + seconds_first,
            **{
                key: both[key].where(both[key].notna(), both[f"{key}_first"])
                for key in ("skipped", "not_measured")
            },
        )
        rows["ops_per_second"] = rows.batch / rows.median_seconds
        # Each sum goes just below the last row that it adds up.
        places = both.groupby("backend")["index"].transform("max") + 0.5
        cells = pd.concat([cells, rows.set_index(places)]).sort_index(kind="stable")
        cells = cells.reset_index(drop=True)
    return cells


def _machine_of_row(published: Published | None, row: PublishedRow | None) -> str | None:
    if not published or not row:
        return None
    return published.cpu if row.backend == "cpu" or not published.gpu else published.gpu


def with_published(cells: pd.DataFrame, published: Published | None) -> pd.DataFrame:
    """Adds the paper's `label` for each cell, and its numbers as the columns `published_*`."""
    cells = _with_sums(cells, published)
    rows = [_matching_row(published, cell) for cell in cells[CELL_KEYS].to_dict("records")]
    numbers = {
        f"published_{name}": pd.Series([getattr(r, name, None) for r in rows], cells.index, float)
        for name in _NUMBERS
    }
    labels = pd.Series([getattr(row, "label", None) for row in rows], cells.index, object)
    machines = pd.Series([_machine_of_row(published, row) for row in rows], cells.index, object)
    return cells.assign(label=labels, published_machine=machines, **numbers)


def keeps_its_buffers(cell: pd.Series) -> bool:
    """Tells whether an end-to-end time leaves out allocating the GPU's buffers."""
    pooled = isinstance(cell.origin, Origin) and cell.origin.switches.get("buffers") == "pooled"
    return pooled and cell.timing == "end_to_end"


def with_ratios(
    cells: pd.DataFrame,
    ratio: pd.Series,
    machine: Machine,
    published: Published | None,
    one_warp: bool = False,
) -> pd.DataFrame:
    """Adds `ratio`, our speed over the paper's, where it compares like with like.

    A CPU is compared only with a CPU. A card is compared only with a card, and only together with
    `ratio_per_sm_and_clock`. With `one_warp`, that ratio is scaled by the clock alone, because
    one warp uses one multiprocessor however many a card has.
    """
    scale = pd.Series(float("nan"), cells.index)
    if published is None:
        return cells.assign(ratio=scale, ratio_per_sm_and_clock=scale)
    on_gpu = cells.backend == "cuda"
    if machine.gpu and published.multiprocessors and published.clock_mhz:
        scale = published.clock_mhz / cells.clock_mhz.fillna(machine.gpu.clock_mhz).astype(float)
        if not one_warp:
            scale *= published.multiprocessors / machine.gpu.multiprocessors
        scale = scale.where(on_gpu & (cells.published_machine == published.gpu))
    if published.times_allocation:
        scale = scale.mask(cells.apply(keeps_its_buffers, axis=1, result_type="reduce"))
    both_on_cpu = ~on_gpu & (cells.published_machine == published.cpu)
    return cells.assign(
        ratio=ratio.where(scale.notna() | both_on_cpu), ratio_per_sm_and_clock=ratio * scale
    )
