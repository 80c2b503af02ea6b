"""Puts the conclusions under their headings, and writes them as Markdown and as plain text."""

import textwrap
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from gapsbench.analysis.report import conclusions
from gapsbench.analysis.report.conclusions import Statement
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.table import markdown_text as markdown_text
from gapsbench.results.schema import Machine

# The statements under each heading. A heading without any is absent.
Summary = dict[str, list[Statement]]

_TEXT_WIDTH = 100


def of(studies: Sequence[StudyResults], left_out: Iterable[str]) -> Summary:
    """Sums up the studies. `left_out` names those that were asked for, but could not run."""
    summary = {
        "Which claims held": [*conclusions.verdicts(studies)],
        "What is fastest": [
            *conclusions.fastest_variant(studies),
            *conclusions.fastest_engines(studies),
            *conclusions.fastest_loads(studies),
        ],
        "What bounds it": [
            *conclusions.multiplier_bound(studies),
            *conclusions.pcie_bound(studies),
        ],
        "When the GPU wins": [*conclusions.eta(studies)],
        "Limits": [*conclusions.limits(studies, left_out)],
    }
    return {heading: statements for heading, statements in summary.items() if statements}


def markdown(machine: Machine, summary: Summary) -> str:
    """Writes report/summary.md, in which each statement links to the tables of its studies."""
    lines = [f"# gapsbench on {markdown_text(machine.gpu.name if machine.gpu else machine.cpu)}"]
    for heading, statements in summary.items():
        lines += ["", f"## {heading}", ""]
        for text, studies in statements:
            links = ", ".join(f"[{markdown_text(name)}](../{quote(name)}.md)" for name in studies)
            lines.append(f"- {markdown_text(text)}" + (f" See {links}." if links else ""))
    return "\n".join([*lines, ""])


def plain_text(summary: Summary) -> str:
    """Writes the summary for a terminal, with the files of each statement's tables."""
    wrapper = textwrap.TextWrapper(
        _TEXT_WIDTH, "- ", "  ", break_long_words=False, break_on_hyphens=False
    )
    paragraphs = []
    for heading, statements in summary.items():
        lines = [heading]
        for text, studies in statements:
            files = ", ".join(f"{name}.md" for name in studies)
            lines.append(wrapper.fill(f"{text} See {files}." if files else text))
        paragraphs.append("\n".join([*lines, ""]))
    return "\n".join(paragraphs).replace("\N{NO-BREAK SPACE}", " ")
