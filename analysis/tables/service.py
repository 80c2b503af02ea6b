"""Makes the table of the view `service`: a server's throughput and latency under each load."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables import columns
from gapsbench.analysis.tables.notes import common_method, common_notes, title
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.results.published import Published
from gapsbench.results.schema import ECHO, Load, ServiceStatistics

WORK_KEYS = ["operation", "variant", "workload"]
LOAD_KEYS = ["policy", "connections", "packing", "rate", "burst", "zipf"]
_SERVED_KEYS = ["p99_seconds", "planned", "answered", "on_gpu", "eta", "in_turns"]
# How a section's title states a setting that all its rows share.
_SHARED_SETTINGS = {
    "operation": "{}",
    "workload": "workload {}",
    "variant": "variant {}",
    "policy": "policy {}",
    "packing": "packing {:,.0f}",
    "connections": "{:,.0f} connections",
}


def _echo_rates(data: pd.DataFrame) -> "pd.Series[float]":
    """For each closed loop of the service, the echo server's throughput under the same traffic."""
    traffic = [data[key] for key in ("operation", "workload", *LOAD_KEYS, "together")]
    same_traffic = [values for values in traffic if values.name != "policy"]
    is_echo = data.policy == ECHO
    rates = data.ops_per_second.where(is_echo).groupby(same_traffic).transform("max")
    return rates.where(~is_echo & (data.rate == 0))


def _with_settings(cells: pd.DataFrame) -> pd.DataFrame:
    """Adds a column for each setting of the load, and for each statistic of the server."""
    loads = [dict(load) if isinstance(load, Load) else {} for load in cells.load_settings]
    served = [dict(entry) if isinstance(entry, ServiceStatistics) else {} for entry in cells.served]
    data = cells.assign(**pd.DataFrame(loads, cells.index)[LOAD_KEYS])
    data = data.assign(**pd.DataFrame(served, cells.index, _SERVED_KEYS).astype(float))
    data = data.assign(together=[",".join(load.get("together", ())) for load in loads])
    # With one frame in flight, a dispatcher should match the better of `cpu` and `gpu`.
    single = data[(data.connections == 1) & (data.rate == 0)]
    is_fixed = single.policy.isin(["cpu", "gpu"])
    same_load = [single[key] for key in (*WORK_KEYS, "packing", "zipf", "together")]
    better = single.median_seconds.where(is_fixed).groupby(same_load).transform("min")
    data["over_better"] = single.median_seconds / better.where(~is_fixed & (single.policy != ECHO))
    return data.assign(echo_percent=100 * data.ops_per_second / _echo_rates(data))


def with_published_loads(cells: pd.DataFrame, published: Published | None) -> pd.DataFrame:
    """Adds the load's columns, and the paper's numbers for the same packing and connections."""
    data = _with_settings(cells)
    rows = {
        (row.operation, row.connections, row.batch): row
        for row in (published.rows if published else [])
    }
    keys = zip(
        data.operation.mask(data.policy == ECHO), data.connections, data.packing, strict=True
    )
    found = [rows.get(key) for key in keys]
    numbers = {
        f"published_{key}": pd.Series([getattr(row, key, None) for row in found], data.index, float)
        for key in ("ops_per_second", "milliseconds")
    }
    return data.assign(**numbers)


def _total(rows: pd.DataFrame) -> dict[str, object]:
    """The row that sums the operations of one load. It has figures only if one run measured all."""
    first = rows.iloc[0]
    total = dict(first[[*LOAD_KEYS, "variant", "backend", "threads", "load", "together"]])
    total |= {
        "operation": f"total of {len(rows)}",
        "workload": "default",
        "in_turns": first.in_turns,
    }
    total |= rows[["rate", "connections"]].sum().to_dict()
    if rows.skipped.notna().any() or rows.run.nunique() > 1:
        return total | {"skipped": "not all of its operations were measured at the same time"}
    total |= rows[["ops_per_second", "planned", "answered", "on_gpu"]].sum().to_dict()
    total |= rows[["median_seconds", "p99_seconds"]].max().to_dict()
    rates = pd.Series(np.sum([served.rates for served in rows.served], axis=0))
    rsd = rates.std() / rates.mean() if rates.any() else None
    return total | {"rsd": rsd, "sources": sum(rows.sources, ())}


def _with_totals(data: pd.DataFrame) -> pd.DataFrame:
    """Puts the operations that were loaded together side by side, and adds their total.

    `load_index` numbers the loads in their order, and `is_total` marks the new rows.
    """
    alone = data.index.to_series().where(data.together == "", -1)
    loads = data.groupby([alone, "backend", "variant", "load"], sort=False)
    data = data.assign(load_index=loads.ngroup(), is_total=False)
    totals = [
        _total(rows) | {"load_index": index, "is_total": True}
        for index, rows in data[data.together != ""].groupby("load_index")
    ]
    rows = pd.concat([data, *(pd.DataFrame([total]) for total in totals)])
    return rows.sort_values("load_index", kind="stable", ignore_index=True)


def with_load_columns(cells: pd.DataFrame) -> pd.DataFrame:
    """Returns one row for each load, with its settings. A total stands for several operations."""
    data = _with_totals(_with_settings(cells))
    return data[data.is_total | (data.together == "")]


def _traffic(load: pd.Series) -> str:
    """Describes what the loads of one section share. A load's first row stands for the load."""
    if load.together:
        offered = f"{load.rate:,} op/s offered" if load.rate else "a closed loop"
        text = f"All queues together, each with {offered} on {load.connections:,} connections"
    else:
        text = "Open loop" if load.rate else "Closed loop"
    if load.burst > 1:
        text += f", bursts of {load.burst:,} frames"
    return f"{text}, Zipf exponent {load.zipf:g}" if load.zipf else text


class _LoadTable(Table):
    """A table whose sections state a shared setting in their title, and not in a column."""

    def sections(self) -> list[Table]:
        return [_narrowed(section) for section in super().sections()]


def _narrowed(section: Table) -> Table:
    rows = section.data[~section.data.is_total]
    shared = {key: rows[key].iloc[0] for key in _SHARED_SETTINGS if rows[key].nunique() == 1}
    hidden = set(shared)
    if shared.get("workload") == "default":
        del shared["workload"]
    if any(rows.together):  # The title has the rate and the connections already.
        hidden |= {"rate", "connections"}
        shared.pop("connections")
    if any(rows.rate > 0):  # An open loop's rate varies with its arrivals, and not with the server.
        hidden.add("rsd_percent")
    if not any(rows.lost_percent > 0):
        hidden.add("lost_percent")
    if all(rows.policy.isin(["cpu", "gpu", ECHO])):
        hidden.add("gpu_percent")
    facts = [_SHARED_SETTINGS[key].format(value) for key, value in shared.items()]
    return replace(
        section,
        title=", ".join([section.title, *facts]).replace(" 1 connections", " 1 connection"),
        columns=[column.printed_if(column.key not in hidden) for column in section.columns],
    )


def _notes(data: pd.DataFrame) -> Iterator[str]:
    yield "Packing is the number of items in a frame."
    if any(data.is_total):
        yield "A total has the latencies of its slowest operation."
    if any(data.lost_percent > 0):
        yield "Lost: frames that were refused as busy, or not answered in time."
    if any(data.policy == ECHO):
        yield (
            "The policy echo is a server that computes nothing, and answers with zeros of the true "
            "size. It is the ceiling of this host and generator. Of echo: a row's throughput as a "
            "share of that ceiling."
        )
    if data.over_better.notna().any():
        yield "Over better: the median latency over the lower one of the policies cpu and gpu."


def _method(cells: pd.DataFrame) -> Iterator[str]:
    yield (
        "The clients connect over loopback. Latencies cover the frames that were answered, and "
        "with an offered rate they count from the time at which a frame was due to be sent. If "
        "more than 1% are lost, the figures leave out the latencies. The RSD compares the rates "
        "of the windows of time."
    )
    served = [entry for entry in cells.served if isinstance(entry, ServiceStatistics)]
    if any(entry.in_turns for entry in served):
        yield "Servers under the same closed loop took turns, window by window. The CSV marks them."
    yield from (f"Threads: {text}." for text in sorted({entry.threads for entry in served}))
    kernels = {entry.kernel for entry in served if entry.kernel}
    yield from (f"The host's kernel: {kernel}." for kernel in sorted(kernels))


def table(study: StudyResults) -> Table:
    cells = study.cells
    data = columns.with_common_columns(_with_totals(with_published_loads(cells, study.published)))
    traffic = data.drop_duplicates("load_index").set_index("load_index").apply(_traffic, axis=1)
    data = data.assign(
        traffic=data.load_index.map(traffic),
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
        *columns.csv_only("burst", "zipf"),
        columns.PUBLISHED_RATE,
        Column("published_milliseconds", "Published mean (ms)", "{:,.2f}"),
        columns.RATE,
        columns.ROUGH_RSD,
        Column("echo_percent", "Of echo", "{:.0f}%"),
        Column("milliseconds", "Median (ms)", "{:,.2f}"),
        Column("p99_milliseconds", "99% (ms)", "{:,.2f}"),
        Column("over_better", "Over better", "{:.2f}×"),
        Column("lost_percent", "Lost", "{:.1f}%"),
        Column("gpu_percent", "On GPU", "{:.0f}%"),
        Column("hit_percent", "Cache hits", "{:.0f}%"),
        *columns.csv_only("turns"),
        columns.STATUS,
        *columns.csv_only("backend", "load", "planned", "skipped", "code"),
    ]
    return _LoadTable(
        title(study.runs),
        all_columns,
        data,
        [" ".join(_notes(data)), *common_notes(study.machine, study.runs, cells)],
        section_key="traffic",
        method=[*_method(cells), *common_method(study.machine, study.runs, cells)],
    )
