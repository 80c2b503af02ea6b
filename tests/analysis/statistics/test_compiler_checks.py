"""Tests that a compiler is noticed when it drops work or overrides a switch."""

import pytest

from gapsbench.analysis.statistics.compiler_checks import disagreement
from gapsbench.results.findings import FieldCounts, Link

# Karatsuba in Fq2.
COUNTS = FieldCounts(
    multiplications=3, squarings=0, reductions=3, additions=6, inversions=0, multiplies=408
)
LINK = {"instructions": 780, "loads_and_stores": 0, "loop_overhead": 3, "multiplies": 411}
CALLS = {"Fq::multiply": 3, "Fq::add": 2, "Fq::subtract": 4}


@pytest.mark.parametrize(
    ("unroll", "inline", "found", "expected"),
    [
        ("fq", "fq", {}, None),
        ("off", "off", {"loops": 20, "multiplies": 9, "calls": CALLS}, None),
        ("fq", "add", {"calls": {"Fq::multiply": 3}}, None),
        ("fq", "fq", {"multiplies": 274}, "no: work is missing"),
        ("off", "fq", {"loops": 20, "multiplies": 2}, "no: work is missing"),
        ("fq", "fq", {"loops": 1}, "no: not unrolled"),
        ("off", "off", {"calls": CALLS}, "no: unrolled, or work is missing"),
        ("fq", "fq", {"calls": {"Fq::multiply": 1}}, "no: not inlined"),
        ("fq", "off", {"calls": {"Fq::multiply": 3}}, "no: inlined"),
    ],
)
def test_a_compiler_that_overrides_a_switch_is_noticed(unroll, inline, found, expected):
    link = Link(**LINK | {"loops": 0, "calls": {}} | found)
    assert disagreement(link, COUNTS, {"unroll": unroll, "inline": inline}) == expected
