"""Puts a paper's numbers beside the measured cells that they belong to."""

import pandas as pd

from gapsbench.records import Published, PublishedRow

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
_SAME = ["variant", "backend", "threads", "timing", "batch"]


def _beside(published: Published | None, cell: pd.Series) -> PublishedRow | None:
    def fits(row: PublishedRow) -> bool:
        return (
            row.operation == cell.operation
            and row.variant in (None, cell.variant)
            and (row.batch == cell.batch or not row.only_at_batch)
            and row.backend in (None, "cuda" if cell.backend == "cuda" else "cpu")
            and (row.timing == cell.timing if row.timing else cell.timing != "table")
        )

    return next(filter(fits, published.rows), None) if published else None


def _joined(a: object, b: object) -> tuple[object, ...] | None:
    return a + b if isinstance(a, tuple) and isinstance(b, tuple) else None


def _with_sums(cells: pd.DataFrame, published: Published | None) -> pd.DataFrame:
    """Where a paper times two operations as one, a row for their sum follows theirs."""
    sums = dict.fromkeys(row.operation for row in published.rows) if published else {}
    for name in (name for name in sums if " + " in name):
        # A library's two halves may be one native and one composed.
        alike = cells.assign(variant=cells.variant.where(cells.library.isna(), "composed"))
        first, second = (alike[cells.operation == part] for part in name.split(" + "))
        both = second.reset_index().merge(first, on=_SAME, suffixes=("", "_first"))
        both = both[(both.workload_first == both.workload) | (both.workload_first == "default")]
        rows = both[[*_SAME, "workload", "library"]].assign(
            operation=name,
            sources=pd.Series(
                [*map(_joined, both.sources_first, both.sources)], both.index, object
            ),
            median_seconds=both.median_seconds + both.median_seconds_first,
            **{
                key: both[key].where(both[key].notna(), both[f"{key}_first"])
                for key in ("skipped", "not_measured")
            },
        )
        rows["ops_per_second"] = rows.batch / rows.median_seconds
        places = both.groupby("backend")["index"].transform("max") + 0.5
        cells = pd.concat([cells, rows.set_index(places)]).sort_index(kind="stable")
        cells = cells.reset_index(drop=True)
    return cells


def _machine(published: Published | None, row: PublishedRow | None) -> str | None:
    if not published or not row:
        return None
    return published.cpu if row.backend == "cpu" or not published.gpu else published.gpu


def with_published(cells: pd.DataFrame, published: Published | None) -> pd.DataFrame:
    cells = _with_sums(cells, published)
    rows = [_beside(published, cell) for _, cell in cells.iterrows()]
    numbers = {
        f"published_{name}": pd.Series([getattr(r, name, None) for r in rows], cells.index, float)
        for name in _NUMBERS
    }
    labels = pd.Series([getattr(row, "label", None) for row in rows], cells.index, object)
    machines = pd.Series([_machine(published, row) for row in rows], cells.index, object)
    return cells.assign(label=labels, published_machine=machines, **numbers)
