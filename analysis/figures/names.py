"""Names what a figure shows: operations and variants as the paper does, series, and hardware."""

from collections.abc import Hashable
from typing import NamedTuple

import pandas as pd

from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.paper_layout import layouts
from gapsbench.results.published import Published, tables

_TIMINGS = {"kernel": "kernel time", "end_to_end": "end to end", "table": "building the table"}


def label_of(*facts: object) -> str:
    """Joins the facts into a label, but leaves out empty ones and the workload `default`."""
    return ", ".join(str(fact) for fact in facts if fact not in ("default", ""))


def _labels_by(table: Published, key: str) -> dict[str, str]:
    """Returns a table's labels by operation or by variant, if that is all that they name."""
    pairs = {(getattr(row, key), row.label) for row in table.rows if row.label}
    labels = dict(pairs)
    is_one_to_one = len(pairs) == len(labels) == len(set(labels.values()))
    return labels if is_one_to_one and len(pairs) > 1 else {}


def operation_names(study: StudyResults, operations: pd.Series) -> pd.Series:
    """Names operations as the tables of the study's paper do."""
    own = study.published
    papers = {name.split("/")[0] for name, table in tables().items() if table == own}
    labels: dict[str, str] = {}
    for name, table in tables().items():
        if name.split("/")[0] in papers:
            labels |= _labels_by(table, "operation")
    return operations.map(lambda operation: labels.get(operation, operation))


def variant_labels(study: StudyResults) -> dict[str, str]:
    """Returns the paper's names for variants."""
    return _labels_by(study.published, "variant") if study.published else {}


def _our_variant_labels(study: StudyResults) -> dict[str, str]:
    """Returns the paper's names for variants, marked since the code that we measure is ours."""
    return {variant: f"{label} (ours)" for variant, label in variant_labels(study).items()}


def step_names(study: StudyResults) -> dict[str, str]:
    """Returns the paper's names for the steps of a ladder, by the variant that each leads to."""
    titles: dict[str, str] = {}
    for row in (row for grid in layouts().get(study.name, []) for row in grid.rows):
        if isinstance(variant := row.where.get("variant"), str):
            titles.setdefault(variant, row.title if isinstance(row.title, str) else row.title[0])
    return titles | _our_variant_labels(study)


def hardware(study: StudyResults, cells: pd.DataFrame) -> list[str]:
    """Names the card and the processor, as far as they ran these cells."""
    on_gpu, machine = cells.backend == "cuda", study.machine
    card = [machine.gpu.name] if machine.gpu and on_gpu.any() else []
    return card if on_gpu.all() else [*card, machine.cpu]


class Conditions(NamedTuple):
    """The workload, timing and engine of cells, split by whether the cells differ in them."""

    differing: pd.Series  # A label for each cell, which may be empty.
    shared: list[str]  # These end with the hardware.


def _engine(cell: dict[Hashable, object]) -> str:
    if cell["backend"] == "cuda":
        return "GPU"
    return "one CPU thread" if cell["threads"] == 1 else f"{cell['threads']} CPU threads"


def conditions(study: StudyResults, cells: pd.DataFrame) -> Conditions:
    facts = pd.DataFrame(
        {
            "workload": cells.workload,
            "timing": cells.timing.replace(_TIMINGS),
            "engine": [_engine(cell) for cell in cells[["backend", "threads"]].to_dict("records")],
        }
    )
    differ = facts.nunique() > 1
    differing = [label_of(*row) for row in facts.loc[:, differ].to_numpy()]
    shared = [fact for fact in facts.iloc[0][~differ] if fact not in ("default", "GPU")]
    return Conditions(pd.Series(differing, cells.index), [*shared, *hardware(study, cells)])


def with_panels_and_series(
    study: StudyResults, cells: pd.DataFrame
) -> tuple[pd.DataFrame, list[str]]:
    """Adds `panel`, which names the operation, and `series`, which names the code that ran it.

    Also returns the conditions that all cells share, and that the series therefore leave out.
    """
    differing, shared = conditions(study, cells)
    code = cells.library.where(
        cells.library.notna(), cells.variant.replace(_our_variant_labels(study))
    )
    panel = operation_names(study, cells.operation)
    return cells.assign(panel=panel, series=list(map(label_of, code, differing))), shared
