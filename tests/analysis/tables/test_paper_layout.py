"""Tests that the study of a paper's table is printed in that table's rows and columns."""

from dataclasses import replace

import pytest

from gapsbench.analysis.tables import machine_code
from gapsbench.analysis.tables.paper_layout import Grid, layouts
from gapsbench.analysis.views import VIEWS
from gapsbench.studies import study_files
from tests.reference_run import stored

# The rows of each paper's table. Two of ours have a published and a measured row for each.
ROWS = {
    "gaps/table2": 9, "gaps/table4": 7, "gaps/table5": 14, "gaps/table6": 2 * 6, "gaps/table7": 18,
    "xie/table2": 18, "xie/table3": 7, "gecc/table2": 4, "gecc/table3": 4, "gecc/table4": 2,
    "gecc/table5": 2 * 6 - 1, "sm4/table1": 4, "sm4/table2": 3 + 2,
}  # fmt: skip


def _table(study):
    if not study.runs:
        return machine_code.table(study.inspection, "")
    return VIEWS[study.runs[0].view].table(study)


def _rows(section):
    headings, *lines = section.lines()
    return [dict(zip(headings, line, strict=True)) for line in lines]


def test_every_layout_is_that_of_a_study():
    assert set(layouts()) == {*ROWS, "gaps/table1"} - {"gaps/table7"}
    assert all(study.published for study in study_files.resolve(list(layouts())).values())


@pytest.mark.parametrize("name", ROWS)
def test_a_table_has_the_papers_rows_and_a_place_for_every_measurement(name):
    sections = _table(stored(name)).sections()
    assert len(_rows(sections[0])) == ROWS[name]
    assert not [section.title for section in sections if "Further" in section.title]
    assert not [text for s in sections for line in s.lines()[1:] for text in line if "=" in text]


def test_a_cell_has_the_number_and_the_samples_of_its_own_measurement():
    table = _table(stored("gaps/table6"))
    (section,) = table.sections()
    long_row = table.data[table.data.operation == "g1.dbl"].iloc[2]
    published, measured = _rows(section)[4:6]
    assert (published["Optimization"], published["G1: Dbl."]) == ("+ Unrolled loop", "4.9×")
    assert measured["G1: Dbl."] == f"{long_row.speedup:.1f}×"
    column = next(c for c in section.columns if c.full_heading == "G1: Dbl.")
    assert section.sources(column)[4:6] == [(), long_row.sources]


def test_the_share_of_a_bare_copy_is_printed_as_a_share():
    table = _table(stored("sm4/table2"))
    best = table.data.query("variant == 'best'").dropna(subset="copy_gbit").iloc[0]
    share = next(row for row in _rows(table.sections()[0]) if row["Property"].startswith("Share"))
    assert share["Measured: Our fastest"] == f"{100 * best.gbit / best.copy_gbit:.0f}%"
    assert not share["Published: GTX TITAN X"]


def test_a_row_and_a_column_cannot_both_choose_what_their_cell_shows():
    rows, columns = [{"show": ["{speedup}"]}], [{"heading": "A", "show": ["{gbit}"]}]
    with pytest.raises(ValueError, match="not both"):
        Grid(row_headings=[], rows=rows, groups=[{"columns": columns}])


def test_rows_without_a_place_follow_the_papers_table():
    study = stored("gaps/table4")
    renamed = study.cells.replace({"variant": {"best": "best+block=64"}})
    *_, further = _table(replace(study, cells=renamed)).sections()
    assert further.title == "Further rows"
    assert [row["Variant"] for row in _rows(further)] == ["best+block=64"] * 8


def test_a_users_study_keeps_the_long_form():
    table = _table(replace(stored("gaps/table4"), name="mine"))
    assert [len(_rows(section)) for section in table.sections()] == [len(table.data)]


def test_table_1_has_the_gain_of_each_optimization(rendered, tmp_path):
    slowdowns = {"paper+id_cache=off": 2, "paper+precompute=off": 3, "paper+steps=split": 5}

    def times(sweep, batch):
        if (sweep.operation, sweep.variant, batch) == ("sm9.encap", "paper+steps=split", 32):
            return None
        return {
            "seconds": [
                slowdowns.get(sweep.variant, 1) * (2 if "+" in sweep.variant and batch > 32 else 1)
            ]
        }

    name = "gaps/table1"
    rendered(study_files.resolve([name])[name], times, "cuda", study=name)
    text = (tmp_path / "gaps/table1.md").read_text()
    lines = [line.split("|")[2:-1] for line in text.splitlines() if line.startswith("|")]
    rows = [[cell.strip() for cell in line] for line in lines[2:]]
    assert len(rows) == 9
    assert [cell for cell in rows[2] if "×" in cell] == [f"{n}.00×" for n in (2, 4, 3, 6, 5, 10)]
    assert rows[4][-2:] == ["skipped", "10.00×"]
    assert rows[5] == ["Decap", *["\N{EN DASH}", "", ""] * 3]


def test_cpu_rows_of_their_own_sizes_are_compared_per_item(rendered, tmp_path):
    def times(sweep, _batch):
        """An item takes 1 ms, and 3 ms before the optimizations."""
        batch = len(sweep.operation + sweep.variant)
        seconds = batch * (3e-3 if sweep.variant == "xie_plain" else 1e-3)
        return {"batch": batch, "seconds": [seconds] * 12, "run": "r"}

    name = "xie/table3"
    rendered(study_files.resolve([name])[name], times, study=name)
    text = (tmp_path / "xie/table3.md").read_text()
    line = next(line for line in text.splitlines() if line.startswith("| Key exchange"))
    assert line.replace("|", " ").split()[-5:] == ["6.00", "167", "2.00", "500", "3.00×"]
    assert "median of 12" in text
    assert "The CPU rows took turns" in text
