"""Tests the tables that set pairing curves side by side, on made-up times."""

import pytest

from gapsbench.common.errors import InputError
from gapsbench.studies import study_files

SLOWNESS = {"bn254": 2, "bls12_381": 4}


def _times(sweep, batch):
    """An operation takes 1 µs on the GPU, 100 on the CPU and 150 in a library, on SM9's curve."""
    microseconds = {"cuda": 1, "cpu": 100}.get(sweep.backend, 150)
    microseconds *= SLOWNESS.get(sweep.operation.partition(".")[0], 1)
    return {"seconds": [microseconds * 1e-6 * batch * sweep.conditions.links]}


def _lines(text, operation):
    cells = ([cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines())
    return [line[1:] for line in cells if line[:1] == [operation]]


def test_each_curve_has_a_column_and_a_library_is_set_over_our_time(rendered, tmp_path):
    rows = rendered(study_files.resolve(["beyond/curves"])["beyond/curves"], _times, "cuda")
    text = (tmp_path / "s.md").read_text()
    assert [line[-3:] for line in _lines(text, "Operation")] == [["SM9", "BN254", "BLS12-381"]] * 2
    assert _lines(text, "pairing") == [
        ["best", "1.00 M", "500 k", "250 k"],
        ["CPU", "best", "100.0", "200.0", "400.0"],
        ["blst 9", "composed", "", "", "600.0 (1.50×)"],
        ["MCL 9", "composed", "150.0 (1.50×)", "300.0 (1.50×)", "600.0 (1.50×)"],
    ]
    assert "blst 9 was timed for the power 3 of bls12_381.pairing. That is cheaper" in text
    powered = {(row["operation"], row["backend"]) for row in rows if row["pairing_power"]}
    assert powered == {("pairing", "mcl"), ("pairing", "blst")}


def test_a_skipped_cell_says_so_in_its_curves_column(rendered, tmp_path):
    keys = {"operations": ["g1.mul", "bn254.g1.mul"], "variants": "best", "view": "curves"}
    study = study_files.from_keys(keys | {"batch": 4})
    rendered(study, lambda sweep, n: _times(sweep, n) if sweep.operation == "g1.mul" else None)
    assert _lines((tmp_path / "s.md").read_text(), "g1.mul") == [
        ["CPU", "best", "100.0", "skipped"]
    ]


def test_the_view_refuses_an_operation_without_a_pairing_curve():
    with pytest.raises(InputError, match="needs operations on pairing curves"):
        study_files.from_keys({"operations": ["pairing", "sm2.mul"], "view": "curves"})


def test_table_7_sets_our_bn254_beside_hu_et_al(rendered, tmp_path):
    keys = {"operations": ["pairing", "bn254.pairing"], "variants": "best", "batch": 4}
    rendered(
        study_files.from_keys(keys | {"view": "related", "published": "gaps/table7"}),
        _times,
        "cuda",
    )
    ratio = 500_000 / 43_856  # The made-up card has one multiprocessor, at 1 MHz.
    assert (
        f"Our pairing on BN254 has {ratio:.3g}× the throughput of Hu et al. (2023), "
        f"or {ratio * 28 * 1777:.3g}× per multiprocessor and clock."
    ) in (tmp_path / "s.md").read_text()
