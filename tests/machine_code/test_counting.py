"""Compares the counted operations in Fq with the costs that the formulas have on paper."""

import pytest

from gapsbench.build import build
from gapsbench.catalog.variant import Variant
from gapsbench.machine_code.counting import Counting
from gapsbench.reference.sm9_curve import Q


def _counts(operation, variant="paper"):
    counting = Counting.of(operation, Variant.parse(variant), "default")
    build.run_all(counting.builds())
    counts, why_not = counting.counts()
    assert why_not is None
    return counts


@pytest.mark.parametrize(
    ("operation", "multiplications", "squarings", "multiplies"),
    [
        ("fq.add", 0, 0, 0),
        ("fq.mul", 1, 0, 136),
        ("fq.sqr", 0, 1, 108),
        ("bls12_381.fq.mul", 1, 0, 144 + 156),
        ("bls12_381.fq.sqr", 0, 1, 78 + 156),
        ("fq2.mul", 3, 0, 3 * 136),
        ("fq2.sqr", 2, 0, 2 * 136),
        ("fq6.mul", 18, 0, 18 * 136),
        ("fq12.mul", 54, 0, 54 * 136),
        ("fq12.sqr", 36, 0, 36 * 136),
    ],
)
def test_one_link_of_a_chain(operation, multiplications, squarings, multiplies):
    counts = _counts(operation)
    assert (counts.multiplications, counts.squarings) == (multiplications, squarings)
    assert (counts.multiplies, counts.inversions) == (multiplies, 0)
    assert (counts.additions > 0) == (not operation.endswith(("fq.mul", "fq.sqr")))


def test_lazy_reduction_saves_one_reduction_of_three():
    counts = _counts("fq2.mul", "paper+fq2_mul=lazy")
    assert (counts.multiplications, counts.reductions, counts.multiplies) == (3, 2, 3 * 64 + 2 * 72)


def test_a_lazy_product_in_fq6_reduces_only_its_results():
    counts = _counts("fq6.mul", "paper+fq6_mul=lazy")
    assert (counts.multiplications, counts.reductions) == (18, 6)
    assert counts.multiplies == 18 * 64 + 6 * 80


def test_an_inversion_is_counted_as_one_but_its_multiplies_are_not_lost():
    counts = _counts("g1.mul")
    assert counts.inversions == 1
    inside = counts.multiplies - 136 * counts.multiplications - 108 * counts.squarings
    assert 108 * (Q.bit_length() - 4) < inside < (108 + 136) * Q.bit_length()


@pytest.mark.exhaustive
def test_a_table_that_only_a_gpu_has_is_counted():
    """Windows of 20 bits save 3 of 16 additions: 8 products and 2 squares, less a reduction."""
    wide, common = (_counts("g1.mul_fixed", f"best+g1_table={size}") for size in ("wide", "common"))
    assert common.multiplies - wide.multiplies == 3 * (8 * 136 + 2 * 108 - 72)


def test_variants_that_only_code_fq_differently_share_a_build():
    units = [Counting.of("g1.mul", Variant(name), "default").unit for name in ("paper", "original")]
    assert units[0].name == units[1].name
