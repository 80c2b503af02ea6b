"""Makes the headline: one table with a machine's main results.

Like every table, the headline has a ratio only where it compares like with like.
"""

from collections.abc import Hashable, Iterator, Sequence

import pandas as pd

from gapsbench.analysis.statistics.cells import LARGEST_KEY_BYTES, measured, peaks_of
from gapsbench.analysis.statistics.published import keeps_its_buffers, with_published, with_ratios
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables import columns
from gapsbench.analysis.tables.notes import device, mixed_device_notes, redefined_preset_notes
from gapsbench.analysis.tables.service import with_published_loads
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.results.findings import CEILING, COPY
from gapsbench.results.schema import Machine, StudyRun

_Row = dict[Hashable, object]

WORK_KEYS = ["operation", "workload", "timing"]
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


def method_of(cell: pd.Series) -> tuple[object, ...]:
    """Returns what two variants must share, for a speed-up to be due to their code alone."""
    return (
        max(cell.table_bytes, LARGEST_KEY_BYTES),
        keeps_its_buffers(cell),
        cell.origin.switches.get("batch_inverse") == "host",
        cell.untimed_work if pd.notna(cell.untimed_work) else None,
    )


def _row(variants: pd.DataFrame) -> _Row:
    """Sets the first of the variants that did the same work beside the fastest other one."""
    first, others = variants.iloc[0], variants.iloc[1:]
    facts = [*WORK_KEYS, "threads", "published_ops_per_second", "published_machine", "sources"]
    row = first[facts].to_dict() | {
        "first": first.variant,
        "first_ops_per_second": first.ops_per_second,
        "first_ratio": first.ratio,
        "first_ratio_per_sm_and_clock": first.ratio_per_sm_and_clock,
    }
    if not others.empty:
        other = others.iloc[int(others.ops_per_second.argmax())]
        row |= {"other": other.variant, "other_ops_per_second": other.ops_per_second}
        row["sources"] = tuple(dict.fromkeys(first.sources + other.sources))
        if method_of(first) == method_of(other):
            row["speedup"] = other.ops_per_second / first.ops_per_second
    return row


def _with_ratios(study: StudyResults, cells: pd.DataFrame) -> pd.DataFrame:
    ratio = cells.ops_per_second / cells.published_ops_per_second
    return with_ratios(cells, ratio, study.machine, study.published)


def peaks(study: StudyResults) -> pd.DataFrame:
    """Returns each variant's best batch size on the study's first back end."""
    cells = study.cells[study.cells.backend == study.runs[0].backend]
    cells = cells[~cells.timing.isin(["table", "service"]) & ~cells.operation.isin([CEILING, COPY])]
    return peaks_of(measured(cells[cells.threads == cells.threads.min()]))


def _peak_rows(study: StudyResults) -> Iterator[_Row]:
    """Yields a row for each operation, with each variant at its best batch size."""
    if (rows := peaks(study)).empty:
        return
    # A row that sums two operations has no origin, and is dropped.
    rows = with_published(rows, study.published).dropna(subset="origin")
    blocks = rows.published_gbit * 1e9 / _SM4_BLOCK_BITS
    rows = rows.assign(published_ops_per_second=rows.published_ops_per_second.fillna(blocks))
    for _, variants in _with_ratios(study, rows).groupby(WORK_KEYS, sort=False):
        yield _row(variants)


def _server_rows(study: StudyResults) -> Iterator[_Row]:
    """Yields a row for each operation, under the load at which the paper's server was fastest."""
    run, cells = study.runs[0], study.cells
    if run.view != "service" or not run.published:
        return
    rows = with_published_loads(cells[cells.backend == run.backend], run.published)
    rows = measured(rows[rows.rate == 0]).dropna(subset="published_ops_per_second")
    rows = _with_ratios(study, rows.assign(published_machine=run.published.gpu))
    for _, loads in rows.groupby(WORK_KEYS, sort=False):
        peak = loads.iloc[int(loads.published_ops_per_second.argmax())]
        row = _row(loads[loads.load == peak.load])
        row.pop("speedup", None)  # A server's cells do not record the size of its tables.
        yield row | {"timing": f"server, packing {peak.packing}"}


def _has_peaks(run: StudyRun) -> bool:
    """Tells whether a study shows peaks, or stands beside a paper's bandwidth or server."""
    rows = run.published.rows if run.published else []
    return run.view == "peak" or any(row.gbit or row.connections for row in rows)


def main_rows(all_rows: pd.DataFrame) -> pd.DataFrame:
    """Chooses the few rows to show, and keeps them in the order of their studies."""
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
            "its time, or inverts on the host, or leaves work out of its time."
        )
    if data.timing.str.startswith("server").any():
        yield (
            "A server's row has the packing and the connections at which the paper's server was "
            "fastest, and no speed-up. Our clients share the server's host."
        )
    if data.operation.str.startswith("sm4.").any():
        yield "For SM4, an operation is one block of 16 bytes."
    if hardware := ", ".join(data.published_machine.dropna().unique()):
        yield f"The published rates are from other hardware: {hardware}."


def main_studies(studies: Sequence[StudyResults]) -> list[StudyResults]:
    """Chooses the studies that show peaks or, if there is none, all but those of claims.

    If any study ran on a GPU, only such studies are chosen.
    """
    timed = [study for study in studies if study.runs]
    backend = "cuda" if any(study.runs[0].backend == "cuda" for study in timed) else "cpu"
    timed = [s for s in timed if s.runs[0].backend == backend and not s.runs[0].claims]
    return [study for study in timed if _has_peaks(study.runs[0])] or timed


def table(machine: Machine, studies: Sequence[StudyResults]) -> Table | None:
    """Makes the headline. If some peaks have a published rate, it has only those."""
    studies = main_studies(studies)
    rows = [row for study in studies for row in (*_peak_rows(study), *_server_rows(study))]
    if not rows:
        return None
    all_rows, backend = pd.DataFrame(rows), studies[0].runs[0].backend
    if _has_peaks(studies[0].runs[0]) and all_rows.published_ops_per_second.notna().any():
        all_rows = all_rows.dropna(subset="published_ops_per_second")
    all_rows = all_rows[~all_rows[WORK_KEYS].replace({"operation": _SAME_KERNEL}).duplicated()]
    keys = [*all_rows, "other", "other_ops_per_second", "speedup"]
    data = main_rows(all_rows).reindex(columns=list(dict.fromkeys(keys)))
    for key in ("published", "first", "other"):
        data[f"{key}_rate"] = data[f"{key}_ops_per_second"].map(
            columns.rate_text, na_action="ignore"
        )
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
    notes += [*mixed_device_notes(cells), *redefined_preset_notes(cells)]
    if any(study.runs[0].quick for study in studies):
        notes.append("This was a quick run, with small batches.")
    if len(all_rows) > len(data):
        notes.append(f"These are {len(data)} of {len(all_rows)} rows. Each study's table has more.")
    where = device(machine, backend, int(data.threads.iloc[0]))
    return Table(f"Throughput on {where}", all_columns, data, notes)
