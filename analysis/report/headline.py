"""Makes the headline: one table with a machine's main results.

Like every table, the headline has a ratio only where it compares like with like.
"""

from collections.abc import Hashable, Iterator, Sequence

import pandas as pd

from gapsbench.analysis.statistics.cells import LARGEST_KEY_BYTES, measured, peaks_of
from gapsbench.analysis.statistics.published import keeps_its_buffers, with_published, with_ratios
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables import columns
from gapsbench.analysis.tables.notes import device, mixed_device_notes
from gapsbench.analysis.tables.service import with_published_loads
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.results.schema import Machine, StudyRun

_Row = dict[Hashable, object]

_WORK_KEYS = ["operation", "workload", "timing"]
_MAX_ROWS = 8
# If there are more rows than fit, these operations are chosen first: SM9's signature and its two
# main curve operations, and the results of the other papers.
_PREFERRED = (
    *("sm9.sign", "sm9.verify", "pairing", "g1.mul"),
    *("ecdsa_sm2.verify", "ecdsa_p256.sign", "ecdsa_p256.verify", "sm4.ecb"),
)
# These two operations differ only in one byte of input, `hid`, so they share a row.
_SAME_KERNEL = {"sm9.exch_keygen": "sm9.enc_keygen"}
_SM4_BLOCK_BITS = 128
_RATIO = "{:.3g}×"


def _rate_text(value: float) -> str:
    """Writes a rate with three digits and an SI prefix, such as 88.0 k."""
    for factor, unit in ((1e9, " G"), (1e6, " M"), (1e3, " k"), (1, "")):
        if (scaled := float(f"{value:.3g}") / factor) >= 1:
            return f"{scaled:#.3g}".rstrip(".") + unit
    return f"{value:.3g}"


def _method(cell: pd.Series) -> tuple[object, ...]:
    """Returns what two variants must share, for a speed-up to be due to their code alone."""
    inverts_on_host = cell.origin.switches.get("batch_inverse") == "host"
    return max(cell.table_bytes, LARGEST_KEY_BYTES), keeps_its_buffers(cell), inverts_on_host


def _row(first: pd.Series) -> _Row:
    facts = [*_WORK_KEYS, "threads", "published_ops_per_second", "published_machine", "sources"]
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
    """Yields a row for each operation, with its first variant and the fastest other one."""
    rows = cells[(cells.backend == run.backend) & ~cells.timing.isin(["table", "service"])]
    rows = measured(rows[rows.threads == rows.threads.min()])
    if rows.empty:
        return
    # A row that sums two operations has no origin, and is dropped.
    rows = with_published(peaks_of(rows), run.published).dropna(subset="origin")
    blocks = rows.published_gbit * 1e9 / _SM4_BLOCK_BITS
    rows = rows.assign(published_ops_per_second=rows.published_ops_per_second.fillna(blocks))
    for _, variants in _with_ratios(machine, run, rows).groupby(_WORK_KEYS, sort=False):
        first, others = variants.iloc[0], variants.iloc[1:]
        row = _row(first)
        if not others.empty:
            other = others.iloc[int(others.ops_per_second.argmax())]
            row |= {"other": other.variant, "other_ops_per_second": other.ops_per_second}
            row["sources"] = tuple(dict.fromkeys(first.sources + other.sources))
            if _method(first) == _method(other):
                row["speedup"] = other.ops_per_second / first.ops_per_second
        yield row


def _server_rows(machine: Machine, run: StudyRun, cells: pd.DataFrame) -> Iterator[_Row]:
    """Yields a row for each operation, under the load at which the paper's server was fastest."""
    if run.view != "service" or not run.published:
        return
    rows = with_published_loads(cells[cells.backend == run.backend], run.published)
    rows = measured(rows[rows.rate == 0]).dropna(subset="published_ops_per_second")
    rows = _with_ratios(machine, run, rows.assign(published_machine=run.published.gpu))
    for _, loads in rows.groupby(_WORK_KEYS, sort=False):
        load = loads.iloc[int(loads.published_ops_per_second.argmax())]
        yield _row(load) | {"timing": f"server, packing {load.packing}"}


def _has_peaks(run: StudyRun) -> bool:
    """Tells whether a study shows peaks, or stands beside a paper's bandwidth or server."""
    rows = run.published.rows if run.published else []
    return run.view == "peak" or any(row.gbit or row.connections for row in rows)


def _printed_rows(all_rows: pd.DataFrame) -> pd.DataFrame:
    """Chooses the rows to print, and keeps them in the order of their studies."""
    is_other = ~all_rows.operation.isin(_PREFERRED)
    return all_rows.loc[is_other.sort_values(kind="stable").index[:_MAX_ROWS]].sort_index()


def _variant_columns(data: pd.DataFrame, key: str, heading: str) -> list[Column]:
    """Returns the columns of a variant and its rate.

    If all rows have one variant, its name is the heading of the rate.
    """
    names = data[key].dropna().unique()
    return [
        Column(key, heading).printed_if(len(names) > 1),
        Column(f"{key}_rate", names[0] if len(names) == 1 else "op/s", "{}"),
    ]


def _notes(data: pd.DataFrame) -> Iterator[str]:
    yield "The rates are operations per second, each at its best batch size."
    if data.first_ratio.notna().any():
        yield "Over published: the first variant's rate over the paper's, from another machine."
    if data.first_ratio_per_sm_and_clock.notna().any():
        yield (
            "Per SM and clock: the same ratio, after dividing each rate by its card's "
            "multiprocessors and clock."
        )
    if data.other.notna().any():
        yield (
            "Speed-up: the second variant over the first, on this machine. There is none if their "
            "precomputed tables differ in size, or if only one of them includes allocation in "
            "its time, or inverts on the host."
        )
    if data.timing.str.startswith("server").any():
        yield (
            "A server's row has the packing and the connections at which the paper's server was "
            "fastest. Our clients share the server's host."
        )
    if data.operation.str.startswith("sm4.").any():
        yield "For SM4, an operation is one block of 16 bytes."
    if hardware := ", ".join(data.published_machine.dropna().unique()):
        yield f"The published rates are from other hardware: {hardware}."


def table(machine: Machine, studies: Sequence[StudyResults]) -> Table | None:
    """Makes the headline from the studies that show peaks or, if there is none, from all studies.

    If some of those peaks have a published rate, the headline has only these.
    """
    backend = "cuda" if any(study.runs[0].backend == "cuda" for study in studies) else "cpu"
    studies = [s for s in studies if s.runs[0].backend == backend and not s.runs[0].claims]
    peak_studies = [study for study in studies if _has_peaks(study.runs[0])]
    studies = peak_studies or studies
    rows: list[_Row] = []
    for study in studies:
        rows += _peak_rows(machine, study.runs[0], study.cells)
        rows += _server_rows(machine, study.runs[0], study.cells)
    if not rows:
        return None
    all_rows = pd.DataFrame(rows)
    if peak_studies and all_rows.published_ops_per_second.notna().any():
        all_rows = all_rows.dropna(subset="published_ops_per_second")
    all_rows = all_rows[~all_rows[_WORK_KEYS].replace({"operation": _SAME_KERNEL}).duplicated()]
    keys = [*all_rows, "other", "other_ops_per_second", "speedup"]
    data = _printed_rows(all_rows).reindex(columns=list(dict.fromkeys(keys)))
    for key in ("published", "first", "other"):
        data[f"{key}_rate"] = data[f"{key}_ops_per_second"].map(_rate_text, na_action="ignore")
    data["timing"] = data.timing.str.replace("_", " ")
    all_columns = [
        columns.OPERATION,
        columns.workload(data),
        columns.TIMING,
        Column("published_rate", "Published", "{}"),
        *_variant_columns(data, "first", "First variant"),
        Column("first_ratio", "Over published", _RATIO),
        Column("first_ratio_per_sm_and_clock", "Per SM and clock", _RATIO),
        *_variant_columns(data, "other", "Fastest other"),
        columns.SPEEDUP,
    ]
    notes = [*_notes(data)]
    cells = pd.concat([measured(study.cells[study.cells.backend == backend]) for study in studies])
    notes += mixed_device_notes(cells)
    if any(study.runs[0].quick for study in studies):
        notes.append("This was a quick run, with small batches.")
    if len(all_rows) > len(data):
        notes.append(f"These are {len(data)} of {len(all_rows)} rows. Each study's table has more.")
    where = device(machine, backend, int(data.threads.iloc[0]))
    return Table(f"Throughput on {where}", all_columns, data, notes)
