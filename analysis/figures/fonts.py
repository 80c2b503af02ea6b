"""Finds installed fonts for the characters that the figures' own font lacks, such as Chinese."""

import itertools
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

FAMILY = "STIXGeneral"  # It comes with Matplotlib, and matches the Times of an IEEE paper.


class Fallback(NamedTuple):
    """The font families that a text needs besides FAMILY."""

    families: list[str]
    missing: frozenset[str]  # No installed font has these characters.


def own_font() -> FT2Font:
    return font_manager.get_font(font_manager.findfont(FAMILY))


def _drawn_by(font: FT2Font, characters: frozenset[str]) -> frozenset[str]:
    return frozenset(c for c in characters if font.get_char_index(ord(c)))


def _installed() -> Iterator[FT2Font]:
    """Yields the system's fonts. Matplotlib's cached list would lack newly installed ones."""
    for path in sorted(font_manager.findSystemFonts()):
        try:
            font = FT2Font(path)
        except (OSError, RuntimeError):
            continue
        # The font Last Resort claims every character, but draws only boxes.
        if font.scalable and not font.family_name.startswith("Last Resort"):
            yield font


@cache
def _fallback(missing: frozenset[str]) -> Fallback:
    """Chooses fonts for the characters: first the one that has most, preferring sans-serif."""
    found = [(_drawn_by(font, missing), font.family_name, str(font.fname)) for font in _installed()]
    found.sort(key=lambda font: (-len(font[0]), "Sans" not in font[1]))
    families: list[str] = []
    for characters, family, path in found:
        # A family that was chosen is added with all its weights.
        if characters & missing or (characters and family in families):
            font_manager.fontManager.addfont(path)
            families.append(family)
            missing -= characters
    return Fallback(list(dict.fromkeys(families)), missing)


def _fallback_for(text: str) -> Fallback:
    characters = frozenset(text) - {"\n"}
    lacking = characters - _drawn_by(own_font(), characters)
    return _fallback(lacking) if lacking else Fallback([], lacking)


def advice(text: str) -> str | None:
    """Tells the user what to install, if no installed font has some of these characters."""
    missing = _fallback_for(" ".join(text.split())).missing
    if not missing:
        return None
    shown = "".join(dict.fromkeys(c for c in text if c in missing))[:5]
    return (
        f"The figures leave out characters that no installed font has, such as {shown}. Install "
        "one (for Chinese: apt install fonts-noto-cjk), and run the command again."
    )


def _without(missing: frozenset[str], text: str) -> str:
    runs = itertools.groupby(text, missing.__contains__)
    return "".join("…" if is_missing else "".join(run) for is_missing, run in runs)


def choose_fonts(figure: Figure) -> bool:
    """Gives a figure's texts the fonts that they need, and tells whether any is the system's.

    Characters that no font has become an ellipsis.
    """
    texts = figure.findobj(Text)
    families, missing = _fallback_for("".join(text.get_text() for text in texts))
    if families:
        for text in texts:
            text.set_fontfamily([FAMILY, *families])
    if missing:
        for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
            labels = [label.get_text() for label in axis.get_ticklabels()]
            if missing & set("".join(labels)):  # An axis writes its labels anew when it is drawn.
                axis.set_ticks(axis.get_ticklocs(), [_without(missing, text) for text in labels])
        for text in texts:
            text.set_text(_without(missing, text.get_text()))
    return bool(families)
