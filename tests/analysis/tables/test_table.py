"""Tests how a table is written as Markdown and CSV."""

import csv
import io

import pandas as pd
from markdown_it import MarkdownIt

from gapsbench.analysis.tables import table
from gapsbench.analysis.tables.table import Column, Table

HOSTILE = r"=SUM(1) | <b>*x*</b> _y_ a_b [z](w) `c` &amp; $\input{f}$ 100% #1 ~^"


def _table():
    data = pd.DataFrame({"text": [HOSTILE, None], "number": [-1234.5, float("nan")]})
    return Table(
        HOSTILE, [Column("text", "Text"), Column("number", "N", "{:,.1f}")], data, [HOSTILE]
    )


def test_markdown_keeps_text_as_text():
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(table.markdown(_table()))
    inline = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inline for child in children} == {"text"}
    texts = ["".join(child.content for child in children) for children in inline]
    assert texts == [HOSTILE, "Text", "N", HOSTILE, "-1,234.5", "", "", HOSTILE]


def test_csv_defuses_formulas_and_keeps_numbers():
    rows = list(csv.reader(io.StringIO(table.csv(_table()))))
    assert rows == [["text", "number"], ["'" + HOSTILE, "-1234.5"], ["", ""]]
