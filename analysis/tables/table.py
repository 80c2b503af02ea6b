"""Defines a table, and writes it as Markdown, CSV and LaTeX, with all text escaped."""

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd
from rich.cells import cell_len, set_cell_size

_ROWS_ON_A_PAGE = 36  # This leaves room for the notes.


@dataclass(frozen=True)
class Column:
    """A column of a table. One without a heading is written to CSV, but is not printed."""

    key: str  # The column's name in the data, and in CSV.
    heading: str
    pattern: str = ""  # The format of a number, for str.format. A column of text has none.

    def printed_if(self, condition: bool) -> "Column":
        return self if condition else replace(self, heading="")


@dataclass(frozen=True)
class Table:
    """A table with its notes. CSV has all its rows, and the other forms have the printed ones."""

    title: str
    columns: list[Column]
    data: pd.DataFrame
    notes: list[str]  # The few sentences without which the table cannot be read.
    printed_rows: pd.Series | None = None  # True for each row to print. None prints all.
    section_key: str | None = None  # The column whose values divide the table into sections.
    method: list[str] = field(default_factory=list)  # Sentences on how it was measured.

    def sections(self) -> list["Table"]:
        """Splits the table into its sections. A table that has none is one untitled section."""
        if self.section_key is None:
            return [replace(self, title="")]
        groups = self.data.groupby(self.section_key, sort=False)
        return [replace(self, title=str(heading), data=rows) for heading, rows in groups]

    def printed_columns(self) -> list[Column]:
        """Returns the columns that have a heading and, unless the table is empty, a value."""
        return [
            column
            for column in self.columns
            if column.heading and (self.data.empty or self.data[column.key].count())
        ]

    def _printed_data(self) -> pd.DataFrame:
        return self.data if self.printed_rows is None else self.data[self.printed_rows]

    def sources(self) -> list[tuple[object, ...]]:
        """Returns for each printed row the measured cells that it was computed from."""
        data = self._printed_data()
        found = data["sources"] if "sources" in data else [None] * len(data)
        return [sources if isinstance(sources, tuple) else () for sources in found]

    def lines(self) -> list[list[str]]:
        """Returns the headings, and then the formatted values of each printed row."""
        data, texts = self._printed_data(), []
        for column in self.printed_columns():
            pattern, values = column.pattern or "{}", data[column.key].tolist()
            texts.append([column.heading, *(_formatted(value, pattern) for value in values)])
        return [list(line) for line in zip(*texts, strict=True)]


def _formatted(value: Any, pattern: str) -> str:  # noqa: ANN401
    """A column of numbers may also hold a word, such as `unknown`."""
    if isinstance(value, str):
        return value
    return "" if pd.isna(value) else pattern.format(value)


def _markdown_text(text: str) -> str:
    """Escapes markup. An underscore inside a word is not markup, and is left as it is."""
    return re.sub(r"[\\`*\[\]<>|&~$#]|(?<!\w)_+|_+(?!\w)", _backslashed, " ".join(text.split()))


def _backslashed(match: re.Match[str]) -> str:
    return "".join(f"\\{character}" for character in match[0])


def _markdown_section(table: Table) -> list[str]:
    columns = table.printed_columns()
    lines = [[_markdown_text(cell) for cell in line] for line in table.lines()]
    widths = [max(3, *map(cell_len, cells)) for cells in zip(*lines, strict=True)]
    ends = [":" if column.pattern else "-" for column in columns]  # A colon aligns to the right.
    lines.insert(1, [end.rjust(width, "-") for end, width in zip(ends, widths, strict=True)])
    rows = [
        " | ".join(
            cell.rjust(width) if column.pattern else set_cell_size(cell, width)
            for cell, column, width in zip(line, columns, widths, strict=True)
        )
        for line in lines
    ]
    heading = [f"## {_markdown_text(table.title)}", ""] if table.title else []
    return [*heading, *(f"| {row} |" for row in rows), ""]


def markdown(table: Table) -> str:
    sections = [line for section in table.sections() for line in _markdown_section(section)]
    notes = [f"- {_markdown_text(note)}" for note in [*table.notes, *table.method]]
    return "\n".join([f"# {_markdown_text(table.title)}", "", *sections, *notes, ""])


_SYMBOLS = {
    "±": "pm", "×": "times", "·": "cdot", "≤": "leq", "≥": "geq", "≈": "approx", "≠": "neq",
    "→": "to", "∞": "infty", "α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "η": "eta",
    "λ": "lambda", "µ": "mu", "μ": "mu", "ξ": "xi", "π": "pi", "ρ": "rho", "σ": "sigma", "τ": "tau",
    "φ": "varphi", "ψ": "psi", "ω": "omega", "Δ": "Delta",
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


def _latex_text(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX)


def _tabulars(table: Table) -> Iterator[list[str]]:
    """Cuts a table into pieces of equal length that fit a page, which a float cannot cross."""
    heading, *rows = [" & ".join(map(_latex_text, line)) + r" \\" for line in table.lines()]
    alignment = "".join("r" if column.pattern else "l" for column in table.printed_columns())
    pieces = max(1, math.ceil(len(rows) / _ROWS_ON_A_PAGE))
    for i in range(pieces):
        piece = rows[len(rows) * i // pieces : len(rows) * (i + 1) // pieces]
        yield [
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{alignment}}}",
            *(r"\toprule", heading, r"\midrule", *piece, r"\bottomrule"),
            r"\end{tabular}}",
        ]


def latex(table: Table) -> str:
    lines = []
    for section in table.sections():
        caption = _latex_text(". ".join(filter(None, [table.title, section.title])))
        for i, tabular in enumerate(_tabulars(section)):
            continued = " (continued)" if i else ""
            lines += [r"\begin{table*}", rf"\caption{{{caption}{continued}}}"]
            lines += [r"\centering\scriptsize", *tabular, r"\end{table*}"]
    notes = [_latex_text(note) + r"\par" for note in table.notes]
    lines[-1:-1] = [r"\par\smallskip\footnotesize\raggedright", *notes]
    body = "\n".join([*lines, ""])
    if any(unicodedata.east_asian_width(character) in ("W", "F") for character in body):
        return "% Needs XeLaTeX, and \\usepackage{booktabs,graphicx,xeCJK}.\n" + body
    return "% Needs \\usepackage{booktabs,graphicx}.\n" + body


def _escape_formula(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and re.match(r"\s*[=+@-]", value) else value


def csv_text(data: pd.DataFrame) -> str:
    """Writes CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    keys = data.select_dtypes(exclude="number")
    texts = {str(key): data[key].map(_escape_formula) for key in keys}
    return str(data.assign(**texts).to_csv(index=False, float_format="%.12g", lineterminator="\n"))


def csv(table: Table) -> str:
    return csv_text(table.data[[column.key for column in table.columns]])
