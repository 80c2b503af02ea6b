"""Tests ladders and ablations on made-up times, in which each switch has its own factor."""

import math

import pytest

from gapsbench.catalog.variant import Variant
from gapsbench.results import store
from gapsbench.results.findings import CEILING, FieldCounts, InspectionRow
from gapsbench.results.schema import Inspection
from gapsbench.results.store import MachineFolder
from gapsbench.studies import study_files

GAINS = {("arith", "ptx"): 2, ("unroll", "loops"): 5, ("inline", "fq"): 3}
STEPS = ["arith=ptx", "unroll=loops", "inline=fq"]


def _times(sweep, batch):
    settings = Variant.parse(sweep.variant).settings("field", "cuda")
    return {"seconds": [30 / math.prod(GAINS.get(pair, 1) for pair in settings.items())]}


def _study(**keys):
    return study_files.from_keys({"operations": "fq.mul", "base": "original", "batch": "32"} | keys)


def _column(rows, key):
    return {row["step"]: float(row[key]) for row in rows if row[key]}


def test_table_6_has_each_step_beside_the_published_one(rendered, tmp_path):
    table6 = study_files.resolve(["gaps/table6"])["gaps/table6"]
    rows = rendered(table6.model_copy(update={"operations": ["fq.mul"]}), _times, "cuda")
    assert list(_column(rows, "speedup").values()) == pytest.approx([2, 5, 3])
    assert list(_column(rows, "overall").values()) == pytest.approx([1, 2, 10, 30])
    assert float(rows[0]["microseconds"]) == pytest.approx(30e6 / 1024)
    published = list(_column(rows, "published_microseconds").values())
    assert published == [94.46, 2.08]
    assert len(_column(rows, "published_speedup")) == 3
    assert (tmp_path / "s_waterfall.png").exists()


def test_each_step_of_a_ladder_has_its_share_of_the_ceiling(rendered, tmp_path):
    def counted(variant, multiplies):
        counts = FieldCounts(
            **dict.fromkeys(FieldCounts.model_fields, 0) | {"multiplies": multiplies}
        )
        where = {"operation": "fq.mul", "workload": "default", "architecture": 90, "switches": {}}
        return InspectionRow(variant=variant, code=None, counts=counts, **where)

    def times(sweep, batch):
        if sweep.operation == CEILING:  # 10^6 multiply-adds a second.
            return {"seconds": [batch * 2048 * 64 / 1e6]}
        return _times(sweep, batch)

    steps = [counted("original", 300), counted("original+arith=ptx", 120)]
    inspection = Inspection(name="s", title="", sources="", tools="", rows=steps)
    store.write(MachineFolder(tmp_path / "results" / "m").inspection_path("s"), inspection)
    rows = rendered(_study(ladder=STEPS[:1], ceiling="true"), times, "cuda")
    rates = [32 * 1024 / 30, 32 * 1024 / 15]
    shares = [100 * rates[0] * 300 / 1e6, 100 * rates[1] * 120 / 1e6]
    assert list(_column(rows, "share").values()) == pytest.approx(shares)


def test_leave_one_out_shows_what_each_step_is_worth(rendered, tmp_path):
    rows = rendered(_study(leave_one_out=STEPS), _times, "cuda")
    losses = {f"without {step}": 1 / gain for step, gain in zip(STEPS, (2, 5, 3), strict=True)}
    assert _column(rows, "speedup") == pytest.approx(losses)
    assert (tmp_path / "s_leave_one_out.png").exists()


def test_a_grid_has_every_combination(rendered, tmp_path):
    rows = rendered(_study(grid={"arith": "all", "inline": ["off", "fq"]}), _times, "cuda")
    assert sorted(_column(rows, "speedup").values()) == pytest.approx([2, 3, 6])
    assert (tmp_path / "s_grid.png").exists()


def test_each_switch_gets_a_figure_and_its_peak_is_of_the_sizes_that_fitted(rendered, tmp_path):
    def times(sweep, batch):
        return None if batch == 4 and "ptx" in sweep.variant else _times(sweep, batch)

    rows = rendered(_study(each={"arith": "all", "inline": "fq"}, batch="1..4"), times, "cuda")
    assert _column(rows, "speedup") == pytest.approx({"arith=ptx": 1, "inline=fq": 3})
    assert _column(rows, "first_speedup") == pytest.approx({"arith=ptx": 2, "inline=fq": 3})
    assert _column(rows, "largest")["arith=ptx"] == 2
    assert {file.name for file in tmp_path.glob("*.png")} == {"s_arith.png", "s_inline.png"}


def test_an_edited_study_leaves_no_row_and_no_figure_of_the_old_one(rendered, tmp_path):
    rendered(_study(ladder=STEPS), _times, "cuda")
    (tmp_path / "s_mine.png").touch()
    rows = rendered(_study(leave_one_out=STEPS[:2]), _times, "cpu")
    assert [row["step"] for row in rows] == ["all steps", *(f"without {s}" for s in STEPS[:2])]
    assert {file.name for file in tmp_path.glob("*.png")} == {"s_leave_one_out.png", "s_mine.png"}


@pytest.mark.parametrize("skipped", ["original", "original+arith=ptx", None])
@pytest.mark.parametrize("keys", [{"ladder": STEPS}, {"each": "arith", "batch": "1..2"}], ids=str)
def test_a_variant_that_was_skipped_is_marked_as_skipped(rendered, keys, skipped):
    def times(sweep, batch):
        return None if skipped in (None, sweep.variant) else _times(sweep, batch)

    for row in rendered(_study(**keys), times, "cuda"):
        assert (row["status"] == "skipped") == (skipped in (None, row["variant"]))
