"""Prints the study of a paper's table in that table's own rows and columns.

configs/PAPER/published.yaml declares a list of grids for each such study, under `layouts`. A cell
of a grid shows the one row of the long table, or of the paper's numbers, that meets the conditions
of its grid, its row, its group and its column. Rows of the long table that no cell shows are
printed below the grids, so a layout never hides a measurement.
"""

import math
import string
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple, Self, TypeVar

import pandas as pd
from pydantic import BaseModel, model_validator

from gapsbench.analysis.tables.table import Column, Table
from gapsbench.common import paths
from gapsbench.common.files import read_own_yaml
from gapsbench.results.published import FILE, Published, PublishedRow

_Record = dict[str, Any]  # The fields of a row that have a value.
_Value = str | int


class _Part(BaseModel, extra="forbid", frozen=True):
    """What a grid, a row, a group of columns and a column may each say about their cells."""

    # The value, or the choice of values, that a field must have. Besides the long table's fields
    # there is `preset`, and the `backend` of every outside library is `library`.
    where: dict[str, _Value | list[_Value]] = {}
    published: bool = False  # Whether the cells show the paper's numbers, and not ours.
    # Format strings over the fields. One that needs a field without a value is left out. The
    # format `sig` gives three significant digits.
    show: list[str] = []
    over: str | None = None  # The variant that `speedup` is over, if not the long table's.
    note: str | None = None  # A note that is printed if one of the cells has a measured value.


class _Repeatable(_Part, frozen=True):
    """A row or a group, which `each` repeats for every value of a field, with {} for the value."""

    each: str | None = None
    title: list[str] | str = ""


class _Row(_Repeatable, frozen=True):
    """A row. Its title has a text for each of the grid's `row_headings`."""

    # The paper's own entries, by the `quoted` key of their columns. A row without conditions has
    # only these.
    quoted: dict[str, str] = {}


class _Column(_Part, frozen=True):
    heading: str
    quoted: str | None = None


class _Group(_Repeatable, frozen=True):
    """Neighbouring columns under one title."""

    columns: list[_Column]


class Grid(_Part, frozen=True):
    """One section of a printed table."""

    title: str = ""
    row_headings: list[str]
    rows: list[_Row]
    groups: list[_Group]

    @model_validator(mode="after")
    def _has_one_format_for_each_cell(self) -> Self:
        """A column's `show` would replace a row's, and print a quantity under the wrong title."""
        upright = [part for group in self.groups for part in (group, *group.columns)]
        if any(row.show for row in self.rows) and any(part.show for part in upright):
            raise ValueError("a grid's rows may have `show`, or its groups and columns: not both")
        return self


_Repeated = TypeVar("_Repeated", _Row, _Group)


@cache
def layouts() -> dict[str, list[Grid]]:
    """Returns the grids of each study that has some, by a name such as `gaps/table4`."""
    return {
        f"{path.parent.name}/{name}": [Grid.model_validate(grid) for grid in grids]
        for path in paths.CONFIGS.glob(f"*/{FILE}")
        for name, grids in read_own_yaml(path).get("layouts", {}).items()
    }


class _Formatter(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:  # noqa: ANN401
        if format_spec != "sig":
            return format(value, format_spec)
        return f"{value:,.{max(0, 2 - math.floor(math.log10(value)))}f}"


def _formatted(templates: list[str], record: _Record) -> Iterator[str]:
    for template in templates:
        with suppress(KeyError):
            yield _Formatter().format(template, **record)


def _measured_record(row: dict[Hashable, Any]) -> _Record:
    record = {str(k): v for k, v in row.items() if not pd.api.types.is_scalar(v) or pd.notna(v)}
    record["preset"] = record["variant"].partition("+")[0]
    if rate := record.get("ops_per_second"):
        record["item_microseconds"] = 1e6 / rate
        if record["backend"] != "cuda":
            record |= {"milliseconds": 1e3 / rate, "microseconds": 1e6 / rate}
    if "timing" in record:  # Some views have already spelt it for print.
        record["timing"] = record["timing"].replace(" ", "_")
    if "library" in record:
        record["backend"] = "library"
    if record.get("speedup") == 1 and "status" not in record:  # The row is its own baseline.
        del record["speedup"]
    return record


def _published_record(row: PublishedRow) -> _Record:
    record = row.model_dump(exclude_none=True)
    record |= {f"op_{name}": count for name, count in row.opcodes.items()}
    if row.variant:
        record["preset"] = row.variant.partition("+")[0]
    if row.milliseconds:
        record.setdefault("ops_per_second", 1e3 / row.milliseconds)
    return record


class _Cell(NamedTuple):
    text: str | None = None
    sources: tuple[object, ...] = ()


@dataclass
class _GridFiller:
    """Fills grids with values, and remembers what of the long table they show."""

    measured: dict[Hashable, _Record]  # By the index of the long table.
    published: list[_Record]
    backend: str | None  # The back end of a measured cell whose conditions name none.
    shown: set[Hashable] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def _matching(self, parts: Sequence[_Part], variant: str | None = None) -> list[Hashable]:
        """Finds the measured rows that meet all conditions, with `variant` in place of theirs."""
        conditions = [pair for part in parts for pair in part.where.items()]
        if variant:
            conditions = [pair for pair in conditions if pair[0] != "variant"]
            conditions.append(("variant", variant))
        if self.backend and "backend" not in dict(conditions):
            conditions.append(("backend", self.backend))
        return [
            index
            for index, record in self.measured.items()
            if all(_is_among(record.get(key), wanted) for key, wanted in conditions)
        ]

    def _repeated(self, grid: Grid, parts: Sequence[_Repeated]) -> Iterator[_Repeated]:
        for part in parts:
            if part.each is None:
                yield part
                continue
            records = (self.measured[index] for index in self._matching([grid, part]))
            for value in dict.fromkeys(record[part.each] for record in records):
                titles = [text.format(value) for text in _as_list(part.title)]
                where = part.where | {part.each: value}
                yield part.model_copy(update={"title": titles, "where": where})

    def _published_cell(self, parts: Sequence[_Part], show: list[str]) -> _Cell:
        """Shows the paper's first row that meets the conditions on the fields that it has."""
        conditions = [pair for part in parts for pair in part.where.items()]
        for record in self.published:
            if all(key not in record or _is_among(record[key], v) for key, v in conditions):
                return _Cell(" ".join(_formatted(show, record)) or None)
        return _Cell()

    def _measured_cell(self, parts: Sequence[_Part], show: list[str]) -> _Cell:
        """Shows the measured row that meets the conditions, unless there are several."""
        over = next((part.over for part in parts if part.over), None)
        found, baselines = self._matching(parts), self._matching(parts, over)
        if len(found) != 1 or len(baselines) != 1:
            return _Cell()
        record, baseline = self.measured[found[0]], self.measured[baselines[0]]
        if over:
            record = {key: record[key] for key in record if key != "speedup"}
            if "status" in baseline:
                record["status"] = baseline["status"]
            with suppress(KeyError):
                record["speedup"] = record["ops_per_second"] / baseline["ops_per_second"]
        text = " ".join(_formatted(show, record))
        if text:
            self.notes += [part.note for part in parts if part.note]
            if record.get("backend", "cuda") != "cuda" and "seconds:" in "".join(show):
                self.notes.append("On a CPU, a time is that of one item.")
        if (status := record.get("status")) and (over or found[0] not in self.shown):
            text = f"{text} ({status})" if text else status
        if not text:
            return _Cell()
        self.shown |= {*found, *baselines}
        return _Cell(text, record.get("sources", ()))

    def _cell(self, grid: Grid, row: _Row, group: _Group, column: _Column) -> _Cell:
        parts = grid, row, group, column
        show = next((part.show for part in reversed(parts) if part.show), [])
        if column.quoted in row.quoted:
            return _Cell(row.quoted[column.quoted])
        if not (show and row.where):
            return _Cell()
        if any(part.published for part in parts):
            return self._published_cell(parts, show)
        return self._measured_cell(parts, show)

    def section(self, grid: Grid) -> Table:
        """Makes a grid into a section. A row or a column without any value is left out."""
        names = [
            Column(f"name_{n}", heading, spans_rows=True)
            for n, heading in enumerate(grid.row_headings)
        ]
        places = [(g, column) for g in self._repeated(grid, grid.groups) for column in g.columns]
        numbers = []
        for n, (group, column) in enumerate(places):
            side = "published" if group.published or column.published else "measured"
            numbers.append(Column(f"{side}_{n}", column.heading, "{}", _as_list(group.title)[0]))
        rows = []
        for row in self._repeated(grid, grid.rows):
            cells = [self._cell(grid, row, *place) for place in places]
            if any(cell.text for cell in cells):
                values: dict[str, object] = {"sources": sum((c.sources for c in cells), ())}
                values["is_published"] = row.published
                values |= zip((name.key for name in names), _as_list(row.title), strict=True)
                for number, cell in zip(numbers, cells, strict=True):
                    values |= {number.key: cell.text, f"{number.key}_sources": cell.sources}
                rows.append(values)
        return Table(grid.title, names + numbers, pd.DataFrame(rows), [])


def _as_list(value: Any) -> list[Any]:  # noqa: ANN401
    return value if isinstance(value, list) else [value]


def _is_among(value: object, wanted: _Value | list[_Value]) -> bool:
    return value in _as_list(wanted)


def in_paper_layout(
    table: Table, published: Published, common_notes: list[str], backend: str | None = None
) -> Table:
    """Gives a long table the layout of its name, if there is one that shows any of its rows.

    The table's notes other than `common_notes` explain the long form, and stay only with that.
    """
    if table.name not in layouts():
        return table
    rows = table.data
    records = dict(zip(rows.index, map(_measured_record, rows.to_dict("records")), strict=True))
    filler = _GridFiller(records, [*map(_published_record, published.rows)], backend)
    sections = [filler.section(grid) for grid in layouts()[table.name]]
    if not filler.shown:
        return table
    sections = [section for section in sections if not section.data.empty]
    notes = [*dict.fromkeys(filler.notes), *common_notes]
    # The notes already name a library that could not be measured at all.
    printed = table.printed_data().index
    others = [i for i in printed if i not in filler.shown and "not_measured" not in records[i]]
    if others:
        for section in replace(table, data=rows.loc[others]).sections():
            title = ": ".join(filter(None, ["Further rows", section.title]))
            sections.append(replace(section, title=title))
        notes += [f"Further rows. {note}" for note in table.notes if note not in common_notes]
    return replace(table, notes=notes, paper_sections=sections)
