"""Tests figures with Chinese text, with and without a font that has it."""

import io
import warnings

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager, image
from matplotlib.figure import Figure

from gapsbench.analysis.figures import drawing, fonts
from gapsbench.cli import reproduce as command

CHINESE = "性能"


@pytest.fixture
def installed(monkeypatch):
    """The paths of the system's fonts. Matplotlib has listed its fonts before any is added."""
    paths = []
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: paths)
    monkeypatch.setattr(font_manager.fontManager, "ttflist", [*font_manager.fontManager.ttflist])
    fonts._fallback.cache_clear()
    yield paths
    fonts._fallback.cache_clear()


@pytest.fixture
def squares(tmp_path):
    """A font that draws each of the characters as a filled square."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in [(0, 1000), (1000, 1000), (1000, 0)]:
        pen.lineTo(corner)
    pen.closePath()
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "square"])
    font.setupCharacterMap(dict.fromkeys(map(ord, CHINESE), "square"))
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "square": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (1000, 0), "square": (1000, 0)})
    font.setupHorizontalHeader(ascent=1000, descent=0)
    font.setupNameTable({"familyName": "Squares", "styleName": "Regular", "psName": "Squares"})
    font.setupOS2(usWeightClass=400)
    font.setupPost()
    font.save(tmp_path / "squares.ttf")
    return str(tmp_path / "squares.ttf")


def _png(figure):
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph .* missing")
        png = drawing.images(figure)["png"]
    return image.imread(io.BytesIO(png))


def _titled(title):
    figure = Figure(figsize=(7, 2), layout="constrained")
    drawing.add_title(figure, title)
    return figure


def test_a_font_that_was_installed_later_draws_the_title(installed, squares):
    installed.append(squares)
    black = (_png(_titled(CHINESE))[..., 0] < 0.5).sum()
    assert black == pytest.approx(len(CHINESE) * (12 * 130 / 72) ** 2, rel=0.1)
    assert fonts.advice(CHINESE) is None


def test_a_long_chinese_title_is_broken_to_fit(installed, squares):
    installed.append(squares)
    pixels = _png(_titled(CHINESE * 30))[..., 0]
    assert pixels.min() == 0
    assert pixels[:, [0, -1]].min() == 1


def test_without_a_font_no_box_is_drawn_and_the_user_is_told_what_to_install(installed):
    figure = _titled(f"SM9 {CHINESE} on η")
    axes = figure.add_subplot()
    axes.set_yticks([0], [f"my {CHINESE}"])
    _png(figure)
    title, note = figure.get_suptitle().splitlines()
    assert (title, axes.get_yticklabels()[0].get_text()) == ("SM9 … on η", "my …")
    assert "fonts-noto-cjk" in note


def test_a_run_ends_by_naming_the_font_to_install(installed, study_file, monkeypatch, capsys):
    monkeypatch.setattr(command.workflow, "reproduce", lambda _: None)
    command.reproduce([str(study_file(f"title: SM9 {CHINESE}\noperations: fq.mul"))])
    assert f"such as {CHINESE}. Install one" in capsys.readouterr().err
