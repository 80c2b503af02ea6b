"""A table, and its forms in Markdown, CSV and LaTeX. Text stays text in each."""

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace

import pandas as pd
from rich.cells import cell_len, set_cell_size

_ROWS_ON_A_PAGE = 36  # With room for the notes.


@dataclass(frozen=True)
class Column:
    key: str  # Its name in the data and in CSV.
    heading: str  # Empty for a column that only CSV has.
    pattern: str = ""  # For str.format. Text has none.


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[Column]
    data: pd.DataFrame
    notes: list[str]
    brief: pd.Series | None = None  # Marks the rows to print, where only CSV should have all.
    section: str | None = None  # A column whose values are the headings of separate parts.

    def parts(self) -> list["Table"]:
        """Each has its heading for a title. A table without sections is one part, with none."""
        if self.section is None:
            return [replace(self, title="")]
        groups = self.data.groupby(self.section, sort=False)
        return [replace(self, title=str(heading), data=rows) for heading, rows in groups]

    def shown(self) -> list[Column]:
        return [c for c in self.columns if c.heading and (self.data.empty or self._has(c))]

    def _has(self, column: Column) -> bool:
        return bool(self.data[column.key].notna().any())

    def _printed(self) -> pd.DataFrame:
        return self.data if self.brief is None else self.data[self.brief]

    def sources(self) -> list[tuple[object, ...]]:
        """For each row of lines(), the cells that it was computed from."""
        data = self._printed()
        found = data["sources"] if "sources" in data else [None] * len(data)
        return [own if isinstance(own, tuple) else () for own in found]

    def lines(self) -> list[list[str]]:
        """The headings, then each row, formatted."""
        columns, data = self.shown(), self._printed()
        return [[column.heading for column in columns]] + [
            ["" if pd.isna(row[c.key]) else (c.pattern or "{}").format(row[c.key]) for c in columns]
            for row in data.to_dict("records")
        ]


def _markdown_text(text: str) -> str:
    """An underscore inside a word is not markup, and variants read better without its escape."""
    return re.sub(r"[\\`*\[\]<>|&~$#]|(?<!\w)_+|_+(?!\w)", _backslashed, " ".join(text.split()))


def _backslashed(match: re.Match[str]) -> str:
    return "".join(f"\\{character}" for character in match[0])


def _markdown_part(table: Table) -> list[str]:
    columns = table.shown()
    lines = [[_markdown_text(cell) for cell in line] for line in table.lines()]
    widths = [max(3, *map(cell_len, cells)) for cells in zip(*lines, strict=True)]
    lines.insert(
        1,
        ["-" * (w - 1) + (":" if c.pattern else "-") for c, w in zip(columns, widths, strict=True)],
    )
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
    parts = [line for part in table.parts() for line in _markdown_part(part)]
    notes = [f"- {_markdown_text(note)}" for note in table.notes]
    return "\n".join([f"# {_markdown_text(table.title)}", "", *parts, *notes, ""])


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
    """A float cannot cross a page, so a long table is cut into even pieces."""
    heading, *rows = [" & ".join(map(_latex_text, line)) + r" \\" for line in table.lines()]
    alignment = "".join("r" if column.pattern else "l" for column in table.shown())
    pieces = max(1, math.ceil(len(rows) / _ROWS_ON_A_PAGE))
    for i in range(pieces):
        some = rows[len(rows) * i // pieces : len(rows) * (i + 1) // pieces]
        yield [
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{alignment}}}",
            *(r"\toprule", heading, r"\midrule", *some, r"\bottomrule"),
            r"\end{tabular}}",
        ]


def latex(table: Table) -> str:
    lines = []
    for part in table.parts():
        caption = _latex_text(". ".join(filter(None, [table.title, part.title])))
        for i, tabular in enumerate(_tabulars(part)):
            continued = " (continued)" if i else ""
            lines += [r"\begin{table*}", rf"\caption{{{caption}{continued}}}"]
            lines += [r"\centering\scriptsize", *tabular, r"\end{table*}"]
    notes = [_latex_text(note) + r"\par" for note in table.notes]
    lines[-1:-1] = [r"\par\smallskip\footnotesize\raggedright", *notes]
    body = "\n".join([*lines, ""])
    if any(unicodedata.east_asian_width(character) in ("W", "F") for character in body):
        return "% Needs XeLaTeX, and \\usepackage{booktabs,graphicx,xeCJK}.\n" + body
    return "% Needs \\usepackage{booktabs,graphicx}.\n" + body


def _no_formula(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and re.match(r"\s*[=+@-]", value) else value


def csv_text(data: pd.DataFrame) -> str:
    """A spreadsheet would run text that starts like a formula, so such text gets an apostrophe."""
    keys = data.select_dtypes(exclude="number")
    texts = {str(key): data[key].map(_no_formula) for key in keys}
    return str(data.assign(**texts).to_csv(index=False, float_format="%.12g", lineterminator="\n"))


def csv(table: Table) -> str:
    return csv_text(table.data[[column.key for column in table.columns]])
