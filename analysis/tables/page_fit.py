"""Chooses the float, the font size and the column widths with which a table fits a paper's page.

The page is that of IEEEtran with two columns, set in Times. All lengths are in points. The widths
of text are estimated from above, since LaTeX is not run.
"""

import math
import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from gapsbench.analysis.tables.table import Column, Table

_COLUMN_WIDTH, _PAGE_WIDTH = 252, 516
_PAGE_HEIGHT = 640  # IEEEtran's lowest text area, less the space around a caption.
_LONGEST_WORD = 20  # A line may end inside a word of more characters.
_ROOMY_TEXT, _NARROW_TEXT = 110, 60  # A column of text is wrapped to no less than one of these.
_SHORT_HEADING = 32
_WIDEST_PADDING = 7
# The widths of Times's characters in ems, rounded up. Any other character counts as one em.
_EMS = {
    character: ems
    for characters, ems in {
        ".,": 0.25,
        "ijlt:;/'": 0.28,
        " frI()[]-!": 0.35,  # IEEEtran widens the space.
        "acesz?J": 0.45,
        "0123456789bdghknopquvxy_*†\N{EN DASH}": 0.5,
        "+=EFLPSTZ": 0.62,
        "wABCDGHKNOQRUVXY": 0.73,
        "m×±": 0.78,
    }.items()
    for character in characters
}


class Style(NamedTuple):
    """A kind of float, with the font size and the spacing of the tabulars in it."""

    environment: str
    line_width: float
    size: str  # The name of LaTeX's command.
    points: int
    padding: float  # The least space on each side of a cell.
    narrowest_text: float  # No column of text is wrapped to less.

    @property
    def leading(self) -> int:
        return self.points + 1

    def span(self, widths: list[float]) -> float:
        """Returns the width of neighbouring columns, with the space between them."""
        return sum(widths) + 2 * self.padding * (len(widths) - 1)


# A table gets the first style in which it fits. In the last, its columns are split if need be.
_STYLES = (
    Style("table", _COLUMN_WIDTH, "footnotesize", 8, 3, math.inf),
    Style("table", _COLUMN_WIDTH, "scriptsize", 7, 2, math.inf),
    Style("table*", _PAGE_WIDTH, "footnotesize", 8, 3, _ROOMY_TEXT),
    Style("table*", _PAGE_WIDTH, "scriptsize", 7, 4, _NARROW_TEXT),
    Style("table*", _PAGE_WIDTH, "scriptsize", 7, 2, _NARROW_TEXT),
)


class FittedColumn(NamedTuple):
    """A printed column, with the width that it gets."""

    column: Column
    texts: list[str]
    width: float
    least_width: float  # The width to which it can be wrapped.
    wraps: bool = False  # Whether some of its texts take several lines.


Tabular = list[FittedColumn]


@cache
def _ems(text: str) -> float:
    return sum(_EMS.get(character, 1) for character in text)


def pieces(word: str) -> list[str]:
    """Splits a long word where a line may end: after a sign, or else at even distances."""
    if len(word) <= _LONGEST_WORD:
        return [word]
    parts = re.findall(r"[^+/=]*[+/=]|[^+/=]+", word)
    return [piece for part in parts for piece in re.findall(rf".{{1,{_LONGEST_WORD}}}", part)]


def wrap(text: str, width: float, points: int) -> list[str]:
    """Breaks text into lines of at most that width, except where a single piece is wider."""
    lines: list[str] = []
    for word in text.split():
        for number, piece in enumerate(pieces(word)):
            joined = piece if number else f" {piece}"
            if lines and _ems(lines[-1] + joined) * points <= width:
                lines[-1] += joined
            else:
                lines.append(piece)
    return lines


def room_below(caption: str, style: Style) -> float:
    """Returns the height that a float has below its caption, which is set in small capitals."""
    return _PAGE_HEIGHT - 9 * len(wrap(f"{caption} (continued)".upper(), style.line_width, 8))


def _widest(texts: list[str], style: Style) -> float:
    return max(map(_ems, texts), default=0) * style.points


def _widest_piece(texts: list[str], style: Style) -> float:
    return _widest([piece for text in set(texts) for piece in wrap(text, 0, style.points)], style)


def _two_line_width(heading: str, style: Style) -> float:
    """Returns the least width at which a heading takes two lines, or one line if it is short."""
    words = heading.split()
    halves = ([" ".join(words[:n]), " ".join(words[n:])] for n in range(len(words)))
    whole = _widest([heading], style)
    return whole if whole < _SHORT_HEADING else min(_widest(lines, style) for lines in halves)


def _with_text_width(natural: Tabular, limit: float) -> Tabular:
    """Wraps the columns of text that are wider than `limit`, as far as their words allow."""

    def narrowed(fitted: FittedColumn) -> FittedColumn:
        width = max(limit, fitted.least_width)
        return fitted._replace(width=width, wraps=True) if width < fitted.width else fitted

    return list(map(narrowed, natural))


def _fitted(natural: Tabular, style: Style) -> Tabular | None:
    """Wraps the text as little as makes the columns fit a line, or returns None if they cannot."""
    limit = max((fitted.width for fitted in natural), default=0)
    while True:
        tabular = _with_text_width(natural, limit)
        if style.span([fitted.width for fitted in tabular]) <= style.line_width:
            return tabular
        if limit <= style.narrowest_text:
            return None
        limit = max(style.narrowest_text, min(limit, style.line_width) * 0.97)


def _natural(section: Table, style: Style) -> Tabular:
    """Gives each column the width of its texts. Its headings are broken into lines to suit that."""
    columns, tabular = section.printed_columns(), []
    for column, (_, *texts) in zip(columns, zip(*section.lines(), strict=True), strict=True):
        in_group = sum(other.group == column.group for other in columns)
        width = max(
            _widest(texts, style),
            _widest_piece([column.heading], style),
            _two_line_width(column.heading, style),
            _widest_piece([column.group], style) / in_group,
        )
        least = width if column.pattern else _widest_piece([column.heading, *texts], style) + 1
        tabular.append(FittedColumn(column, texts, width, least))
    return tabular


def choose_style(sections: list[Table]) -> Style:
    fitting = (s for s in _STYLES if all(_fitted(_natural(section, s), s) for section in sections))
    return next(fitting, _STYLES[-1])


def padding(tabular: Tabular, style: Style) -> float:
    """Returns the space on each side of a cell, which grows if the line has room to spare."""
    spare = max(0, style.line_width - style.span([fitted.width for fitted in tabular]))
    return min(_WIDEST_PADDING, style.padding + spare / (2 * len(tabular)))


def _naming_columns(natural: Tabular) -> int:
    """Counts the first columns, which name a row: those of text, and more until rows differ."""
    for count in range(1, len(natural) // 2):
        names = list(zip(*(fitted.texts for fitted in natural[:count]), strict=True))
        if natural[count].column.pattern and len(set(names)) == len(names):
            return count
    return len(natural) // 2


def tabulars(section: Table, style: Style) -> Iterator[Tabular]:
    """Yields a section as one tabular or, if it is too wide, as several that each name the rows."""
    natural = _natural(section, style)
    count = _naming_columns(natural)
    names, others = natural[:count], natural[count:]
    for parts in range(1, len(others) + 1):
        cuts = [len(others) * part // parts for part in range(parts + 1)]
        fitted = [_fitted(names + others[a:b], style) for a, b in pairwise(cuts)]
        if all(fitted):
            yield from filter(None, fitted)
            return
    if natural:  # Even the columns that name the rows are too wide, so all text is wrapped fully.
        yield from (_with_text_width([*names, other], 0) for other in others)
