"""Tests how a table is written as LaTeX, and that it fits a page of IEEEtran."""

import re
import shutil
import subprocess

import pandas as pd
import pytest

from gapsbench.analysis.report import render
from gapsbench.analysis.tables.latex import latex
from gapsbench.analysis.tables.table import Column, Table
from tests.analysis.tables.test_table import HOSTILE
from tests.reference_run import FOLDERS


def _table(title="T", texts=("x",), **fields):
    return Table(title, [Column("n", "N")], pd.DataFrame({"n": texts}), **{"notes": []} | fields)


def _wide_table():
    """Has 40 columns of numbers, 90 rows, and names and sentences that no line can hold."""
    numbers = {f"n{i}": [10**9 + row for row in range(90)] for i in range(40)}
    data = pd.DataFrame(numbers).assign(
        name=[f"*row{row}+" + "W" * 70 * (row % 9 == 0) + "+switch=value" * 9 for row in range(90)],
        remark=HOSTILE * 2,
    )
    columns = [
        Column(key, f"Rate of {key}", "{:,}", f"Group {key[-1:]}") for key in sorted(numbers)
    ]
    columns = [Column("name", "Name"), *columns, Column("remark", "Remark")]
    return Table("A long title " * 20, columns, data, ["A long note. " * 30] * 40, name="my 研究%")


def test_text_stays_text():
    escaped = (
        r"=SUM(1) \textbar{} \textless{}b\textgreater{}*x*\textless{}/b\textgreater{} \_y\_ a\_b "
        r"{[}z{]}(w) `c` \&amp; \$\textbackslash{}input\{f\}\$ 100\% \#1 "
        r"\textasciitilde{}\textasciicircum{}"
    )
    text = latex(_table(HOSTILE, [HOSTILE], notes=[HOSTILE], method=[f"One\n{HOSTILE}"]))
    assert text.count(escaped) == 3
    assert f"\n% One {HOSTILE}\n" in text
    assert re.search(r"\\label\{tab:[\w+./-]+\}\n", text)


def test_a_long_table_is_cut_into_floats_and_keeps_every_row():
    text = latex(_table(texts=[f"row{i}" for i in range(150)], notes=["A note."], name="a/b"))
    floats = text.split(r"\begin{table}")[1:]
    assert re.findall(r"row(\d+)", text) == [str(i) for i in range(150)]
    assert ["A note." in piece for piece in floats] == [False, False, True]
    assert re.findall(r"\\label\{(.*)\}", text) == ["tab:a/b", "tab:a/b:2", "tab:a/b:3"]


def test_a_wide_table_is_split_and_each_part_names_its_rows():
    tabulars = latex(_wide_table()).split(r"\toprule")[1:]
    with_last_row = [tabular for tabular in tabulars if "row89" in tabular]
    assert len(with_last_row) > 1
    assert sum(tabular.count("1,000,000,089") for tabular in with_last_row) == 40


def test_the_number_of_a_papers_table_moves_from_the_caption_to_a_note():
    text = latex(_table("GAPS Table 4: peak throughput"))
    assert r"\caption{Peak throughput}" in text
    assert "This corresponds to GAPS Table 4." in text


def test_the_first_line_names_the_package_that_a_chinese_title_needs():
    assert "xeCJK" in latex(_table("性能")).partition("\n")[0]
    assert "xeCJK" not in latex(_table("η ≥ 2")).partition("\n")[0]


def test_the_common_symbols_of_a_claim_are_translated():
    assert r"\caption{$\lambda$ $\geq$ 2$^{11}$ $\mu$s}" in latex(_table("λ ≥ 2^11 µs"))


def _has_ieeetran():
    find = ["kpsewhich", "IEEEtran.cls"]
    return shutil.which("pdflatex") and subprocess.run(find, capture_output=True).returncode == 0


@pytest.mark.skipif(not _has_ieeetran(), reason="needs pdflatex with IEEEtran")
def test_every_table_fits_a_page_of_ieeetran(tmp_path, monkeypatch):
    monkeypatch.setattr(render, "_figure_files", lambda *_: {})
    monkeypatch.setattr("gapsbench.analysis.views.Renderer.figures", lambda *_: {})
    for folder in FOLDERS:
        render.render(folder, tmp_path)
    (tmp_path / "wide.tex").write_text(latex(_wide_table()))
    files = sorted(file.relative_to(tmp_path) for file in tmp_path.rglob("*.tex"))
    labels = re.findall(r"\\label\{.*", "".join((tmp_path / file).read_text() for file in files))
    assert len(set(labels)) == len(labels) >= len(files) > 40
    body = "".join(f"\\input{{{file}}}\\clearpage\n" for file in files)
    (tmp_path / "paper.tex").write_text(
        "\\documentclass[conference]{IEEEtran}\\usepackage{array,booktabs}\n"
        f"\\begin{{document}}\n{body}\\end{{document}}\n"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "paper.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert not re.findall(r"^!.*|.*(?:Overfull|too large).*", result.stdout, re.MULTILINE)
    assert result.returncode == 0
