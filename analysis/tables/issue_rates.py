"""The view `issue`: the cycles between two instructions, of one warp and of a busy scheduler."""

from typing import cast

from gapsbench.analysis.statistics.published import with_published
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.notes import notes, statuses, title
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.results.findings import ISSUED_IN_A_LINK
from gapsbench.results.schema import Gpu

_WARP = 32
_SCHEDULERS = 4  # Of a multiprocessor.


def table(study: StudyResults) -> Table:
    machine, runs, cells = study.machine, study.runs, study.cells
    gpu = cast(Gpu, machine.gpu)
    clock = cells.clock_mhz.astype(float).fillna(gpu.clock_mhz)
    cycles = cells.median_seconds * clock * 1e6 / (cells.links * ISSUED_IN_A_LINK)
    warps = cells.batch / (_WARP * _SCHEDULERS * gpu.multiprocessors)
    sizes = cells.assign(cycles=cycles, busy_cycles=(cycles / warps)[warps >= 1])
    lines = sizes.sort_values("batch").groupby(["operation", "variant"])
    sizes["busy_cycles"] = lines.busy_cycles.transform("last")
    sizes["sources"] = lines.sources.transform(lambda own: [sum(own.dropna(), ())] * len(own))
    smallest = sizes[sizes.batch == sizes.batch.min()]
    data = with_published(smallest, runs[0].published).assign(
        rsd_percent=smallest.rsd * 100, status=statuses(smallest)
    )
    columns = [
        Column("label", "In the paper"),
        Column("operation", "Operation"),
        Column("variant", "Variant" * (cells.variant.nunique() > 1)),
        Column("published_cycles", "Published", "{:.3g}"),
        Column("cycles", f"{cells.batch.min():,} threads", "{:.2f}"),
        Column("rsd_percent", "RSD", "±{:.2f}%"),
        Column("busy_cycles", "Full card", "{:.2f}"),
        Column("status", "Status"),
        *(Column(key, "") for key in ("clock_mhz", "skipped", "code")),
    ]
    legend = (
        "Cycles from one instruction to the next: the kernel's time, by the clock read meanwhile, "
        "over a thread's instructions. Full card: the same for each warp scheduler, at the largest "
        f"batch, where other warps fill the waits. A link has {ISSUED_IN_A_LINK} instructions, and "
        "a pair half of each kind. The launch and the chain's loop count too."
    )
    return Table(title(runs), columns, data, [legend, *notes(machine, runs, cells)])
