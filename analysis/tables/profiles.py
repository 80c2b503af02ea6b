"""The view `profile`: throughput as a share of the ceiling, and the counters of Nsight Compute."""

import math
import re
from collections.abc import Iterator

import pandas as pd

from gapsbench.analysis.statistics import ceiling
from gapsbench.analysis.statistics.cells import LINE, measured
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.notes import notes, title
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.results.findings import (
    INSTRUCTIONS,
    SECONDS,
    KernelCounters,
    Profile,
    combine_metrics,
)
from gapsbench.results.schema import Inspection

WARP = 32
STALL = "stall_"

_STALL = re.compile(r"smsp__average_warps_issue_stalled_(\w+)_per_issue_active")
_RATES = {
    "fma": ("sm__pipe_fma", "Multiplier"),
    "alu": ("sm__pipe_alu", "ALU"),
    "lsu": ("sm__inst_executed_pipe_lsu", "Load, store"),
    "issue": ("smsp__issue_active", "Issue"),
    "occupancy": ("sm__warps_active", "Occupancy"),
    "code_hits": ("sm__icc_request_hit_rate", "Code hits"),
    "l1_hits": ("l1tex__t_sector_hit_rate", "L1 hits"),
    "l2_hits": ("lts__t_sector_hit_rate", "L2 hits"),
}
_SHOWN_STALLS = 3


def _summary(kernels: list[KernelCounters], operations: float) -> dict[str, float]:
    metrics = combine_metrics([kernel.metrics for kernel in kernels])
    known = {name: math.nan if value is None else value for name, value in metrics.items()}

    def metric(start: str) -> float:
        return next((value for name, value in known.items() if name.startswith(start)), math.nan)

    stalls = filter(None, map(_STALL.match, known))
    return {
        "profiled_seconds": metric(SECONDS),
        "executed": metric(INSTRUCTIONS) * WARP / operations,
        "active_threads": metric("smsp__thread_inst_executed_per_inst"),
        **{key: metric(start) for key, (start, _) in _RATES.items()},
        **{STALL + stall[1]: metric(stall[0]) for stall in stalls},
    }


def rows(cells: pd.DataFrame, inspection: Inspection | None) -> pd.DataFrame:
    """Of each line, the largest size that was measured."""
    own = measured(cells[cells.backend == "cuda"])
    own = own.loc[own.groupby(LINE, sort=False).batch.idxmax()].reset_index(drop=True)
    static = (
        {(r.operation, r.variant, r.workload): r for r in inspection.rows} if inspection else {}
    )
    facts: list[dict[str, float]] = []
    for cell in own.to_dict("records"):
        found: dict[str, float] = {}
        facts.append(found)
        if row := static.get((cell["operation"], cell["variant"], cell["workload"])):
            found |= {"registers": row.code.totals()["registers"]} if row.code else {}
        if isinstance(profile := cell["counters"], Profile):
            found |= _summary(profile.kernels, cell["batch"] * cell["links"])
    more = pd.DataFrame(facts, index=own.index)
    keys = ["registers", "executed", "active_threads", *_RATES]
    return own.join(more.reindex(columns=list(dict.fromkeys([*keys, *more]))))


def stalls_of(data: pd.DataFrame) -> pd.DataFrame:
    """Warps that wait, per issued instruction, by reason."""
    return data.filter(regex=f"^{STALL}").rename(columns=lambda name: name.removeprefix(STALL))


def _notes(cells: pd.DataFrame, data: pd.DataFrame) -> Iterator[str]:
    yield from ceiling.notes(cells)
    if tools := {p.tool for p in data.counters if isinstance(p, Profile)}:
        yield (
            f"Counters: Nsight Compute ({'; '.join(sorted(tools))}), on one batch apart from the "
            "timing, with the clocks left alone. Executed: a warp's instructions for 32 "
            "operations. Stalls: waiting warps per issued instruction."
        )
    bare = data.loc[[not isinstance(profile, Profile) for profile in data.counters]]
    for reason, some in bare.fillna({"not_profiled": "run the study again."}).groupby(
        "not_profiled"
    ):
        names = dict.fromkeys(some.operation + " (" + some.variant + ")")
        scope = f" for {', '.join(names)}" * (len(some) < len(data))
        yield f"There are no counters{scope}: {reason}"


def table(study: StudyResults) -> Table:
    machine, runs, inspection = study.machine, study.runs, study.inspection
    cells = ceiling.with_shares(study.cells, inspection)
    data = rows(cells, inspection)
    stalls = stalls_of(data)
    data["stalls"] = [
        ", ".join(f"{why} {n:.2f}" for why, n in row.dropna().nlargest(_SHOWN_STALLS).items())
        or None
        for _, row in stalls.astype(float).iterrows()
    ]
    columns = [
        Column("operation", "Operation"),
        Column("workload", "Workload" if (cells.workload != "default").any() else ""),
        Column("variant", "Variant"),
        Column("batch", "N", "{:,.0f}"),
        Column("ops_per_second", "Measured (op/s)", "{:,.0f}"),
        Column("multiplies", "Multiplies", "{:,.0f}"),
        Column("share", "Share of ceiling", "{:.1f}%"),
        Column("executed", "Executed", "{:,.0f}"),
        Column("active_threads", "Active threads", "{:.1f}"),
        Column("registers", "Registers", "{:.0f}"),
        *(Column(key, heading, "{:.0f}%") for key, (_, heading) in _RATES.items()),
        Column("stalls", "Main stalls"),
        *(Column(STALL + str(why), "") for why in stalls),
        Column("code", ""),
    ]
    others = cells.assign(table_bytes=0)
    said = [*_notes(cells, data), *notes(machine, runs, others)]
    return Table(title(runs), columns, data, said + (inspection.remarks if inspection else []))
