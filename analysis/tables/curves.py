"""Makes the table of the view `curves`, which has a column for each pairing curve."""

import pandas as pd

from gapsbench.analysis.statistics.cells import peaks_of
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables import columns
from gapsbench.analysis.tables.notes import common_method, common_notes, title
from gapsbench.analysis.tables.table import Column, Table

_NOGAMI_PREFIX = "bn254_nogami."
# What the column `curve` says of an operation that is on no pairing curve, by its name's start.
_OTHER_CURVES = {"p256": "P-256", "ecdsa_p256": "P-256", "sm2": "SM2", "ecdsa_sm2": "SM2"}
_OTHER_CURVES |= dict.fromkeys(["sm3", "sm4", "hash_drbg"], "none")
_WORK_KEYS = ["operation", "workload", "timing"]


def peaks_by_curve(cells: pd.DataFrame, sm9_title: str) -> pd.DataFrame:
    """Returns the peaks, with an operation's curve moved from its name to the column `curve`."""
    peaks = columns.with_common_columns(peaks_of(cells))
    is_nogami = peaks.operation.str.startswith(_NOGAMI_PREFIX)
    curve = peaks.curve.astype(object).mask(is_nogami, "BN254 (Nogami)")
    other_curve = peaks.operation.str.split(".").str[0].map(_OTHER_CURVES)
    return peaks.assign(
        operation=peaks.operation.mask(curve.notna(), peaks.operation.str.split(".", n=1).str[-1]),
        curve=curve.fillna(other_curve).fillna(sm9_title),
        batch=peaks.batch[peaks.skipped.isna()],
    )


def _cell_text(row: pd.Series) -> str:
    if pd.notna(row.skipped):
        return str(row.status)
    if row.backend == "cuda":
        return columns.rate_text(row.ops_per_second)
    text = f"{row.microseconds:,.{1 if row.microseconds >= 1 else 4}f}"
    return text if pd.isna(row.relative) else f"{text} ({row.relative:.2f}×)"


def _section(rows: pd.DataFrame, on_gpu: bool) -> Table:
    """Prints the rows of the GPU or of the CPU, with the curves side by side."""
    curves = {curve: f"curve{index}" for index, curve in enumerate(rows.curve.unique())}
    keys, printed = [*_WORK_KEYS, "on", "variant"], []
    for _, members in rows.groupby(keys, sort=False):
        line = members.iloc[0][keys].to_dict()
        for _, row in members.iterrows():
            key = curves[row.curve]
            line |= {key: _cell_text(row), f"{key}_sources": row.sources}
        printed.append(line)
    data = pd.DataFrame(printed)
    all_columns = [
        columns.OPERATION,
        columns.workload(data),
        columns.TIMING.printed_if(data.timing.nunique() > 1),
        columns.ENGINE.printed_if(not on_gpu),
        columns.VARIANT,
        *(Column(key, str(curve), "{}") for curve, key in curves.items()),
    ]
    heading = "GPU: operations per second" if on_gpu else "CPU: µs per operation"
    return Table(heading, all_columns, data, [])


def table(study: StudyResults) -> Table:
    """Lists the GPU's rates and the CPU's times. A library's time is also set over our own."""
    peaks = peaks_by_curve(study.cells, "SM9")
    rows = pd.concat(group for _, group in peaks.groupby(_WORK_KEYS, sort=False))
    rows["microseconds"] = 1e6 / rows.ops_per_second
    same_work = [rows[key] for key in (*_WORK_KEYS, "curve", "threads")]
    ours = rows.microseconds.where(rows.backend == "cpu").groupby(same_work).transform("min")
    rows["relative"] = (rows.microseconds / ours).where(rows.library.notna())
    all_columns = columns.csv_only(
        *("operation", "curve", "workload", "timing", "on", "variant", "ops_per_second"),
        *("microseconds", "rsd_percent", "relative", "pairing_power", "status", "backend"),
        *("threads", "batch", "skipped", "code"),
    )
    legend = "Each number is that of the batch size with the highest median throughput."
    if rows.relative.notna().any():
        legend += " In parentheses: a library's time over that of our fastest variant on the CPU."
    is_on_gpu = rows.backend == "cuda"
    parts = [(rows[is_on_gpu], True), (rows[~is_on_gpu], False)]
    return Table(
        title(study.runs),
        all_columns,
        rows,
        [legend, *common_notes(study.machine, study.runs, study.cells)],
        method=common_method(study.machine, study.runs, study.cells),
        paper_sections=[_section(part, on_gpu) for part, on_gpu in parts if len(part)],
    )
