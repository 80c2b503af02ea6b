"""Defines a table, and writes it as Markdown and CSV, with all text escaped."""

import re
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

import pandas as pd
from rich.cells import cell_len, set_cell_size


@dataclass(frozen=True)
class Column:
    """A column of a table. One without a heading is written to CSV, but is not printed."""

    key: str  # The column's name in the data, and in CSV.
    heading: str
    pattern: str = ""  # The format of a number, for str.format. A column of text has none.
    group: str = ""  # A heading that spans this column and its neighbours of the same group.
    spans_rows: bool = False  # Whether an empty cell continues the text above it.
    in_csv: bool = True

    @property
    def full_heading(self) -> str:
        return f"{self.group}: {self.heading}" if self.group else self.heading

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
    name: str = ""  # The name of its files, from which LaTeX gets its label.
    # Sections in a paper's own rows and columns, which are printed in place of the data.
    paper_sections: list["Table"] = field(default_factory=list)

    def sections(self) -> list["Table"]:
        """Splits the table into its sections. A table that has none is one untitled section."""
        if self.paper_sections:
            return self.paper_sections
        if self.section_key is None:
            return [replace(self, title="")]
        groups = self.printed_data().groupby(self.section_key, sort=False)
        return [replace(self, title=str(heading), data=rows) for heading, rows in groups]

    def printed_columns(self) -> list[Column]:
        """Returns the columns that have a heading and, unless the table is empty, a value."""
        data = self.printed_data()
        return [c for c in self.columns if c.heading and (data.empty or data[c.key].count())]

    def printed_data(self) -> pd.DataFrame:
        if self.printed_rows is None:
            return self.data
        return self.data[self.printed_rows.loc[self.data.index]]

    def sources(self, column: Column | None = None) -> list[tuple[object, ...]]:
        """Returns for each printed row the measured cells that it was computed from.

        If the data has a column KEY_sources for the given column, only those cells are returned.
        """
        data = self.printed_data()
        key = f"{column.key}_sources" if column and f"{column.key}_sources" in data else "sources"
        found = data[key] if key in data else [None] * len(data)
        return [sources if isinstance(sources, tuple) else () for sources in found]

    def published_rows(self) -> list[bool]:
        """Tells for each printed row whether all of its numbers are a paper's."""
        data = self.printed_data()
        return data.is_published.tolist() if "is_published" in data else [False] * len(data)

    def column_groups(self) -> list[tuple[str, int]]:
        """Returns each run of printed columns that share a group: its title, and its length."""
        groups = groupby(column.group for column in self.printed_columns())
        return [(title, len(list(members))) for title, members in groups]

    def lines(self) -> list[list[str]]:
        """Returns the headings, and then the formatted values of each printed row."""
        data, texts = self.printed_data(), []
        for column in self.printed_columns():
            pattern, values = column.pattern or "{}", data[column.key].tolist()
            texts.append([column.full_heading, *(_formatted(value, pattern) for value in values)])
        return [list(line) for line in zip(*texts, strict=True)]


def _formatted(value: Any, pattern: str) -> str:  # noqa: ANN401
    """A column of numbers may also hold a word, such as `unknown`."""
    if isinstance(value, str):
        return value
    return "" if pd.isna(value) else pattern.format(value)


def markdown_text(text: str) -> str:
    """Escapes markup. An underscore inside a word is not markup, and is left as it is."""
    return re.sub(r"[\\`*\[\]<>|&~$#]|(?<!\w)_+|_+(?!\w)", _backslashed, " ".join(text.split()))


def _backslashed(match: re.Match[str]) -> str:
    return "".join(f"\\{character}" for character in match[0])


def _markdown_section(table: Table) -> list[str]:
    columns = table.printed_columns()
    lines = [[markdown_text(cell) for cell in line] for line in table.lines()]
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
    heading = [f"## {markdown_text(table.title)}", ""] if table.title else []
    return [*heading, *(f"| {row} |" for row in rows), ""]


def markdown(table: Table) -> str:
    sections = [line for section in table.sections() for line in _markdown_section(section)]
    notes = [f"- {markdown_text(note)}" for note in table.notes]
    if table.method:
        notes += ["", "Method:", "", *(f"- {markdown_text(text)}" for text in table.method)]
    return "\n".join([f"# {markdown_text(table.title)}", "", *sections, *notes, ""])


def _escape_formula(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and re.match(r"\s*[=+@-]", value) else value


def csv_text(data: pd.DataFrame) -> str:
    """Writes CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    keys = data.select_dtypes(exclude="number")
    texts = {str(key): data[key].map(_escape_formula) for key in keys}
    return str(data.assign(**texts).to_csv(index=False, float_format="%.12g", lineterminator="\n"))


def csv(table: Table) -> str:
    return csv_text(table.data[[column.key for column in table.columns if column.in_csv]])
