"""Tests figures with Chinese text, with and without a font that has it."""

import io
import shutil
import warnings

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager, image

from gapsbench.analysis.figures import drawing, fonts
from gapsbench.analysis.figures.row_panels import new_row_panels
from gapsbench.cli import reproduce as command
from tests.analysis.figure_checks import misplaced_texts
from tests.support import ROOT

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


def _labelled(label):
    """Returns a figure that has the label both beside a row and below its axis."""
    return drawing.finish(new_row_panels([label]).figure, label)


def test_a_font_that_was_installed_later_draws_the_labels(installed, squares):
    installed.append(squares)
    figure = _labelled(CHINESE)
    figure.axes[0].set_visible(False)
    black = (_png(figure)[..., 0] < 0.5).sum()
    assert black == pytest.approx(len(CHINESE) * (8 * figure.dpi / 72) ** 2, rel=0.1)
    assert fonts.advice(CHINESE) is None


def test_a_long_chinese_label_is_broken_to_fit(installed, squares):
    installed.append(squares)
    figure = _labelled(CHINESE * 40)
    _png(figure)
    assert figure.get_supxlabel().replace("\n", "") == CHINESE * 40
    assert misplaced_texts(figure) == []


def test_without_a_font_no_box_is_drawn(installed):
    figure = _labelled(f"SM9 {CHINESE} on η")
    _png(figure)
    assert figure.get_supxlabel() == figure.axes[0].get_yticklabels()[0].get_text() == "SM9 … on η"


def test_a_run_ends_by_naming_the_font_to_install(installed, study_file, monkeypatch, capsys):
    monkeypatch.setattr(command.workflow, "reproduce", lambda *_, **__: None)
    study = study_file(f"operations: fq2.mul\nvariants: paper+fq2_mul=./{CHINESE}.hpp")
    shutil.copy(ROOT / "examples" / "fq2_schoolbook.hpp", study.with_name(f"{CHINESE}.hpp"))
    command.reproduce([str(study)])
    assert f"such as {CHINESE}. Install one" in capsys.readouterr().err
