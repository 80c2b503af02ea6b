"""Throughput as a share of the multiply-adds that the card can do."""

import pandas as pd

from gapsbench.results.findings import CEILING, CEILING_MULTIPLIES
from gapsbench.results.schema import Inspection


def with_shares(cells: pd.DataFrame, inspection: Inspection | None) -> pd.DataFrame:
    """The cells but the ceiling's, with `ceiling`, and a GPU's `multiplies` and `share`."""
    rate = cells[cells.operation == CEILING].ops_per_second.max() * CEILING_MULTIPLIES
    own = cells[cells.operation != CEILING]
    counted = {
        (row.operation, row.variant, row.workload): row.counts.multiplies
        for row in (inspection.rows if inspection and pd.notna(rate) else [])
        if row.counts
    }
    keys = zip(own.operation, own.variant, own.workload, strict=True)
    multiplies = pd.Series([counted.get(key) for key in keys], own.index, float)
    multiplies = multiplies.where(own.backend == "cuda")
    share = 100 * own.ops_per_second * multiplies / rate
    return own.assign(ceiling=rate, multiplies=multiplies, share=share)


def notes(cells: pd.DataFrame) -> list[str]:
    if pd.isna(rate := cells.ceiling.max()):
        return []
    return [
        f"The ceiling, measured on this card, is {rate / 1e12:.2f} T wide multiply-adds with carry "
        "per second. Share: throughput times the multiplies that one lane needs in Fq, as counted "
        "on the CPU, over that. A method that needs fewer can be faster at a lower share."
    ]
