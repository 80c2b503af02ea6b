"""Says which cells may be compared although their batch sizes differ."""

import pandas as pd

from gapsbench.analysis.statistics.cells import SWEEP_KEYS

_PER_ITEM = 0


def compared_batches(cells: pd.DataFrame) -> pd.Series:
    """Returns a number for each cell, which is equal for the cells that may be compared.

    That is the batch size. But a CPU's thread runs its items one after another, so if each CPU row
    has only one size, as with `cpu_batch: auto`, all CPU rows are compared per item.
    """
    on_cpu = cells.backend != "cuda"
    if (cells[on_cpu].groupby(SWEEP_KEYS).batch.nunique() > 1).any():
        return cells.batch
    return cells.batch.mask(on_cpu, _PER_ITEM)
