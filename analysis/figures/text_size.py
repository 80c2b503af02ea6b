"""Measures and wraps a figure's texts, so that room can be made for them before they are drawn."""

import re
from functools import cache

from gapsbench.analysis.figures import fonts

POINTS = 8  # The size of all text.
LINE_SPACING = 1.2
LINE_HEIGHT = LINE_SPACING * POINTS / 72  # In inches, like every length here.
_MAX_LINES = 8


@cache
def _character_width(character: str) -> float:
    font = fonts.own_font()
    if not font.get_char_index(ord(character)):
        return POINTS / 72  # Another font will draw it, at most as wide as a Chinese character.
    font.set_size(POINTS, 72)
    return font.load_char(ord(character)).linearHoriAdvance / 2**16 / 72


def width_of(text: str) -> float:
    return max(sum(map(_character_width, line)) for line in text.split("\n"))


def height_of(text: str) -> float:
    return LINE_HEIGHT * len(text.splitlines())


def wrap(text: str, width: float) -> str:
    """Breaks a text into lines, if possible after a space, a variant's + or a path's slash.

    A text that needs very many lines loses its middle, since variants differ at their ends.
    """
    lines = [""]
    for word in re.split(r"(?<=[ +/])", text):
        for piece in [word] if width_of(word.rstrip()) <= width else word:
            if lines[-1] and width_of((lines[-1] + piece).rstrip()) > width:
                lines.append("")
            lines[-1] += piece
    if len(lines) > _MAX_LINES:
        lines[2 : 3 - _MAX_LINES] = ["…"]
    return "\n".join(line.strip() for line in lines)
