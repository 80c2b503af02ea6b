"""Writes a table as LaTeX floats that fit a two-column paper unscaled, with all text escaped."""

import math
import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from gapsbench.analysis.tables import page_fit
from gapsbench.analysis.tables.page_fit import Style, Tabular
from gapsbench.analysis.tables.table import Table

_SYMBOLS = {
    "±": "pm", "×": "times", "·": "cdot", "≤": "leq", "≥": "geq", "≈": "approx", "≠": "neq",
    "→": "to", "∞": "infty", "α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "η": "eta",
    "λ": "lambda", "µ": "mu", "μ": "mu", "ξ": "xi", "π": "pi", "ρ": "rho", "σ": "sigma", "τ": "tau",
    "φ": "varphi", "ψ": "psi", "ω": "omega", "Δ": "Delta", "∥": "parallel",
}  # fmt: skip
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"$\\{name}$" for character, name in _SYMBOLS.items()}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",
        "]": "{]}",
        "\N{MINUS SIGN}": "$-$",
    }
)
# The start of a title that names a paper's table or figure, such as "GAPS Table 4: ".
_NUMBERED_TITLE = re.compile(r"([^:]*\b((?:Table|Figure) \d+)): +(\S.*)", re.DOTALL)
_GAP = 2  # Points between two groups of rows.


class _Block(NamedTuple):
    """LaTeX that must stay within one float."""

    height: float  # In points.
    code: list[str]


def _escaped(text: str) -> str:
    """Escapes text, and lets a line end inside a long name."""
    words = [
        r"\allowbreak{}".join(piece.translate(_LATEX) for piece in page_fit.pieces(word))
        for word in text.split()
    ]
    quoted = re.sub(r'"([^"]*)"', r"``\1''", " ".join(words))
    return re.sub(r"(?<=\d)\\textasciicircum\{\}(\d+)", r"$^{\1}$", quoted)


def _row(cells: list[str]) -> str:
    # The \\ of the row above would take a leading star for its own.
    return re.sub(r"^\*", "{*}", " & ".join(cells)) + r" \\"


def _stacked(lines: list[str], alignment: str) -> str:
    """Sets the lines of a heading above each other."""
    if len(lines) < 2:
        return _escaped("".join(lines))
    body = r"\\{}".join(map(_escaped, lines))
    return rf"\begin{{tabular}}[b]{{@{{}}{alignment}@{{}}}}{body}\end{{tabular}}"


def _group_row(tabular: Tabular, style: Style) -> _Block:
    """Writes the headings that span several columns, each with a rule below it."""
    cells, rules, lines, start = [], [], 0, 1
    for group, members in groupby(tabular, lambda fitted: fitted.column.group):
        widths = [fitted.width for fitted in members]
        heading = page_fit.wrap(group, style.span(widths), style.points)
        end = start + len(widths) - 1
        is_last = end == len(tabular)
        if group:
            alignment = "c@{}" if is_last else "c"
            cells.append(
                rf"\multicolumn{{{len(widths)}}}{{{alignment}}}{{{_stacked(heading, 'c')}}}"
            )
            rules.append(rf"\cmidrule({'l' if is_last else 'lr'}){{{start}-{end}}}")
        else:
            cells += [""] * len(widths)
        lines, start = max(lines, len(heading)), end + 1
    return (
        _Block((lines + 1) * style.leading, [_row(cells), "".join(rules)])
        if rules
        else _Block(0, [])
    )


def _head(title: str, tabular: Tabular, style: Style) -> _Block:
    """Writes a section's title, and its tabular up to the first row."""
    types, cells, lines = [], [], 1
    for fitted in tabular:
        heading = page_fit.wrap(fitted.column.heading, fitted.width, style.points)
        if fitted.wraps:
            share = fitted.width / style.line_width
            types.append(rf">{{\raggedright\arraybackslash}}p{{{share:.3f}\linewidth}}")
        else:
            types.append("r" if fitted.column.pattern else "l")
        cells.append(_stacked(heading, "r" if fitted.column.pattern else "l"))
        lines = max(lines, len(heading))
    groups = _group_row(tabular, style)
    code = [rf"\emph{{{_escaped(title)}}}\par\smallskip"] if title else []
    code.append(rf"\setlength{{\tabcolsep}}{{{page_fit.padding(tabular, style):.1f}pt}}")
    code += [rf"\begin{{tabular}}{{@{{}}{''.join(types)}@{{}}}}", r"\toprule", *groups.code]
    lines += len(page_fit.wrap(title, style.line_width, style.points)) + 2  # Two for the rules.
    return _Block(groups.height + lines * style.leading, [*code, _row(cells), r"\midrule"])


def _rows(tabular: Tabular, style: Style) -> Iterator[_Block]:
    """Writes the rows. A gap sets off rows that may take several lines, or that share a name."""
    wraps = any(fitted.wraps for fitted in tabular)
    names = tabular[0].texts if tabular[0].column.spans_rows else []
    for number, texts in enumerate(zip(*(fitted.texts for fitted in tabular), strict=True)):
        lines = [
            len(page_fit.wrap(text, fitted.width, style.points))
            for text, fitted in zip(texts, tabular, strict=True)
            if fitted.wraps
        ]
        height, code = max([1, *lines]) * style.leading, [_row([*map(_escaped, texts)])]
        starts_group = texts[0] and "" in names[number - 1 : number + 2]
        if number and (starts_group if "" in names else wraps):
            height, code = height + _GAP, [rf"\addlinespace[{_GAP}pt]", *code]
        yield _Block(height, code)


def _packed(blocks: list[_Block], room: float) -> list[_Block]:
    """Joins neighbouring blocks for as long as they are no higher than `room`."""
    packed = [_Block(0, [])]
    for block in blocks:
        if packed[-1].code and packed[-1].height + block.height > room:
            packed.append(block)
        else:
            packed[-1] = _Block(packed[-1].height + block.height, packed[-1].code + block.code)
    return packed


def _tabular_blocks(title: str, tabular: Tabular, style: Style, room: float) -> Iterator[_Block]:
    """Cuts a tabular into parts of about equal height, each with the headings."""
    head, rows = _head(title, tabular, style), list(_rows(tabular, style))
    heights, room = [row.height for row in rows], room - head.height
    parts = max(1, math.ceil(sum(heights) / room))
    for part in _packed(rows, min(room, sum(heights) / parts + max(heights, default=0))):
        code = [
            r"{\centering",
            *head.code,
            *part.code,
            r"\bottomrule",
            r"\end{tabular}\par}\medskip",
        ]
        yield _Block(head.height + part.height, code)


def _caption_and_notes(table: Table) -> tuple[str, list[str]]:
    """Moves the number of a paper's table from the title to the notes, since LaTeX adds its own."""
    if not (match := _NUMBERED_TITLE.fullmatch(table.title)):
        return table.title, table.notes
    source, number, caption = match.groups()
    caption = re.sub(r"^[a-z]+\b", lambda word: word[0].capitalize(), caption)
    is_named = any(re.search(rf"{number}\b", note) for note in table.notes)
    return caption, table.notes if is_named else [f"This corresponds to {source}.", *table.notes]


def _label(table: Table) -> str:
    """Makes a label of the table's name. Unsafe characters become their codes."""
    name = table.name or table.title.replace(" ", "-")
    return "tab:" + re.sub(r"[^A-Za-z0-9/._-]", lambda match: f"+{ord(match[0]):x}+", name)


def latex(table: Table) -> str:
    """Writes the floats. The notes are printed in the last one, and the method is a comment."""
    sections, (caption, notes) = table.sections(), _caption_and_notes(table)
    style = page_fit.choose_style(sections)
    room = page_fit.room_below(caption, style)
    note_blocks = [
        _Block(
            len(page_fit.wrap(note, style.line_width, style.points)) * style.leading,
            [_escaped(note)],
        )
        for note in notes
    ]
    # The notes stay with the last tabular, unless they take more than a third of a page.
    tabular_room = room - min(sum(block.height for block in note_blocks), room / 3)
    blocks = [
        block
        for section in sections
        for tabular in page_fit.tabulars(section, style)
        for block in _tabular_blocks(section.title, tabular, style, tabular_room)
    ]
    blocks[-1:] = _packed(blocks[-1:] + note_blocks, room)
    lines = []
    for number, body in enumerate(_packed(blocks, room), 1):
        continued, suffix = (" (continued)", f":{number}") if number > 1 else ("", "")
        lines += [
            rf"\begin{{{style.environment}}}",
            rf"\caption{{{_escaped(caption)}{continued}}}\label{{{_label(table)}{suffix}}}",
            rf"\raggedright\{style.size}",
            *body.code,
            rf"\end{{{style.environment}}}",
        ]
    needs = r"% Needs \usepackage{array,booktabs}."
    if any(unicodedata.east_asian_width(character) in ("W", "F") for character in "".join(lines)):
        needs = r"% Needs XeLaTeX, and \usepackage{array,booktabs,xeCJK}."
    comments = [f"% {' '.join(sentence.split())}" for sentence in table.method]
    return "\n".join([needs, *comments, *lines, ""])
