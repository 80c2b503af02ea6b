"""Makes the tables that compare our code with other people's: the views `engines` and `related`."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables import columns
from gapsbench.analysis.tables.curves import peaks_by_curve
from gapsbench.analysis.tables.notes import common_method, common_notes, devices, title
from gapsbench.analysis.tables.table import Column, Table

_SM9_CURVE = "SM9 P256"
# The scheme and the algorithm of an operation, as GAPS names them.
_ALGORITHMS = {
    "pairing": "Pairing",
    "sm9.sign_keygen": "SM9-IBS KeyGen",
    "sm9.sign": "SM9-IBS Sign",
    "sm9.verify": "SM9-IBS Verify",
    "sm9.enc_keygen": "SM9-IBE KeyGen",
    "sm9.encap": "SM9-IBE Encap",
    "sm9.decap": "SM9-IBE Decap",
    "sm9.exch_keygen": "SM9-KA KeyGen",
    "sm9.exch_message": "SM9-KA MsgExch",
    "sm9.exch_key": "SM9-KA SKeyGen",
}


def engines_table(study: StudyResults) -> Table:
    """Lists the time per item, with all engines of an operation one below the other."""
    work_keys = ["operation", "curve", "workload", "timing"]
    peaks = peaks_by_curve(study.cells, _SM9_CURVE)
    # A library that was measured on other curves, but on this one not at all, needs no rows here.
    timed = peaks.ops_per_second.notna()
    on_any_curve = timed.groupby(peaks.backend).transform("any")
    peaks = peaks[timed.groupby([peaks.backend, peaks.curve]).transform("any") | ~on_any_curve]
    rows = pd.concat(group for _, group in peaks.groupby(work_keys, sort=False))
    rows["microseconds"] = 1e6 / rows.ops_per_second
    first = rows.groupby(work_keys).microseconds.transform(lambda times: times.iloc[0])
    all_columns = [
        columns.OPERATION,
        columns.workload(rows),
        columns.TIMING.printed_if(rows.groupby("operation").timing.nunique().max() > 1),
        columns.ENGINE,
        Column("curve", "Curve").printed_if(any(rows.curve != _SM9_CURVE)),
        columns.VARIANT,
        Column("microseconds", "Per item (µs)", "{:,.1f}"),
        columns.ROUGH_RSD,
        Column("relative", "Relative time", "{:,.2f}×"),
        columns.STATUS,
        *columns.csv_only("backend", "threads", "batch", "skipped", "code"),
    ]
    legend = (
        "Each row shows the batch size with the shortest median time per item. Relative time: the "
        "row's time over that of the first row with the same operation and curve."
    )
    rows = rows.assign(relative=rows.microseconds / first)
    notes = [legend, *common_notes(study.machine, study.runs, study.cells)]
    method = common_method(study.machine, study.runs, study.cells)
    return Table(title(study.runs), all_columns, rows, notes, method=method)


def _algorithm_names(rows: pd.DataFrame) -> pd.DataFrame:
    """Returns each row's `scheme`, and its `algorithm` within that scheme."""
    names = rows.operation.replace(_ALGORITHMS).str.partition(" ")
    return pd.DataFrame({"scheme": names[0], "algorithm": names[2]})


def _throughput_text(row: pd.Series) -> str:
    if pd.isna(row.ops_per_second):
        return str(row.status)
    text = f"{row.ops_per_second:,.0f}{'†' if row.variant == 'composed' else ''}"
    return text if pd.isna(row.status) else f"{text} ({row.status})"


def _by_scheme(section: Table) -> Table:
    """Prints a section as GAPS prints its Table 7, with the algorithms of one scheme in one row."""
    rows = section.data
    names = _algorithm_names(rows)
    is_ours = rows.variant.notna() & rows.library.isna()
    rows = rows.assign(
        label=rows.label.mask(is_ours, rows.label + " (" + rows.variant + ")"),
        scheme=names.scheme,
        algorithm=names.algorithm,
        timing=rows.timing.fillna("").str.replace("_", " "),
        workload=rows.workload.fillna("default"),
    )
    keys, printed = ["label", "platform", "curve", "workload", "timing", "scheme"], []
    for _, members in rows.groupby(keys, sort=False):
        row = members.iloc[0][keys].to_dict()
        if any(members.algorithm):
            row["scheme"] += f"-{{{', '.join(members.algorithm)}}}"
        texts = [_throughput_text(member) for _, member in members.iterrows()]
        row["throughput"] = "not measured" if set(texts) == {"not measured"} else " / ".join(texts)
        printed.append(row | {"sources": sum(members.sources.dropna(), ())})
    data = pd.DataFrame(printed)
    work = data[["label", "platform"]]
    data.loc[(work == work.shift()).all(axis=1), ["label", "platform"]] = ""
    all_columns = [
        Column("label", "Scheme", spans_rows=True),
        Column("platform", "Platform"),
        Column("scheme", "Algorithms"),
        columns.workload(data),
        Column("curve", "Curve"),
        columns.TIMING.printed_if(data.groupby("scheme").timing.nunique().max() > 1),
        Column("throughput", "Throughput (op/s)", "{}"),
    ]
    return Table(section.title, all_columns, data, [])


def _card_comparisons(study: StudyResults, peaks: pd.DataFrame) -> Iterator[str]:
    """Sets our GPU's peak beside each quoted figure whose card is described."""
    on_gpu, gpu = peaks[(peaks.backend == "cuda") & peaks.skipped.isna()], study.machine.gpu
    for quoted in study.published.rows if study.published else []:
        same = on_gpu[(on_gpu.operation == quoted.operation) & (on_gpu.curve == quoted.curve)]
        if gpu and len(same) and quoted.multiprocessors and quoted.clock_mhz:
            ours = same.iloc[int(same.ops_per_second.argmax())]
            ratio = ours.ops_per_second / quoted.ops_per_second
            clock = ours.clock_mhz if pd.notna(ours.clock_mhz) else gpu.clock_mhz
            size = gpu.multiprocessors * clock / (quoted.multiprocessors * quoted.clock_mhz)
            yield (
                f"Our {quoted.operation} on {quoted.curve} has {ratio:.3g}× the throughput of "
                f"{quoted.label}, or {ratio / size:.3g}× per multiprocessor and clock. Their card "
                f"has {quoted.multiprocessors} multiprocessors at {quoted.clock_mhz} MHz."
            )


def related_table(study: StudyResults) -> Table:
    """Lists the figures that a paper quotes from other work, and apart from them our own peaks."""
    peaks = peaks_by_curve(study.cells, _SM9_CURVE)
    peaks = peaks.assign(
        kind="Measured here",
        label=peaks.library.fillna("gapsbench"),
        platform=devices(study.machine, peaks),
    )
    groups = peaks.groupby([peaks.library.notna(), "backend", "curve"], sort=False)
    parts = [group for _, group in groups]
    if study.published and study.published.rows:
        quoted = pd.DataFrame([row.model_dump() for row in study.published.rows])
        parts.insert(0, quoted.dropna(axis=1, how="all").assign(kind="Quoted, not measured here"))
    all_columns = [
        *columns.csv_only("kind"),
        Column("label", "Work"),
        Column("platform", "Platform"),
        columns.OPERATION,
        columns.workload(peaks),
        Column("curve", "Curve"),
        columns.VARIANT,
        Column("ops_per_second", "Throughput (op/s)", "{:,.0f}"),
        columns.RSD,
        columns.BATCH,
        columns.TIMING,
        columns.STATUS,
        *columns.csv_only("backend", "threads", "skipped", "code"),
    ]
    legend = "Each measured row shows the batch size N with the highest median throughput."
    notes = [legend, *_card_comparisons(study, peaks)]
    notes += common_notes(study.machine, study.runs, study.cells)
    method = common_method(study.machine, study.runs, study.cells)
    rows = pd.concat(parts, ignore_index=True)
    table = Table(title(study.runs), all_columns, rows, notes, section_key="kind", method=method)
    if not (study.published and any(row.platform for row in study.published.rows)):
        return table
    legend = "Each measured number is the highest median throughput among the batch sizes."
    if any(peaks.variant == "composed"):
        legend += " †: our code over the library's primitives, and not a function of the library."
    for timing, names in _algorithm_names(peaks).scheme.groupby(peaks.timing, sort=False):
        legend += f" The timing is {str(timing).replace('_', ' ')} for {', '.join(names.unique())}."
    sections = [_by_scheme(section) for section in table.sections()]
    return replace(table, notes=[legend, *notes[1:]], paper_sections=sections)
