"""Writes a machine's results as one HTML page, which needs no other file and no script."""

import base64
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any

import matplotlib as mpl
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from gapsbench import __version__
from gapsbench.analysis.report import captions, papers, skipped
from gapsbench.analysis.report.summary import Summary
from gapsbench.analysis.statistics.cells import measured
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.table import Table
from gapsbench.results.schema import Machine

# The measured cells of one sweep, from the smallest batch to the largest.
_Sweep = list[dict[Hashable, Any]]

_MOST_OPEN_ROWS = 40
_PNG_WIDTH = slice(16, 20)  # The bytes of a PNG file that hold its width in pixels.


@dataclass
class Chapter:
    """The tables and figures that the page shows under one heading."""

    tables: list[Table]
    images: dict[str, bytes]  # The figures as PNG, by name.


@dataclass
class StudyChapter(Chapter):
    study: StudyResults

    def open_and_folded_sections(self) -> tuple[list[Table], list[Table]]:
        """Splits the study's table. One of times stays open, unless figures show them too."""
        sections = self.tables[0].sections()
        if self.study.runs and not self.images:
            return sections, []
        count = sum(total <= _MOST_OPEN_ROWS for total in accumulate(map(_row_count, sections)))
        return sections[:count], sections[count:]


def _row_count(section: Table) -> int:
    return len(section.printed_data())


def _sweeps(studies: Sequence[StudyResults]) -> list[_Sweep]:
    """Returns every measured cell of the studies once, grouped by sweep."""
    sweeps: dict[str, dict[int, dict[Hashable, Any]]] = {}
    for study in studies:
        for cell in measured(study.cells).to_dict("records"):
            sweeps.setdefault(cell["sources"][0].sweep, {}).setdefault(cell["batch"], cell)
    return [[sweep[size] for size in sorted(sweep)] for sweep in sweeps.values()]


def _inches(png: bytes) -> float:
    """Returns the width for which a figure was drawn."""
    return int.from_bytes(png[_PNG_WIDTH]) / float(mpl.rcParams["figure.dpi"])


def page(
    machine: Machine,
    summary: Summary,
    headline: Chapter | None,
    chapters: Sequence[StudyChapter],
    left_out: dict[str, str],
) -> str:
    """Lays out the summary, the headline, and the chapters, which must be in the report's order."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    environment.filters |= {"inches": _inches, "row_count": _row_count}
    studies = [chapter.study for chapter in chapters]
    parts = groupby(chapters, lambda chapter: papers.part_of(chapter.study))
    return environment.get_template("report.html.jinja").render(
        version=__version__,
        machine=machine,
        summary=summary,
        headline=headline,
        parts=[(part, list(own)) for part, own in parts],
        skipped=skipped.table(studies, left_out),
        studies=studies,
        sweeps_of=_sweeps,
        caption=captions.caption,
    )
