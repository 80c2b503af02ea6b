"""Makes the table of the view `profile`: shares of the ceiling, and the profiler's counters."""

import math
import re
from collections.abc import Iterator

import pandas as pd

from gapsbench.analysis.statistics import ceiling
from gapsbench.analysis.statistics.cells import SWEEP_KEYS, measured
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables import columns
from gapsbench.analysis.tables.notes import common_method, common_notes, title
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.results.findings import (
    INSTRUCTIONS,
    SECONDS,
    WARP_SIZE,
    KernelCounters,
    Profile,
    combine_metrics,
)

_STALL_PREFIX = "stall_"
_STALL_METRIC = re.compile(r"smsp__average_warps_issue_stalled_(\w+)_per_issue_active")
# The counters that are percentages, by column: the start of the metric's name, and the heading.
_PERCENTAGES = {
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


def _counter_columns(kernels: list[KernelCounters], operations: float) -> dict[str, float]:
    metrics = combine_metrics([kernel.metrics for kernel in kernels])
    known = {name: math.nan if value is None else value for name, value in metrics.items()}

    def metric(start: str) -> float:
        return next((value for name, value in known.items() if name.startswith(start)), math.nan)

    stalls = filter(None, map(_STALL_METRIC.match, known))
    return {
        "profiled_seconds": metric(SECONDS),
        "executed": metric(INSTRUCTIONS) * WARP_SIZE / operations,
        "active_threads": metric("smsp__thread_inst_executed_per_inst"),
        **{key: metric(start) for key, (start, _) in _PERCENTAGES.items()},
        **{_STALL_PREFIX + stall[1]: metric(stall[0]) for stall in stalls},
    }


def profiled_rows(study: StudyResults) -> pd.DataFrame:
    """Returns the largest measured cell of each sweep on the GPU, with registers and counters."""
    cells = ceiling.with_shares(study.cells, study.inspection)
    rows = measured(cells[cells.backend == "cuda"])
    rows = rows.loc[rows.groupby(SWEEP_KEYS, sort=False).batch.idxmax()].reset_index(drop=True)
    inspected = study.inspection.rows if study.inspection else []
    codes = {(row.operation, row.variant, row.workload): row.code for row in inspected}
    facts = []
    for cell in rows.to_dict("records"):
        found: dict[str, float] = {}
        if code := codes.get((cell["operation"], cell["variant"], cell["workload"])):
            found["registers"] = code.totals()["registers"]
        if isinstance(profile := cell["counters"], Profile):
            found |= _counter_columns(profile.kernels, cell["batch"] * cell["links"])
        facts.append(found)
    more = pd.DataFrame(facts, index=rows.index)
    keys = ["registers", "executed", "active_threads", *_PERCENTAGES]
    return rows.join(more.reindex(columns=list(dict.fromkeys([*keys, *more]))))


def stalls_of(data: pd.DataFrame) -> pd.DataFrame:
    """Returns the waiting warps per issued instruction, with a column for each reason."""
    return data.filter(regex=f"^{_STALL_PREFIX}").rename(
        columns=lambda name: name.removeprefix(_STALL_PREFIX)
    )


def _profiler_notes(data: pd.DataFrame) -> Iterator[str]:
    if tools := {p.tool for p in data.counters if isinstance(p, Profile)}:
        yield (
            f"The counters are from Nsight Compute ({'; '.join(sorted(tools))}), on a batch that "
            "was not timed, with the clocks left alone."
        )


def _notes(cells: pd.DataFrame, data: pd.DataFrame) -> Iterator[str]:
    yield from ceiling.notes(cells)
    if data.executed.notna().any():
        yield (
            f"Executed: the instructions that a warp executes for its {WARP_SIZE} operations. "
            "Stalls: the waiting warps per issued instruction."
        )
    lacking = data.loc[[not isinstance(profile, Profile) for profile in data.counters]]
    lacking = lacking.fillna({"not_profiled": "run the study again."})
    for reason, rows in lacking.groupby("not_profiled"):
        names = dict.fromkeys(rows.operation + " (" + rows.variant + ")")
        scope = f" for {', '.join(names)}" if len(rows) < len(data) else ""
        yield f"There are no counters{scope}: {reason}"


def table(study: StudyResults) -> Table:
    cells = ceiling.with_shares(study.cells, study.inspection)
    data = profiled_rows(study)
    stalls = stalls_of(data)
    data["stalls"] = [
        ", ".join(f"{why} {n:.2f}" for why, n in row.dropna().nlargest(_SHOWN_STALLS).items())
        or None
        for _, row in stalls.astype(float).iterrows()
    ]
    all_columns = [
        columns.OPERATION,
        columns.workload(cells),
        columns.VARIANT,
        columns.BATCH,
        columns.RATE,
        columns.MULTIPLIES,
        columns.SHARE_OF_CEILING,
        Column("executed", "Executed", "{:,.0f}"),
        Column("active_threads", "Active threads", "{:.1f}"),
        Column("registers", "Registers", "{:.0f}"),
        *(Column(key, heading, "{:.0f}%") for key, (_, heading) in _PERCENTAGES.items()),
        Column("stalls", "Main stalls"),
        *columns.csv_only(*(f"{_STALL_PREFIX}{why}" for why in stalls), "code"),
    ]
    notes = [*_notes(cells, data), *common_notes(study.machine, study.runs, cells)]
    method = [
        *_profiler_notes(data),
        *common_method(study.machine, study.runs, cells, on_precomputation=False),
        *(study.inspection.remarks if study.inspection else []),
    ]
    return Table(title(study.runs), all_columns, data, notes, method=method)
