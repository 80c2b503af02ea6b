"""Tests the tables of whole studies on made-up times."""

import pytest

from gapsbench.studies import study_files


@pytest.mark.parametrize("name", ["xie/table2", "xie/table3"])
def test_every_published_time_stands_beside_a_measured_one(rendered, name):
    wanted = study_files.resolve([name])[name]
    rows = rendered(wanted, lambda sweep, _: {"seconds": [1 + (sweep.variant == "xie_plain")]})
    labelled = {row["label"]: row for row in rows if row["label"]}
    assert list(labelled) == [row.label for row in wanted.published.rows]
    if both := labelled.get("Key exchange (after)"):
        assert (float(both["milliseconds"]), float(both["speedup"])) == (2000, 2)


def test_against_compares_rates_in_the_same_workload(rendered):
    def group(operation, variants, baseline, **keys):
        against = {"operation": baseline, "variant": "paper"}
        return {"operations": operation, "variants": variants, "against": against} | keys

    groups = [
        group("sm9.sign", ["best", "paper"], "sm9.sign", workloads=["default", "fixed_key"]),
        group(["fq.mul", "fq2.mul"], "paper", "fq.mul"),
    ]

    def times(sweep, _batch):
        return {"seconds": [(1 + (sweep.variant == "paper")) * len(sweep.conditions.workload)]}

    rows = rendered(study_files.from_keys({"groups": groups, "batch": 4, "view": "latency"}), times)
    assert [float(row["speedup"]) for row in rows] == [2, 1, 2, 1, 1, 0.5]


def test_the_shares_are_those_of_the_median_repetition(rendered, tmp_path):
    keys = {"operations": "sm9.sign", "variants": "paper", "batch": 4, "view": "breakdown"}
    times = {"seconds": [90, 10, 8], "allocation_seconds": [80, 1, 2], "kernel_seconds": [5, 7, 6]}
    (row,) = rendered(study_files.from_keys(keys), lambda *_: times)
    shares = [float(row[f"{part}_percent"]) for part in ("allocation", "transfer", "kernel")]
    assert shares == [10, 20, 70]
    assert (tmp_path / "s_shares.png").exists()


def test_scaling_prints_the_ends_and_the_knee(rendered, tmp_path):
    keys = {"operations": "g1.mul", "variants": "paper", "batch": "1..64", "view": "scaling"}
    rows = rendered(study_files.from_keys(keys), lambda _, batch: {"seconds": [max(8, batch)]})
    assert len(rows) == 7
    lines = [line.split("|") for line in (tmp_path / "s.md").read_text().splitlines()]
    assert [int(line[4]) for line in lines if "g1.mul" in "".join(line[:2])] == [1, 8, 64]


def _twice_as_slow_in_mcl(sweep, _batch):
    return {"seconds": [(1 + (sweep.backend == "mcl")) * (4 if sweep.operation == "g1.mul" else 1)]}


def test_a_library_is_compared_with_our_baseline_until_it_is_dropped(rendered):
    fixed = {"operations": "g1.mul_fixed", "against": {"operation": "g1.mul", "variant": "best"}}
    keys = {"groups": [{"operations": "g1.mul", "variants": "best"}, fixed | {"variants": "best"}]}
    keys |= {"batch": 4, "view": "latency"}
    rows = rendered(study_files.from_keys(keys | {"libraries": "mcl"}), _twice_as_slow_in_mcl)
    assert [float(row["speedup"]) for row in rows] == [1, 4, 0.5, 2]
    rows = rendered(study_files.from_keys(keys), _twice_as_slow_in_mcl)
    assert [row["on"] for row in rows] == ["CPU", "CPU"]


def test_a_library_has_sums_and_says_which_workload_it_lacks(rendered, tmp_path):
    keys = {"operations": ["sm9.exch_message", "sm9.exch_key"], "variants": "xie", "batch": 4}
    keys |= {"workloads": ["default", "fixed_key"], "threads": 2, "libraries": "mcl"}
    study = study_files.from_keys(keys | {"published": "xie/table3", "view": "latency"})
    sums = [row for row in rendered(study, _twice_as_slow_in_mcl)[-4:] if " + " in row["operation"]]
    assert [(row["on"], row["milliseconds"], row["status"]) for row in sums] == [
        ("MCL 9, 2 threads", "4000", ""),
        ("MCL 9, 2 threads", "", "not measured"),
    ]
    assert "MCL 9 was not measured for sm9.exch_key (fixed_key):" in (tmp_path / "s.md").read_text()


@pytest.mark.parametrize(
    ("operation", "library", "curve"),
    [("bn254_nogami.g1.mul", "mcl", "BN254 (Nogami)"), ("ecdsa_p256.verify", "openssl", "P-256")],
)
def test_another_curve_is_labelled_even_alone(operation, library, curve, rendered, tmp_path):
    keys = {"operations": operation, "libraries": library, "batch": 4, "view": "engines"}
    rendered(study_files.from_keys(keys), _twice_as_slow_in_mcl)
    assert f"| {curve} |" in (tmp_path / "s.md").read_text()


def test_a_profile_whose_cells_were_all_skipped_says_why(rendered, tmp_path):
    study = study_files.from_keys({"operations": "pairing", "view": "profile", "batch": 4})
    rows = rendered(study, lambda s, _: s.operation == "ceiling" and {"seconds": [1]}, "cuda")
    assert rows == []
    assert "was skipped from a batch of 4: no room" in (tmp_path / "s.md").read_text()


def test_cpu_rows_of_two_runs_are_said_not_to_have_taken_turns(rendered, tmp_path):
    def times(sweep, _batch):
        return {"seconds": [1], "run": sweep.variant, "batch": 8 if sweep.variant == "best" else 2}

    keys = {"operations": "g1.mul", "batch": 4, "cpu_batch": "auto", "view": "latency"}
    rows = rendered(study_files.from_keys(keys), times)
    assert [float(row["speedup"]) for row in rows] == [1, 4]
    text = (tmp_path / "s.md").read_text()
    assert "come from 2 runs" in text
    assert "Per item (ms)" in text
    assert "The CPU rows took turns" not in text


def test_a_published_time_for_one_item_is_set_against_our_time_per_item(rendered, tmp_path):
    keys = {"operations": "sm9.sign", "variants": "paper", "batch": 64, "view": "latency"}
    study = study_files.from_keys(keys | {"published": "gaps/table2"})
    (row,) = rendered(study, lambda *_: {"seconds": [0.016]})
    assert float(row["ratio"]) == 4  # The paper has 1 ms.
    assert "| 0.25 |" in " ".join((tmp_path / "s.md").read_text().split())


@pytest.mark.parametrize(("switches", "is_earlier"), [({}, True), ({"multiplier": "rows"}, False)])
def test_samples_of_an_earlier_paper_preset_are_marked(rendered, tmp_path, switches, is_earlier):
    study = study_files.from_keys({"operations": "fq.mul", "variants": "paper", "batch": 4})
    rendered(study, lambda *_: {"seconds": [1], "switches": {"arith": "ptx"} | switches}, "cuda")
    assert ("an earlier definition" in (tmp_path / "s.md").read_text()) == is_earlier
