"""Generates the manual's tables from variants/ and from the reference run.

`python -m gapsbench.cli.manual` rewrites them, and a test keeps them current. In a page, such a
table stands between the lines `<!-- generated: NAME -->` and `<!-- end -->`.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from gapsbench.analysis.report import papers, render
from gapsbench.catalog import catalog
from gapsbench.cli import listing
from gapsbench.common import paths
from gapsbench.common.files import write_atomically
from gapsbench.inputs.record_layout import defaults_of
from gapsbench.results.store import MachineFolder

_GENERATED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
_FIGURES = paths.ROOT / "paper_figs" / "reference"
_HEADLINE_STUDY = "gaps/table2"  # The README shows the machine that has this study.


def _table(headings: list[str], rows: list[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _code(names: list[object]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _switches(_page: Path) -> str:
    rows = []
    for name, switch in catalog.switches().items():
        text = switch.summary
        if switch.backends:
            text += f" Only on {_code([*switch.backends])}."
        values = (f"**{v}**" if v == switch.default else str(v) for v in switch.values)
        part = " ✎" if switch.concept else ""
        rows.append([f"`{name}`{part}", ", ".join(values), text, switch.source])
    return _table(["switch", "values", "what it does", "source"], rows)


def _presets(_page: Path) -> str:
    presets = catalog.presets().items()
    return _table(["preset", "what it is"], [[f"`{k}`", p.summary] for k, p in presets])


def _workloads(_page: Path) -> str:
    headings, *rows = (row[:3] for row in listing.TOPICS["workloads"]())
    return _table(headings, [[f"`{name}`", default, text] for name, default, text in rows])


def _operations(_page: Path) -> str:
    """Operations with the same family and fields share a row."""
    alike = defaultdict[tuple[str, ...], list[object]](list)
    for name, operation in catalog.public_operations().items():
        if name == operation.entry and not operation.plain_twin:
            optional = defaults_of(name)
            given = (f"[`{k}`]" if k in optional else f"`{k}`" for k in operation.given_fields())
            alike[operation.family, ", ".join(given), _code([*operation.output])].append(name)
    rows = [[_code(names), *facts] for facts, names in alike.items()]
    return _table(["operations", "family", "input", "output"], rows)


def _link(page: Path, file: Path) -> str:
    return os.path.relpath(file, page.parent)


def _studies(page: Path) -> str:
    folders = MachineFolder.below(paths.REFERENCE_RUN)
    rows = []
    for study in sorted((s for f in folders for s in render.load_all(f)), key=papers.position):
        first, gpu = study.runs[0] if study.runs else study.inspection, study.machine.gpu
        table = _link(page, _FIGURES / study.machine.name / f"{study.name}.md")
        commits = sorted({str(origin.commit)[:7] for origin in study.cells.origin.dropna()})
        title, card = first.title if first else "", gpu.name if gpu else ""
        rows.append([f"[`{study.name}`]({table})", title, card, ", ".join(commits)])
    return _table(["study", "subject", "card", "commit"], rows)


def _headline_folder() -> Path:
    folders = MachineFolder.below(paths.REFERENCE_RUN)
    return next(_FIGURES / f.path.name / "report" for f in folders if f.studies(_HEADLINE_STUDY))


def _headline(page: Path) -> str:
    text = (_headline_folder() / "headline.md").read_text(encoding="utf-8")
    figure = _link(page, _headline_folder() / "headline.png")
    rows = "".join(re.findall(r"^\|.*\n", text, re.MULTILINE))
    return f"![{text.splitlines()[0].removeprefix('# ')}]({figure})\n\n{rows}"


def _conclusions(page: Path) -> str:
    """Each machine's summary.md, two levels of headings lower, with its links leading from here."""
    parts = []
    for summary in sorted(_FIGURES.glob("*/report/summary.md"), reverse=True):
        text = summary.read_text(encoding="utf-8").replace("# gapsbench on ", "# On the ")
        text = text.replace("](../", f"]({_link(page, summary.parent.parent)}/")
        parts.append(re.sub(r"^#", "###", text, flags=re.MULTILINE))
    return "\n".join(parts)


_TABLES: dict[str, Callable[[Path], str]] = {
    "switches": _switches,
    "presets": _presets,
    "workloads": _workloads,
    "operations": _operations,
    "studies": _studies,
    "headline": _headline,
    "conclusions": _conclusions,
}


def outdated_pages() -> Iterator[tuple[Path, str]]:
    """Each page whose generated tables are not current, with the text that it should have."""
    for page in (paths.ROOT / "README.md", *paths.ROOT.glob("docs/**/*.md")):
        text = page.read_text(encoding="utf-8")

        def current(found: re.Match[str], page: Path = page) -> str:
            return f"{found[1]}{_TABLES[found[2]](page)}{found[3]}"

        if (updated := _GENERATED.sub(current, text)) != text:
            yield page, updated


def update() -> None:
    for page, text in list(outdated_pages()):
        write_atomically(page, text)


if __name__ == "__main__":
    update()
