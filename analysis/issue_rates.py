"""The view `issue`: the cycles between two instructions of one warp."""

import pandas as pd

from gapsbench.analysis.notes import notes, statuses, title
from gapsbench.analysis.published import with_published
from gapsbench.analysis.table import Column, Table
from gapsbench.findings import ISSUED_IN_A_LINK
from gapsbench.records import Machine, StudyRun


def table(machine: Machine, runs: list[StudyRun], cells: pd.DataFrame) -> Table:
    clock = cells.clock_mhz.astype(float).fillna(machine.gpu.clock_mhz if machine.gpu else 0)
    data = with_published(cells, runs[0].published).assign(
        cycles=cells.median_seconds * clock * 1e6 / (cells.links * ISSUED_IN_A_LINK),
        clock_mhz=clock,
        rsd_percent=cells.rsd * 100,
        status=statuses(cells),
    )
    columns = [
        Column("label", "In the paper"),
        Column("operation", "Operation"),
        Column("variant", "Variant" * (cells.variant.nunique() > 1)),
        Column("batch", "N" * (cells.batch.nunique() > 1), "{:,.0f}"),
        Column("published_cycles", "Published (cycles)", "{:.3g}"),
        Column("cycles", "Measured (cycles)", "{:.2f}"),
        Column("rsd_percent", "RSD", "±{:.2f}%"),
        Column("clock_mhz", "MHz", "{:,.0f}"),
        Column("status", "Status"),
        *(Column(key, "") for key in ("skipped", "code")),
    ]
    legend = (
        "Cycles from one instruction of a warp to its next: the kernel's time, by the clock read "
        f"meanwhile, over its instructions. A link has {ISSUED_IN_A_LINK}, and a pair has half of "
        "each kind. The launch and the chain's loop count too."
    )
    return Table(title(runs), columns, data, [legend, *notes(machine, runs, cells)])
