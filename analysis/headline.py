"""A machine's main ratios, as one table and one figure."""

from collections.abc import Hashable, Sequence

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from gapsbench.analysis.cells import measured, peaks_of
from gapsbench.analysis.drawing import add_title, label_of
from gapsbench.analysis.notes import device, mixtures
from gapsbench.analysis.published import with_published
from gapsbench.analysis.table import Column, Table
from gapsbench.records import Machine, StudyRun

Study = tuple[StudyRun, pd.DataFrame]  # Its first run, and all its cells.

_WORK = ["operation", "workload", "timing"]
_MOST_ROWS = 40
_BLOCK_BITS = 128


def _rate(value: float) -> str:
    for factor, unit in ((1e9, " G"), (1e6, " M"), (1e3, " k"), (1, "")):
        if (scaled := float(f"{value:.3g}") / factor) >= 1:
            return f"{scaled:#.3g}".rstrip(".") + unit
    return f"{value:.3g}"


def _rows(run: StudyRun, cells: pd.DataFrame) -> list[dict[Hashable, object]]:
    """Of each operation, the first variant and the fastest other one."""
    own = cells[(cells.backend == run.backend) & ~cells.timing.isin(["table", "service"])]
    own = measured(own[own.threads == own.threads.min()])
    if own.empty:
        return []
    rows = []
    own = with_published(peaks_of(own), run.published)
    blocks = own.published_gbit * 1e9 / _BLOCK_BITS
    own = own.assign(published_ops_per_second=own.published_ops_per_second.fillna(blocks))
    for _, lines in own.groupby(_WORK, sort=False):
        first, others = lines.iloc[0], lines.iloc[1:] if lines.shape[0] > 1 else lines
        other = others.iloc[int(others.ops_per_second.argmax())]
        row = first[[*_WORK, "threads", "published_ops_per_second", "published_machine"]].to_dict()
        row |= {"first": first.variant, "first_ops_per_second": first.ops_per_second}
        if len(lines) > 1:
            row |= {"other": other.variant, "other_ops_per_second": other.ops_per_second}
            row["speedup"] = other.ops_per_second / first.ops_per_second
        row["ratio"] = other.ops_per_second / first.published_ops_per_second
        rows.append(row | {"sources": tuple(dict.fromkeys(first.sources + other.sources))})
    return rows


def _has_peaks(run: StudyRun) -> bool:
    rows = run.published.rows if run.published else []
    return run.view == "peak" or any(row.gbit for row in rows)


def _variant_columns(data: pd.DataFrame, key: str, heading: str) -> list[Column]:
    names = data[key].dropna().unique()
    return [
        Column(key, heading * (len(names) > 1)),
        Column(f"{key}_rate", names[0] if len(names) == 1 else "op/s", "{}"),
    ]


def table(machine: Machine, studies: Sequence[Study]) -> Table | None:
    """From the tables of peaks or, where there is none, from any study.

    If a paper's peaks stand beside some rows, it has only those.
    """
    backend = "cuda" if any(run.backend == "cuda" for run, _ in studies) else "cpu"
    own = [study for study in studies if study[0].backend == backend and not study[0].claims]
    own = [study for study in own if _has_peaks(study[0])] or own
    if not (rows := [row for study in own for row in _rows(*study)]):
        return None
    every = pd.DataFrame(rows).drop_duplicates(_WORK)
    if _has_peaks(own[0][0]) and every.published_ops_per_second.notna().any():
        every = every.dropna(subset="published_ops_per_second")
    keys = [*every, "other", "other_ops_per_second", "speedup"]
    data = every.head(_MOST_ROWS).reindex(columns=list(dict.fromkeys(keys)))
    for key in ("published", "first", "other"):
        data[f"{key}_rate"] = data[f"{key}_ops_per_second"].map(_rate, na_action="ignore")
    data["timing"] = data.timing.str.replace("_", " ")
    columns = [
        Column("operation", "Operation"),
        Column("workload", "Workload" * any(data.workload != "default")),
        Column("timing", "Timing"),
        Column("published_rate", "Published", "{}"),
        *_variant_columns(data, "first", "First variant"),
        *_variant_columns(data, "other", "Fastest other"),
        Column("speedup", "Speed-up", "{:.2f}×"),
        Column("ratio", "Over published", "{:.3g}×"),
    ]
    notes = [
        "Operations per second, each at its best batch size. Speed-up: the second variant over "
        "the first, on this machine."
    ]
    notes += ["SM4 counts blocks of 16 bytes."] * any(data.operation.str.startswith("sm4."))
    if theirs := ", ".join(data.published_machine.dropna().unique()):
        notes.append(f"The published figures are from other hardware: {theirs}.")
    notes += mixtures(pd.concat([measured(cells[cells.backend == backend]) for _, cells in own]))
    notes += ["This was a quick run, with small batches."] * any(run.quick for run, _ in own)
    notes += [f"These are the first {_MOST_ROWS} of {len(every)}."] * (len(every) > _MOST_ROWS)
    where = device(machine, backend, int(data.threads.iloc[0]))
    return Table(f"Throughput on {where}", columns, data, notes)


def figure(shown: Table) -> Figure:
    """Dots, since a bar's length means nothing on a logarithmic axis."""
    data, headings = shown.data, {column.key: column.heading for column in shown.columns}
    drawn = Figure(figsize=(9, 1.7 + 0.24 * len(data)), layout="constrained")
    axes, places = drawn.add_subplot(xscale="log"), range(len(data))
    looks = {"published": ("k", "*", "published, on the papers' own hardware")}
    for key, colour, marker in (("first", "C0", "o"), ("other", "C1", "s")):
        looks[key] = colour, marker, headings[key].lower() or headings[f"{key}_rate"]
    rates = data[[f"{key}_ops_per_second" for key in looks]].astype(float)
    axes.hlines(places, rates.min(axis=1), rates.max(axis=1), "lightgrey", zorder=1)
    for key, (colour, marker, label) in looks.items():
        if (values := rates[f"{key}_ops_per_second"]).notna().any():
            axes.scatter(values, places, color=colour, marker=marker, label=label)
    axes.set_yticks(places, list(map(label_of, data.operation, data.workload)))
    axes.set(xlabel="operations per second", ylim=(len(data) - 0.4, -0.6))
    axes.xaxis.set_major_formatter(EngFormatter())
    axes.grid(axis="x", alpha=0.3)
    add_title(drawn, shown.title)
    drawn.legend(loc="outside lower center", ncols=3, frameon=False)
    return drawn
