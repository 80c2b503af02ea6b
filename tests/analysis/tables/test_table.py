"""Tests how a table is written as Markdown, CSV and LaTeX."""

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


def test_latex_keeps_text_as_text():
    escaped = (
        r"=SUM(1) \textbar{} \textless{}b\textgreater{}*x*\textless{}/b\textgreater{} \_y\_ a\_b "
        r"{[}z{]}(w) `c` \&amp; \$\textbackslash{}input\{f\}\$ 100\% \#1 "
        r"\textasciitilde{}\textasciicircum{}"
    )
    assert table.latex(_table()).count(escaped) == 3


def test_a_long_latex_table_is_cut_into_floats_and_keeps_every_row():
    rows = pd.DataFrame({"n": [f"row{i}" for i in range(80)]})
    text = table.latex(table.Table("T", [table.Column("n", "N")], rows, ["A note."]))
    floats = text.split(r"\begin{table*}")[1:]
    assert [piece.count("row") for piece in floats] == [26, 27, 27]
    assert ["A note." in piece for piece in floats] == [False, False, True]


def test_latex_names_the_package_that_a_chinese_title_needs():
    def first_line(title):
        shown = Table(title, [Column("n", "N")], pd.DataFrame({"n": ["x"]}), [])
        return table.latex(shown).partition("\n")[0]

    assert "xeCJK" in first_line("性能")
    assert "xeCJK" not in first_line("η ≥ 2")


def test_latex_has_the_common_symbols_of_a_claim():
    text = table.latex(Table("λ ≥ 2 µs", [Column("n", "N")], pd.DataFrame({"n": ["x"]}), []))
    assert r"\caption{$\lambda$ $\geq$ 2 $\mu$s}" in text
