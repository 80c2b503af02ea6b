"""Writes a machine's results as one HTML page, which needs no other file and no script."""

import base64
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, StrictUndefined

from gapsbench import __version__
from gapsbench.analysis.statistics.cells import SWEEP_KEYS, measured
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.columns import engine_names
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.results.schema import Machine

_TEMPLATE = Path(__file__).with_name("report.html.jinja")


@dataclass
class Chapter:
    """The tables and figures that the page shows under one heading."""

    tables: list[Table]
    images: dict[str, bytes]  # The figures as PNG, by name.


@dataclass
class StudyChapter(Chapter):
    study: StudyResults


def _skipped(study: StudyResults) -> Iterator[tuple[str, str]]:
    """Yields each thing that a study left out, with the reason."""
    for remark in dict.fromkeys(remark for run in study.runs for remark in run.remarks):
        yield "", remark
    if not study.runs:
        return
    cells = study.cells.assign(on=engine_names(study.cells))
    for (on, why), rows in cells.groupby(["on", "not_measured"], sort=False):
        yield f"{on}: {', '.join(rows.operation.unique())}", str(why)
    for why in cells.not_profiled.dropna().unique():
        yield "The counters", why
    skipped = cells[cells.skipped.notna() & cells.not_measured.isna()]
    # Every disturbed cell is listed. A sweep that was cut short is listed once, where it ends.
    is_listed = skipped.disturbed | ~skipped.duplicated([*SWEEP_KEYS, "disturbed"])
    for row in skipped[is_listed].to_dict("records"):
        facts = (row[key] for key in ("variant", "workload", "on") if row[key] != "default")
        where = f"{'at' if row['disturbed'] else 'from'} {row['batch']:,}"
        yield f"{row['operation']} ({', '.join(facts)}), {where}", row["skipped"]


def _skipped_table(chapters: Sequence[StudyChapter], left_out: dict[str, str]) -> Table:
    rows = [(name, "All of it", why) for name, why in left_out.items()]
    rows += [(c.study.name, *found) for c in chapters for found in _skipped(c.study)]
    columns = [Column("study", "Study"), Column("what", "What"), Column("why", "Why")]
    return Table("", columns, pd.DataFrame(rows, columns=[c.key for c in columns]), [])


def _sweeps(chapters: Sequence[StudyChapter]) -> list[list[dict[Hashable, Any]]]:
    """Returns every measured cell once, grouped by sweep, for the lists of samples."""
    sweeps: dict[str, dict[int, dict[Hashable, Any]]] = {}
    for cells in (chapter.study.cells for chapter in chapters):
        for cell in measured(cells).to_dict("records"):
            sweeps.setdefault(cell["sources"][0].sweep, {}).setdefault(cell["batch"], cell)
    return [[sweep[size] for size in sorted(sweep)] for sweep in sweeps.values()]


def page(
    machine: Machine,
    headline: Chapter | None,
    chapters: Sequence[StudyChapter],
    left_out: dict[str, str],
) -> str:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    claims_first = sorted(chapters, key=lambda c: not any(run.claims for run in c.study.runs))
    return environment.from_string(_TEMPLATE.read_text(encoding="utf-8")).render(
        version=__version__,
        machine=machine,
        headline=headline,
        chapters=claims_first,
        skipped=_skipped_table(chapters, left_out),
        sweeps=_sweeps(chapters),
    )
