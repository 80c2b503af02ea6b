"""Tests report.html and the headline."""

import pytest

from gapsbench.analysis.tables.columns import rate_text
from gapsbench.studies import study_files
from tests.analysis.page import Page

LABEL = '=1+1 <script>alert("x")</script> </td> &amp; $\\frac{a$ {{ 7 * 7 }} "><img src=x> 结果'
KEYS = {"operations": "g1.mul", "batch": ["4", "8"], "repetitions": "3", "view": "peak"}


def _times(sweep, batch):
    if sweep.variant == "best":
        return {"seconds": [0.001, 0.002, 0.004]} if batch == 4 else None
    return {"seconds": [0.01] * 3}


@pytest.fixture
def page(rendered, tmp_path):
    study = study_files.from_keys(KEYS | {"title": LABEL, "published": "gaps/table4"})
    rendered(study, _times, "cuda")
    return Page((tmp_path / "report.html").read_text())


def test_the_page_stands_alone_and_a_label_stays_text(page):
    assert LABEL in page.text
    assert not {"script", "link", "iframe"} & page.tags
    assert [source.partition(",")[0] for source in page.sources] == ["data:image/png;base64"] * 2
    assert page.links <= page.ids


def test_the_page_has_the_ratios_the_skipped_cells_and_the_samples(page):
    rows = [[cell.strip() for cell in row["cells"]] for row in page.rows]
    assert rows[0][:4] == ["Operation", "Timing", "Published", "paper"]
    assert rows[0][4:8] == ["Over published", "Per SM and clock", "best", "Speed-up"]
    assert rows[1][:8] == [
        "g1.mul",
        "kernel",
        "2.59 M",
        "800",
        "0.000309×",
        "36×",
        "2.00 k",
        "2.50×",
    ]
    assert ["s", "g1.mul (best, GPU), from 8", "no room"] in rows
    samples = {row["id"]: cells for row, cells in zip(page.rows, rows, strict=True)}
    paper, best = (samples[link] for link in page.rows[1]["links"][2:4])
    assert (paper[0], paper[2], best[0], best[2]) == ("8", "10 10 10", "4", "1 2 4")
    assert "samples/g1.mul/cuda-g1-cuda-" in page.text


def test_a_table_says_if_its_cells_come_from_two_cards(rendered, tmp_path):
    def times(sweep, _):
        return {"seconds": [1.0], "device": sweep.variant}

    rendered(study_files.from_keys(KEYS), times, "cuda")
    for file in ("s.md", "report/headline.md"):
        assert "2 different cards of this model" in (tmp_path / file).read_text()


@pytest.mark.parametrize(
    ("value", "text"), [(999_600, "1.00 M"), (188e6, "188 M"), (88_025, "88.0 k"), (0.25, "0.25")]
)
def test_a_rate_has_three_digits(value, text):
    assert rate_text(value) == text
