"""Makes the table of the view `threshold`, and eta.csv: η for each operation and CPU engine."""

from collections.abc import Sequence
from dataclasses import asdict, fields

import pandas as pd

from gapsbench.analysis.statistics import eta
from gapsbench.analysis.statistics.cells import measured
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables import columns
from gapsbench.analysis.tables.notes import common_method, common_notes, title
from gapsbench.analysis.tables.table import Column, Table, csv_text

_ENGINE_KEYS = ["operation", "backend", "threads", "variant"]
_PAPERS = "As the paper derives it"


def _samples(cells: pd.DataFrame) -> eta.Samples:
    return dict(zip(cells.batch, cells.samples, strict=True))


def _one_item_milliseconds(cells: pd.DataFrame) -> float | None:
    return next((1e3 * seconds for seconds in cells.median_seconds[cells.batch == 1]), None)


def _status(found: eta.Threshold) -> str | None:
    if found.eta is None:
        return f"the CPU still leads at {found.largest:,}"
    return f"the last of {found.crossings} crossings" if found.crossings > 1 else None


def _row(cpu: pd.DataFrame, gpu: pd.DataFrame, grid: Sequence[int]) -> dict[str, object]:
    """Compares the cells of one CPU engine with those of one variant on the GPU."""
    row: dict[str, object] = {key: cpu[key].iloc[0] for key in (*_ENGINE_KEYS, "on", "status")}
    is_disturbed = cpu.disturbed.any() or gpu.disturbed.any()
    row["gpu_variant"] = next(iter(gpu.variant), None)
    cpu, gpu = measured(cpu), measured(gpu)
    row["cpu_ms"], row["gpu_ms"] = _one_item_milliseconds(cpu), _one_item_milliseconds(gpu)
    row["sources"] = sum([*gpu.sources[:1], *cpu.sources[:1]], ())
    if is_disturbed:
        row["status"] = "other work cut the search short"
    elif found := eta.estimate(_samples(cpu), _samples(gpu), grid):
        row |= asdict(found) | {"status": _status(found)}
    elif len(cpu):
        row["status"] = "no GPU results"
    return row


def estimates(cells: pd.DataFrame, grid: Sequence[int] = ()) -> pd.DataFrame:
    """Returns a row for each operation, variant on the GPU, and CPU engine.

    A variant is compared with itself on the CPU, and with each library. `low` is empty if there is
    no estimate.
    """
    rows = []
    for _, own in columns.with_common_columns(cells).groupby("operation", sort=False):
        gpu, cpu = own[own.backend == "cuda"], own[own.backend != "cuda"]
        for variant in gpu.variant.unique() if len(gpu) else [None]:
            rivals = cpu[(cpu.variant == variant) | cpu.library.notna()] if variant else cpu
            for _, engine in rivals.groupby(_ENGINE_KEYS, sort=False):
                rows.append(_row(engine, gpu[gpu.variant == variant], grid))
    numbers = [field.name for field in fields(eta.Threshold)]
    keys = [*_ENGINE_KEYS, "gpu_variant", "on", "status", "cpu_ms", "gpu_ms", "sources", *numbers]
    return pd.DataFrame(rows, columns=keys).astype(dict.fromkeys(numbers, "Int64"))


def eta_csv(cells: pd.DataFrame) -> str:
    """Returns the text of eta.csv, which is about the study's last variant."""
    found = estimates(cells).dropna(subset="low").rename(columns={"backend": "cpu_backend"})
    found = found[found.gpu_variant.isin(found.gpu_variant.unique()[-1:])]
    return csv_text(found[["operation", "cpu_backend", "threads", "eta", "low", "high"]])


def _as_the_paper_derives_it(data: pd.DataFrame) -> pd.Series:
    """Marks the rows of `paper` against one core of RELIC or, without RELIC, of our CPU code."""
    alike = (data.gpu_variant == "paper") & (data.threads == 1)
    has_relic = any(alike & (data.backend == "relic") & data.low.notna())
    return alike & (data.backend == ("relic" if has_relic else "cpu"))


def _span(values: pd.Series) -> str:
    """Writes the range of some thresholds. An empty one lies above all measured sizes."""
    if values.isna().any():
        return f"{values.min():,} or more" if values.notna().any() else "above all measured sizes"
    return " to ".join(f"{n:,}" for n in dict.fromkeys([values.min(), values.max()]))


def summary(study: StudyResults) -> list[str]:
    """Returns the sentences on η for the report. There are none if no threshold was found."""
    data = estimates(study.cells, study.runs[0].batches).dropna(subset="low")
    sentences = []
    if len(rows := data[_as_the_paper_derives_it(data)]) and study.published:
        engine = "our CPU code" if rows.backend.iloc[0] == "cpu" else rows.on.iloc[0]
        published = _span(pd.Series([row.batch for row in study.published.rows]))
        sentences.append(
            f"Derived as GAPS derives it, with “paper” against one core ({engine}), η is "
            f"{_span(rows.on_grid)} at its sizes, where the paper has {published}."
        )
    rows = data[data.gpu_variant.isin(data.gpu_variant.unique()[-1:])]
    rows = rows[rows.backend.isin(rows.backend[:1])]
    if len(rows):
        engine = "our CPU code" if rows.backend.iloc[0] == "cpu" else rows.on.iloc[0]
        spans = [
            f"{_span(own.eta)} on {'one core' if threads == 1 else f'{threads} threads'}"
            for threads, own in rows.groupby("threads")
        ]
        sentences.append(
            f"For “{rows.gpu_variant.iloc[0]}” against {engine}, η is {', and '.join(spans)}."
        )
    return sentences


def _interval_text(low: float, high: float) -> str | None:
    if pd.isna(low):
        return None
    return f"{low:,} or more" if pd.isna(high) else f"{low:,} to {high:,}"


def table(study: StudyResults) -> Table:
    """Shows first the comparison that the paper makes, if the study has it, and then the others."""
    cells, published = study.cells, study.published
    data = estimates(cells, study.runs[0].batches)
    published_eta = {row.operation: row.batch for row in published.rows} if published else {}
    is_papers = _as_the_paper_derives_it(data) & bool(published_eta)
    data = data.assign(
        published_eta=data.operation.map(published_eta).where(is_papers),
        on_grid=data.on_grid.where(is_papers),
        interval=pd.Series(list(map(_interval_text, data.low, data.high))),
        section=("With " + data.gpu_variant.fillna("") + " on the GPU").mask(is_papers, _PAPERS),
    ).loc[is_papers.sort_values(ascending=False, kind="stable").index]
    all_columns = [
        columns.OPERATION,
        Column("on", "Against"),
        columns.VARIANT,
        Column("cpu_ms", "CPU, one item (ms)", "{:,.3f}"),
        Column("gpu_ms", "GPU, one item (ms)", "{:,.3f}"),
        Column("published_eta", "Published η", "{:,.0f}"),
        Column("on_grid", "η at its sizes", "{:,.0f}"),
        Column("eta", "η", "{:,.0f}"),
        Column("interval", "Interval", "{}"),
        columns.STATUS,
        *columns.csv_only("gpu_variant", "backend", "threads", "low", "high"),
        *columns.csv_only("crossings", "largest"),
    ]
    legend = "η is the smallest batch from which the GPU's median latency is below the CPU's."
    if is_papers.any():
        legend += " On its grid, it is the first of the paper's sizes at which the GPU leads."
    method = (
        "The interval spans the η of the single rounds, without the highest and the lowest tenth "
        f"of them, and is widened by {eta.DRIFT - 1:.0%}."
    )
    if cells.interleaved.all():
        method += " A round has a sample of every size and operation, on both sides in turn."
    else:
        method += " The two sides did not take turns, so it does not cover drift between them."
    facts = study.machine, study.runs, cells
    methods = [method, *common_method(*facts)]
    if "cuda" not in set(measured(cells).backend):
        legend, methods = "There are no GPU results to compare with, so there is no η.", methods[1:]
    notes, sections = [legend, *common_notes(*facts)], data.section.nunique() > 1
    return Table(
        title(study.runs), all_columns, data, notes, None, "section" if sections else None, methods
    )
