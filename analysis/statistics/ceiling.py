"""Computes throughput as a share of the ceiling, the card's rate of multiply-adds."""

import pandas as pd

from gapsbench.results.findings import CEILING, CEILING_MULTIPLIES
from gapsbench.results.schema import Inspection


def with_shares(cells: pd.DataFrame, inspection: Inspection | None) -> pd.DataFrame:
    """Replaces the cells that measure the ceiling by the column `ceiling`.

    A GPU's cells also get `multiplies`, which one operation needs, and `share` in percent.
    """
    ceiling = cells[cells.operation == CEILING].ops_per_second.max() * CEILING_MULTIPLIES
    rows = cells[cells.operation != CEILING]
    counted = {
        (row.operation, row.variant, row.workload): row.counts.multiplies
        for row in (inspection.rows if inspection and pd.notna(ceiling) else [])
        if row.counts
    }
    keys = zip(rows.operation, rows.variant, rows.workload, strict=True)
    multiplies = pd.Series([counted.get(key) for key in keys], rows.index, float)
    multiplies = multiplies.where(rows.backend == "cuda")
    share = 100 * rows.ops_per_second * multiplies / ceiling
    return rows.assign(ceiling=ceiling, multiplies=multiplies, share=share)


def notes(cells: pd.DataFrame) -> list[str]:
    if pd.isna(rate := cells.ceiling.max()):
        return []
    uncounted = cells.variant[cells.user_files.notna() & cells.multiplies.isna()].unique()
    return [
        *(f"The multiplies of {name}, and so its share, are unknown." for name in uncounted),
        f"The ceiling, measured on this card, is {rate / 1e12:.2f} T wide multiply-adds with carry "
        "per second. Share of ceiling: the throughput, times the multiplies in Fq that one lane "
        "needs (counted on the CPU), over the ceiling. A method that needs fewer multiplies can be "
        "faster at a lower share.",
    ]
