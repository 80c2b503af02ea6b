"""Tests the manual's links, its example, and its generated tables."""

import re
import subprocess

import pytest

from gapsbench.cli import manual
from tests.support import ROOT

README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").rglob("*.md"))


def _prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def _links(page):
    targets = re.findall(r"\]\(([^)]+)\)", _prose(page))
    parts = (target.partition("#") for target in targets if "://" not in target)
    return [((page.parent / file).resolve() if file else page, anchor) for file, _, anchor in parts]


def _anchors(page):
    headings = re.findall(r"^#+ (.*)", _prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page",
    [*ROOT.glob("*.md"), ROOT / "results/reference/README.md", *PAGES],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_every_link_leads_somewhere(page):
    for file, anchor in _links(page):
        assert file.exists()
        assert not anchor or anchor in _anchors(file)


def test_the_readme_lists_every_page():
    assert set(PAGES) <= {file for file, _ in _links(README)}


def test_every_page_that_the_source_names_exists():
    command = ["git", "grep", "-ohE", r"docs/[a-z/-]+\.md"]
    named = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.split()
    if not named:
        pytest.skip("this is no git checkout")
    assert {ROOT / page for page in named} <= set(PAGES)


def test_the_generated_tables_are_current():
    outdated = [page.name for page, _ in manual.outdated_pages()]
    assert not outdated, "run `python -m gapsbench.cli.manual`"


def test_the_example_of_load_prints_the_peaks(capsys):
    text = (ROOT / "docs/reference/result-files.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    exec(example, {})
    assert re.search(r"\bbest +\d", capsys.readouterr().out)
