"""Tests the manual's links, its example, and the figures that the README quotes."""

import re

import pytest

from tests.support import ROOT

README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))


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
    [README, ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md", *PAGES],
    ids=lambda page: page.name,
)
def test_every_link_leads_somewhere(page):
    for file, anchor in _links(page):
        assert file.exists()
        assert not anchor or anchor in _anchors(file)


def test_the_readme_lists_every_page():
    assert set(PAGES) <= {file for file, _ in _links(README)}


def test_the_readme_has_the_rendered_table_of_its_figure():
    (figure,) = (file for file, _ in _links(README) if file.suffix == ".png")
    rows = re.findall(r"^\|.*\n", _prose(figure.with_suffix(".md")), re.MULTILINE)
    assert rows
    assert "".join(rows) in _prose(README)


def test_the_example_of_load_prints_the_peaks(capsys):
    text = (ROOT / "docs" / "results.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    exec(example, {})
    assert re.search(r"\bbest +\d", capsys.readouterr().out)
