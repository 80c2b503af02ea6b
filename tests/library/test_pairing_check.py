"""Tests what users give to the pairing checks: lists of points, bad items, and workloads."""

import re

import pytest

import gapsbench
from gapsbench.common.errors import InputError
from gapsbench.inputs.untrusted_values import curve_of, multiples, outsiders
from gapsbench.inputs.workload import Workload
from tests.support import BACKENDS

BLS = curve_of("bls12_381.pairing_check")
P, Q = BLS.p1, BLS.p2
MINUS_P = multiples(BLS, P, [-1])


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_bad_item_names_its_field_and_spares_the_others(backend):
    too_large = BLS.q.to_bytes(48) + P[48:]
    items = [
        (P + MINUS_P, Q + Q, "all is well"),
        (P[:-1], Q, "'g1' has a length that is not a whole number of points"),
        (P, Q + b"\0", "'g2' has a length that is not a whole number of points"),
        (P + P, Q, "'g2' does not hold as many points as 'g1'"),
        (too_large, Q, "'g1' holds a number that is not below q"),
        (outsiders(BLS, "g1")[0], Q, "'g1' holds a point that is not in G1"),
        (P, outsiders(BLS, "g2")[0], "'g2' holds a point that is not in G2"),
        (P, Q, "all is well"),
    ]
    g1, g2, reasons = zip(*items, strict=True)
    check = gapsbench.kernel("bls12_381.pairing_check", backend=backend)
    out = check(g1=g1, g2=g2)
    assert tuple(map(out.explain, range(len(items)))) == reasons
    assert out["valid"].tolist() == [True] + [False] * 7
    with pytest.raises(ValueError, match="'g1' has 98400 bytes, and the limit is 98304"):
        check(g1=P * 1025, g2=Q * 1025)


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_shared_points_are_checked_and_counted(backend):
    check = gapsbench.kernel("bls12_381.pairing_check_fixed", backend=backend)
    out = check(fixed_g2=Q + Q, g1=[P + MINUS_P, P + P, P])
    assert out["valid"].tolist() == [True, False, False]
    assert out.explain(2) == "'fixed_g2' and 'g2' together do not hold as many points as 'g1'"
    for bad, status in ((Q + outsiders(BLS, "g2")[0], "not_in_group"), (Q[1:], "partial_point")):
        out = check(fixed_g2=bad, g1=P + P)
        assert (out["status"].tolist(), out.explain(0)[:10]) == ([status], "'fixed_g2'")
    with pytest.raises(ValueError, match="'fixed_g2' has 1728 bytes, and the limit is 1536"):
        check(fixed_g2=Q * 9, g1=P * 9)


def test_a_case_may_list_its_points_in_other_forms(load_cases):
    compressed = f"{int.from_bytes(P[:48]) | 1 << 383:x}"
    inputs = [[compressed, "00"], [compressed, "0102"], (P * 1025).hex()]
    good, bad, long = load_cases(
        [{"operation": "bls12_381.pairing_check", "input": {"g1": g1, "g2": []}} for g1 in inputs]
    )
    assert good.values == {"g1": P + bytes(96), "g2": b""}
    assert bad.fault.startswith("'g1' has a point 2 that has 2 bytes")
    assert long.fault.endswith("the limit is 1,024 points")


@pytest.mark.parametrize(
    ("workload", "message"),
    [
        ("pairs=0", "from 1 to 1,024"),
        ("pairs=1025", "from 1 to 1,024"),
        ("pairs=9+fixed_pairs=9", "from 1 to 8"),
        ("fixed_pairs=3", "fixed_pairs=3 is more than pairs=2"),
    ],
)
def test_a_workload_past_the_limits_is_refused(workload, message):
    with pytest.raises(InputError, match=re.escape(message)):
        Workload.parse(workload).restricted_to("pairing_check_fixed")
