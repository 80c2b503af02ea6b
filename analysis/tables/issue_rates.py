"""Makes the table of the view `issue`: the clock cycles from one instruction to the next."""

from typing import cast

from gapsbench.analysis.statistics.published import with_published
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables import columns
from gapsbench.analysis.tables.notes import common_method, common_notes, title
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.results.findings import ISSUED_IN_A_LINK, WARP_SIZE
from gapsbench.results.schema import Gpu

_SCHEDULERS_PER_MULTIPROCESSOR = 4


def table(study: StudyResults) -> Table:
    """Shows each operation at its smallest batch, and beside that at its largest."""
    cells, gpu = study.cells, cast(Gpu, study.machine.gpu)
    clock = cells.clock_mhz.astype(float).fillna(gpu.clock_mhz)
    cycles = cells.median_seconds * clock * 1e6 / (cells.links * ISSUED_IN_A_LINK)
    schedulers = _SCHEDULERS_PER_MULTIPROCESSOR * gpu.multiprocessors
    warps_each = cells.batch / (WARP_SIZE * schedulers)
    rows = cells.assign(cycles=cycles, busy_cycles=(cycles / warps_each)[warps_each >= 1])
    sweeps = rows.sort_values("batch").groupby(["operation", "variant"])
    rows["busy_cycles"] = sweeps.busy_cycles.transform("last")
    rows["sources"] = sweeps.sources.transform(lambda sweep: [sum(sweep.dropna(), ())] * len(sweep))
    rows = with_published(rows[rows.batch == rows.batch.min()], study.published)
    all_columns = [
        columns.PAPER_LABEL,
        columns.OPERATION,
        columns.VARIANT.printed_if(cells.variant.nunique() > 1),
        Column("published_cycles", "Published", "{:.3g}"),
        Column("cycles", f"{cells.batch.min():,} threads", "{:.2f}"),
        columns.RSD,
        Column("busy_cycles", "Full card", "{:.2f}"),
        columns.STATUS,
        *columns.csv_only("clock_mhz", "skipped", "code"),
    ]
    legend = (
        "The numbers are clock cycles from one instruction to the next. Full card: the cycles per "
        "instruction of a warp scheduler at the largest batch, where other warps run while one "
        "waits."
    )
    notes = [legend, *common_notes(study.machine, study.runs, cells)]
    method = [
        "The kernel's cycles, at the clock that was read while it ran, are divided by a thread's "
        f"instructions. A link of the chain has {ISSUED_IN_A_LINK} instructions, and half of each "
        "kind if the operation mixes two. The time includes the launch and the chain's loop.",
        *common_method(study.machine, study.runs, cells),
    ]
    data = columns.with_common_columns(rows)
    return Table(title(study.runs), all_columns, data, notes, method=method)
