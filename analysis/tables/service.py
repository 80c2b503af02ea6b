"""Makes the table of the view `service`: a server's throughput and latency under each load."""

import pandas as pd

from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables import columns
from gapsbench.analysis.tables.notes import common_method, common_notes, title
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.results.published import Published
from gapsbench.results.schema import Load, ServiceStatistics

WORK_KEYS = ["operation", "variant", "workload"]
LOAD_KEYS = ["policy", "connections", "packing", "rate", "burst", "zipf"]
_SERVED_KEYS = ["p99_seconds", "planned", "answered", "on_gpu", "eta", "in_turns"]


def with_load_columns(cells: pd.DataFrame) -> pd.DataFrame:
    """Adds a column for each setting of the load, and for each statistic of the server."""
    loads = [dict(load) if isinstance(load, Load) else {} for load in cells.load_settings]
    served = [dict(entry) if isinstance(entry, ServiceStatistics) else {} for entry in cells.served]
    data = cells.assign(**pd.DataFrame(loads, cells.index)[LOAD_KEYS])
    data = data.assign(**pd.DataFrame(served, cells.index, _SERVED_KEYS).astype(float))
    # With one frame in flight, a dispatcher should match the better of `cpu` and `gpu`.
    single = data[(data.connections == 1) & (data.rate == 0)]
    is_fixed = single.policy.isin(["cpu", "gpu"])
    same_load = [single[key] for key in (*WORK_KEYS, "packing", "zipf")]
    better = single.median_seconds.where(is_fixed).groupby(same_load).transform("min")
    return data.assign(over_better=single.median_seconds / better.where(~is_fixed))


def with_published_loads(cells: pd.DataFrame, published: Published | None) -> pd.DataFrame:
    """Adds the load's columns, and the paper's numbers for the same packing and connections."""
    data = with_load_columns(cells)
    rows = {
        (row.operation, row.connections, row.batch): row
        for row in (published.rows if published else [])
    }
    found = [
        rows.get(key) for key in zip(data.operation, data.connections, data.packing, strict=True)
    ]
    numbers = {
        f"published_{key}": pd.Series([getattr(row, key, None) for row in found], data.index, float)
        for key in ("ops_per_second", "milliseconds")
    }
    return data.assign(**numbers)


def table(study: StudyResults) -> Table:
    cells = study.cells
    data = columns.with_common_columns(with_published_loads(cells, study.published))
    uses_both = any(data.backend == "cuda") and any(data.policy != "gpu")
    data = data.assign(
        rate=data.rate.where(data.rate > 0),
        burst=data.burst.where(data.burst > 1),
        zipf=data.zipf.where(data.zipf > 0),
        eta=data.eta.where(data.policy.isin(["paper", "measured"])),
        p99_milliseconds=data.p99_seconds * 1e3,
        lost_percent=100 * (1 - data.answered / data.planned),
        gpu_percent=100 * data.on_gpu / data.answered,
        hit_percent=100 * data.cache_hit_rate,
        turns=data.in_turns.map({1.0: "yes"}),
    )
    all_columns = [
        columns.OPERATION,
        columns.workload(data),
        columns.VARIANT,
        Column("policy", "Policy"),
        Column("eta", "η", "{:,.0f}"),
        Column("packing", "Packing", "{:,.0f}"),
        Column("connections", "Connections", "{:,.0f}"),
        Column("rate", "Offered (op/s)", "{:,.0f}"),
        Column("burst", "Burst", "{:,.0f}"),
        Column("zipf", "Zipf", "{:g}"),
        columns.PUBLISHED_RATE,
        Column("published_milliseconds", "Published mean (ms)", "{:,.2f}"),
        columns.RATE,
        columns.ROUGH_RSD,
        Column("milliseconds", "Median (ms)", "{:,.3f}"),
        Column("p99_milliseconds", "99th percentile (ms)", "{:,.3f}"),
        Column("over_better", "Over better policy", "{:.2f}×"),
        Column("lost_percent", "Lost", "{:.1f}%").printed_if(any(data.lost_percent > 0)),
        Column("gpu_percent", "On the GPU", "{:.0f}%").printed_if(uses_both),
        Column("hit_percent", "Cache hits", "{:.0f}%"),
        Column("turns", "In turns"),
        columns.STATUS,
        *columns.csv_only("backend", "load", "planned", "skipped", "code"),
    ]
    legend = [
        "The clients connect over loopback. Packing is the number of items in a frame. Latencies "
        "cover the frames that were answered, and with an offered rate they count from the time at "
        "which a frame was due to be sent. The RSD compares the rates of the windows of time."
    ]
    if any(data.lost_percent > 0):
        legend.append(
            "Lost: frames that were refused as busy, or not answered in time. If more than 1% are "
            "lost, the figures leave out the latencies."
        )
    if data.over_better.notna().any():
        legend.append(
            "Over better policy: the median latency over that of the policy cpu or gpu, whichever "
            "was measured to be lower at that packing."
        )
    if data.turns.notna().any():
        legend.append(
            "In turns: the server alternated with other servers under that load, window by window."
        )
    threads = {entry.threads for entry in cells.served if isinstance(entry, ServiceStatistics)}
    legend += [f"Threads: {text}." for text in sorted(threads)]
    return Table(
        title(study.runs),
        all_columns,
        data,
        [" ".join(legend), *common_notes(study.machine, study.runs, cells)],
        method=common_method(study.machine, study.runs, cells),
    )
