"""A machine's main figures as one table and one figure, with only ratios of like with like."""

from collections.abc import Hashable, Iterator, Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from gapsbench.analysis.figures.drawing import add_title, label_of
from gapsbench.analysis.statistics.cells import measured, peaks_of
from gapsbench.analysis.statistics.published import keeps_its_buffers, with_published, with_ratios
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.notes import device, mixtures
from gapsbench.analysis.tables.service import with_published_loads
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.results.schema import Machine, StudyRun

_Row = dict[Hashable, object]

_WORK = ["operation", "workload", "timing"]
_MOST_ROWS = 8
# Of more rows than that, these are chosen first: SM9's signature and its two main curve
# operations, and then the other papers' results.
_PREFERRED = (
    *("sm9.sign", "sm9.verify", "pairing", "g1.mul"),
    *("ecdsa_sm2.verify", "ecdsa_p256.sign", "ecdsa_p256.verify", "sm4.ecb"),
)
_SAME_KERNEL = {"sm9.exch_keygen": "sm9.enc_keygen"}  # They differ in one byte of input, `hid`.
_KEY_BYTES = 1000  # A smaller "table" is only a key.
_BLOCK_BITS = 128
_RATIO = "{:.3g}×"


def _rate(value: float) -> str:
    for factor, unit in ((1e9, " G"), (1e6, " M"), (1e3, " k"), (1, "")):
        if (scaled := float(f"{value:.3g}") / factor) >= 1:
            return f"{scaled:#.3g}".rstrip(".") + unit
    return f"{value:.3g}"


def _method(cell: pd.Series) -> tuple[object, ...]:
    """What two variants must share, for their speed-up to be that of their code alone."""
    inverts_on_host = cell.origin.switches.get("batch_inverse") == "host"
    return max(cell.table_bytes, _KEY_BYTES), keeps_its_buffers(cell), inverts_on_host


def _row(first: pd.Series) -> _Row:
    facts = [*_WORK, "threads", "published_ops_per_second", "published_machine", "sources"]
    return first[facts].to_dict() | {
        "first": first.variant,
        "first_ops_per_second": first.ops_per_second,
        "first_ratio": first.ratio,
        "first_ratio_per_sm_and_clock": first.ratio_per_sm_and_clock,
    }


def _with_ratios(machine: Machine, run: StudyRun, cells: pd.DataFrame) -> pd.DataFrame:
    ratio = cells.ops_per_second / cells.published_ops_per_second
    return with_ratios(cells, ratio, machine, run.published)


def _peak_rows(machine: Machine, run: StudyRun, cells: pd.DataFrame) -> Iterator[_Row]:
    """Of each operation, the first variant and the fastest other one."""
    own = cells[(cells.backend == run.backend) & ~cells.timing.isin(["table", "service"])]
    own = measured(own[own.threads == own.threads.min()])
    if own.empty:
        return
    own = with_published(peaks_of(own), run.published).dropna(subset="origin")  # Without sums.
    blocks = own.published_gbit * 1e9 / _BLOCK_BITS
    own = own.assign(published_ops_per_second=own.published_ops_per_second.fillna(blocks))
    for _, lines in _with_ratios(machine, run, own).groupby(_WORK, sort=False):
        first, others = lines.iloc[0], lines.iloc[1:]
        row = _row(first)
        if not others.empty:
            other = others.iloc[int(others.ops_per_second.argmax())]
            row |= {"other": other.variant, "other_ops_per_second": other.ops_per_second}
            row["sources"] = tuple(dict.fromkeys(first.sources + other.sources))
            if _method(first) == _method(other):
                row["speedup"] = other.ops_per_second / first.ops_per_second
        yield row


def _server_rows(machine: Machine, run: StudyRun, cells: pd.DataFrame) -> Iterator[_Row]:
    """Of each operation, our server under the load at which the paper's was fastest."""
    if run.view != "service" or not run.published:
        return
    own = with_published_loads(cells[cells.backend == run.backend], run.published)
    own = measured(own[own.rate == 0]).dropna(subset="published_ops_per_second")
    own = _with_ratios(machine, run, own.assign(published_machine=run.published.gpu))
    for _, loads in own.groupby(_WORK, sort=False):
        load = loads.iloc[int(loads.published_ops_per_second.argmax())]
        yield _row(load) | {"timing": f"server, packing {load.packing}"}


def _has_peaks(run: StudyRun) -> bool:
    rows = run.published.rows if run.published else []
    return run.view == "peak" or any(row.gbit or row.connections for row in rows)


def _chosen(every: pd.DataFrame) -> pd.DataFrame:
    """The rows that are printed, in their studies' order."""
    is_other = ~every.operation.isin(_PREFERRED)
    return every.loc[is_other.sort_values(kind="stable").index[:_MOST_ROWS]].sort_index()


def _variant_columns(data: pd.DataFrame, key: str, heading: str) -> list[Column]:
    names = data[key].dropna().unique()
    return [
        Column(key, heading if len(names) > 1 else ""),
        Column(f"{key}_rate", names[0] if len(names) == 1 else "op/s", "{}"),
    ]


def _notes(data: pd.DataFrame) -> Iterator[str]:
    yield "Operations per second, each at its best batch size."
    if data.first_ratio.notna().any():
        yield "Over published: the first variant over the paper's figure, on different machines."
    if data.first_ratio_per_sm_and_clock.notna().any():
        yield "Per SM and clock: the same, after dividing each by multiprocessors times clock."
    if data.other.notna().any():
        yield (
            "Speed-up: the second variant over the first, on this machine. It is left out if their "
            "tables differ in size, or if only one of them times allocation or inverts on the host."
        )
    if data.timing.str.startswith("server").any():
        yield (
            "A server's row has the packing and the connections at which the paper's server was "
            "fastest. Our clients share the server's host."
        )
    if data.operation.str.startswith("sm4.").any():
        yield "SM4 counts blocks of 16 bytes."
    if theirs := ", ".join(data.published_machine.dropna().unique()):
        yield f"The published figures are from other hardware: {theirs}."


def table(machine: Machine, results: Sequence[StudyResults]) -> Table | None:
    """From the tables of peaks or, where there is none, from any study.

    If a paper's peaks stand beside some rows, it has only those.
    """
    studies = [(study.runs[0], study.cells) for study in results]
    backend = "cuda" if any(run.backend == "cuda" for run, _ in studies) else "cpu"
    own = [study for study in studies if study[0].backend == backend and not study[0].claims]
    own = [study for study in own if _has_peaks(study[0])] or own
    rows = [
        row for study in own for of in (_peak_rows, _server_rows) for row in of(machine, *study)
    ]
    if not rows:
        return None
    every = pd.DataFrame(rows)
    if _has_peaks(own[0][0]) and every.published_ops_per_second.notna().any():
        every = every.dropna(subset="published_ops_per_second")
    every = every[~every[_WORK].replace({"operation": _SAME_KERNEL}).duplicated()]
    keys = [*every, "other", "other_ops_per_second", "speedup"]
    data = _chosen(every).reindex(columns=list(dict.fromkeys(keys)))
    for key in ("published", "first", "other"):
        data[f"{key}_rate"] = data[f"{key}_ops_per_second"].map(_rate, na_action="ignore")
    data["timing"] = data.timing.str.replace("_", " ")
    columns = [
        Column("operation", "Operation"),
        Column("workload", "Workload" if any(data.workload != "default") else ""),
        Column("timing", "Timing"),
        Column("published_rate", "Published", "{}"),
        *_variant_columns(data, "first", "First variant"),
        Column("first_ratio", "Over published", _RATIO),
        Column("first_ratio_per_sm_and_clock", "Per SM and clock", _RATIO),
        *_variant_columns(data, "other", "Fastest other"),
        Column("speedup", "Speed-up", "{:.2f}×"),
    ]
    notes = [*_notes(data)]
    notes += mixtures(pd.concat([measured(cells[cells.backend == backend]) for _, cells in own]))
    if any(run.quick for run, _ in own):
        notes.append("This was a quick run, with small batches.")
    if len(every) > len(data):
        notes.append(f"These are {len(data)} of {len(every)} rows. The studies' tables have all.")
    where = device(machine, backend, int(data.threads.iloc[0]))
    return Table(f"Throughput on {where}", columns, data, notes)


def _write_ratios(axes: Axes, data: pd.DataFrame) -> None:
    """A newer card is faster by itself, so each row also has its ratio per SM and clock."""
    pairs = zip(data.first_ratio, data.first_ratio_per_sm_and_clock, strict=True)
    texts = ["" if pd.isna(scaled) else f"{whole:.3g}× ({scaled:.3g}×)" for whole, scaled in pairs]
    if any(texts):
        side = axes.secondary_yaxis("right")
        side.set_ticks(range(len(texts)), texts)
        side.set_ylabel("first variant over published\n(per SM and clock)")


def figure(shown: Table) -> Figure:
    """Dots, since a bar's length means nothing on a logarithmic axis."""
    data, headings = shown.data, {column.key: column.heading for column in shown.columns}
    drawn = Figure(figsize=(9, 1.7 + 0.3 * len(data)), layout="constrained")
    axes, places = drawn.add_subplot(xscale="log"), range(len(data))
    looks = {"published": ("k", "*", "published, on the papers' own hardware")}
    for key, colour, marker in (("first", "C0", "o"), ("other", "C1", "s")):
        looks[key] = colour, marker, headings[key].lower() or headings[f"{key}_rate"]
    rates = data[[f"{key}_ops_per_second" for key in looks]].astype(float)
    axes.hlines(places, rates.min(axis=1), rates.max(axis=1), "lightgrey", zorder=1)
    for key, (colour, marker, label) in looks.items():
        if (values := rates[f"{key}_ops_per_second"]).notna().any():
            axes.scatter(
                values,
                places,
                color=colour,
                marker=marker,
                label=label,
                zorder=3 if key == "published" else 2,
            )
    axes.set_yticks(places, list(map(label_of, data.operation, data.workload, data.timing)))
    _write_ratios(axes, data)
    axes.set(xlabel="operations per second", ylim=(len(data) - 0.4, -0.6))
    axes.xaxis.set_major_formatter(EngFormatter())
    axes.grid(axis="x", alpha=0.3)
    add_title(drawn, shown.title)
    drawn.legend(loc="outside lower center", ncols=3, frameon=False)
    return drawn
