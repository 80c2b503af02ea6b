"""Tests that a ratio is printed only if it compares like with like."""

import csv
import re

import pytest

from gapsbench.analysis.statistics import published
from gapsbench.analysis.tables import machines
from gapsbench.studies import study_files
from tests.reference_run import folder_of
from tests.support import ROOT

REFERENCE = ROOT / "paper_figs" / "reference"  # test_render.py keeps it current.


def _rows(path):
    with path.open() as file:
        return list(csv.DictReader(file))


@pytest.fixture
def headline(rendered, tmp_path):
    """Returns the headline of a study in which `best` has these fields and twice the speed."""

    def run(keys, of_best=None, backend="cuda"):
        def times(sweep, _batch):
            return (
                {"seconds": [1]} | (of_best or {}) if sweep.variant == "best" else {"seconds": [2]}
            )

        rendered(study_files.from_keys({"view": "peak", "batch": 4} | keys), times, backend)
        return _rows(tmp_path / "report" / "headline.csv")

    return run


def test_the_readme_has_at_most_eight_rows_of_figures():
    assert 0 < len(re.findall(r"^\|.*×", (ROOT / "README.md").read_text(), re.MULTILINE)) <= 8


def test_the_headline_sets_our_server_against_guess_at_its_packing():
    figures = REFERENCE / folder_of("guess/fig3").path.name
    rows = [row for row in _rows(figures / "report/headline.csv") if "p256" in row["operation"]]
    published = {"server, packing 22": 8.71e6, "server, packing 1": 929e3}
    assert {row["timing"] for row in rows} == set(published)
    for row in rows:
        number, prefix = row["first_rate"].split()
        rate = float(number) * {"k": 1e3, "M": 1e6}[prefix]
        assert float(row["first_ratio"]) == pytest.approx(rate / published[row["timing"]], rel=0.01)
    assert not any(row["ratio"] for row in _rows(figures / "guess/kernels.csv"))


def test_no_table_has_a_ratio_across_cards_without_that_per_multiprocessor_and_clock():
    found = 0
    for path in REFERENCE.glob("*/*/*.csv"):
        for row in _rows(path):
            row = {key.removeprefix("first_"): text for key, text in row.items()}
            is_published = row.get("published_machine") or row.get("published_rate")
            if is_published and row.get("ratio") and row.get("backend", "cuda") == "cuda":
                assert row.get("ratio_per_sm_and_clock"), path
                found += 1
    assert found > 8


def test_two_of_our_cards_are_compared_per_multiprocessor_and_clock(rendered, tmp_path):
    study = study_files.from_keys({"operations": "g1.mul", "variants": "best", "batch": 4})
    rendered(study, lambda *_: {"seconds": [6], "clock_mhz": [1000] * 3}, "cuda", "a")
    rendered(study, lambda *_: {"seconds": [1], "clock_mhz": [2000] * 3}, "cuda", "b")
    other = machines.table(machines.find([tmp_path])).data.iloc[1]
    assert (other.ratio, other.ratio_per_sm_and_clock) == pytest.approx((6, 3))


@pytest.mark.parametrize(
    ("timing", "of_best", "speedup"),
    [
        ("kernel", {"switches": {"buffers": "pooled"}}, "2"),
        ("end_to_end", {"switches": {"buffers": "pooled"}}, ""),
        ("kernel", {"table_bytes": 436_000_000}, ""),
        ("kernel", {"switches": {"batch_inverse": "host"}}, ""),
    ],
)
def test_a_speedup_needs_like_tables_allocation_and_inversion(timing, of_best, speedup, headline):
    (row,) = headline({"operations": "ecdsa_p256.sign", "timing": timing}, of_best)
    assert (row["other_rate"], row["speedup"]) == ("4.00", speedup)


def test_a_variant_that_keeps_its_buffers_has_no_ratio_over_gaps(headline, tmp_path):
    keys = {"operations": "sm9.sign", "timing": "end_to_end", "published": "gaps/table2"}
    (row,) = headline(keys, {"switches": {"buffers": "pooled"}})
    assert float(row["first_ratio"]) == pytest.approx(2 / 248239.58)
    assert [bool(own["ratio"]) for own in _rows(tmp_path / "s.csv")] == [True, False]


def test_a_cpu_has_no_ratio_over_a_published_card(headline):
    (row,) = headline({"operations": "g1.mul", "published": "gaps/table4"}, backend="cpu")
    assert (row["published_rate"], row["first_ratio"]) == ("2.59 M", "")


def test_one_kernel_has_one_row(headline):
    rows = headline({"operations": ["sm9.enc_keygen", "sm9.exch_keygen", "sm9.sign"]})
    assert [row["operation"] for row in rows] == ["sm9.enc_keygen", "sm9.sign"]


def test_a_stored_run_takes_the_present_published_table_or_keeps_its_own():
    folder = folder_of("guess/fig4")
    run = next(run for run in folder.studies("guess/fig4"))
    run.published.clock_mhz = None
    assert published.up_to_date(run).published.clock_mhz == 928
    run.published.source = "A paper that configs/ lacks"
    assert published.up_to_date(run) == run
