"""Compares the kernels' multiples, pairings and powers with gmalg, an SM9 that we did not write."""

import random

import pytest
from gmalg import sm9

from gapsbench.catalog.variant import Variant
from gapsbench.reference.sm9_curve import N
from tests.kernel_outputs import kernel_outputs
from tests.support import BACKENDS, target


def _hex(value):
    return f"{value:064x}" if isinstance(value, int) else "".join(map(_hex, value))


@pytest.mark.parametrize("backend", BACKENDS)
def test_random_multiples_pairings_and_powers(backend, load_cases):
    curve, rng = sm9._bnbp, random.Random(44)
    entries, expected = [], []

    def case(operation, output, **fields):
        entries.append({"operation": operation, "input": {k: _hex(v) for k, v in fields.items()}})
        expected.append(_hex(output))

    for _ in range(3):
        a, b, c = (rng.randrange(1, N) for _ in range(3))
        p, q = curve.kG1(a), curve.kG2(b)
        value = curve.e(p, q)
        case("g1.mul_fixed", p, scalar=a)
        case("g2.mul_fixed", q, scalar=b)
        case("g1.mul", curve.ec1.mul(c, p), point=p, scalar=c)
        case("g2.mul", curve.ec2.mul(c, q), point=q, scalar=c)
        case("pairing", value, g1=p, g2=q)
        case("gt.exp", curve.fp12.pow(value, c), base=value, scalar=c)
        case("gt.exp_fixed", value, scalar=a * b % N)
    outputs = kernel_outputs(load_cases(entries), Variant("best"), target(backend))
    assert [value for output in outputs for value in output.values()] == expected
