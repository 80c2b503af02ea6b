"""The view `service`: throughput and latency under each load."""

import pandas as pd

from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.notes import notes, statuses, title
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.results.schema import Load, Published, ServiceStatistics

WORK = ["operation", "variant", "workload"]
LOAD = ["policy", "connections", "packing", "rate", "burst", "zipf"]
_SERVED = ["p99_seconds", "planned", "answered", "on_gpu", "eta", "in_turns"]


def with_load_columns(cells: pd.DataFrame) -> pd.DataFrame:
    """With a column for each part of the load, and of what was served."""
    loads = [dict(own) if isinstance(own, Load) else {} for own in cells.given]
    served = [dict(own) if isinstance(own, ServiceStatistics) else {} for own in cells.served]
    data = cells.assign(**pd.DataFrame(loads, cells.index)[LOAD])
    data = data.assign(**pd.DataFrame(served, cells.index, _SERVED).astype(float))
    lone = data[(data.connections == 1) & (data.rate == 0)]
    pure = lone.median_seconds.where(lone.policy.isin(["cpu", "gpu"]))
    groups = pure.groupby([lone[key] for key in (*WORK, "packing", "zipf")])
    better = groups.transform("min").where(~lone.policy.isin(["cpu", "gpu"]))
    return data.assign(over_better=lone.median_seconds / better)


def with_published_loads(cells: pd.DataFrame, published: Published | None) -> pd.DataFrame:
    """A paper's figures stand beside the loads that have its packing and connections."""
    data = with_load_columns(cells)
    rows = {
        (row.operation, row.connections, row.batch): row
        for row in (published.rows if published else [])
    }
    found = [
        rows.get(key) for key in zip(data.operation, data.connections, data.packing, strict=True)
    ]
    columns = {
        f"published_{key}": pd.Series([getattr(row, key, None) for row in found], data.index, float)
        for key in ("ops_per_second", "milliseconds")
    }
    return data.assign(**columns)


def table(study: StudyResults) -> Table:
    machine, runs, cells = study.machine, study.runs, study.cells
    data = with_published_loads(cells, runs[0].published)
    has_gpu = bool((data.backend == "cuda").any())
    data = data.assign(
        rate=data.rate.where(data.rate > 0),
        burst=data.burst.where(data.burst > 1),
        zipf=data.zipf.where(data.zipf > 0),
        eta=data.eta.where(data.policy.isin(["paper", "measured"])),
        rsd_percent=data.rsd * 100,
        milliseconds=data.median_seconds * 1e3,
        p99_milliseconds=data.p99_seconds * 1e3,
        lost_percent=100 * (1 - data.answered / data.planned),
        gpu_percent=100 * data.on_gpu / data.answered,
        hit_percent=100 * data.cache_hit_rate,
        turns=data.in_turns.map({1.0: "yes"}),
        status=statuses(data),
    )
    columns = [
        Column("operation", "Operation"),
        Column("workload", "Workload" * any(data.workload != "default")),
        Column("variant", "Variant"),
        Column("policy", "Policy"),
        Column("eta", "η", "{:,.0f}"),
        Column("packing", "Packing", "{:,.0f}"),
        Column("connections", "Connections", "{:,.0f}"),
        Column("rate", "Offered (op/s)", "{:,.0f}"),
        Column("burst", "Burst", "{:,.0f}"),
        Column("zipf", "Zipf", "{:g}"),
        Column("published_ops_per_second", "Published (op/s)", "{:,.0f}"),
        Column("published_milliseconds", "Published mean (ms)", "{:,.2f}"),
        Column("ops_per_second", "Measured (op/s)", "{:,.0f}"),
        Column("rsd_percent", "RSD", "±{:.1f}%"),
        Column("milliseconds", "Median (ms)", "{:,.3f}"),
        Column("p99_milliseconds", "99th (ms)", "{:,.3f}"),
        Column("over_better", "Over the better", "{:.2f}×"),
        Column("lost_percent", "Lost" * any(data.lost_percent > 0), "{:.1f}%"),
        Column("gpu_percent", "On the GPU" * (has_gpu and any(data.policy != "gpu")), "{:.0f}%"),
        Column("hit_percent", "Cache hits", "{:.0f}%"),
        Column("turns", "In turns"),
        Column("status", "Status"),
        *(Column(key, "") for key in ("backend", "load", "planned", "skipped", "code")),
    ]
    legend = [
        "Over loopback. Packing: items in a frame. Latencies are of the frames that were answered; "
        "with an offered rate they count from the planned time. The RSD is between windows of time."
    ]
    if any(data.lost_percent > 0):
        legend.append(
            "Lost: frames that were refused as busy, or not answered in time. Past 1%, the figures "
            "leave the latencies out."
        )
    if data.over_better.notna().any():
        legend.append(
            "Over the better: the median over the lower of the policies cpu and gpu, as far as "
            "they were measured at that size."
        )
    if data.turns.notna().any():
        legend.append(
            "In turns: it alternated with other servers under that load, window by window."
        )
    threads = {own.threads for own in cells.served if isinstance(own, ServiceStatistics)}
    legend += [f"Threads: {text}." for text in sorted(threads)]
    return Table(title(runs), columns, data, [" ".join(legend), *notes(machine, runs, cells)])
