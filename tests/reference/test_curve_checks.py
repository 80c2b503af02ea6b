"""Tests that a curve's parameters are checked, and that its generators are derived."""

import pytest

from gapsbench.catalog.curves import Curve, curves
from gapsbench.common.errors import InputError
from gapsbench.reference.bn254_nogami import NOGAMI
from gapsbench.reference.curve_checks import checked
from gapsbench.reference.pairing_curve import PairingCurve

SM9, BN254, BLS12_381 = (curves()[name] for name in ("sm9", "bn254", "bls12_381"))
NO_GENERATORS = {"g1": (), "g2": ()}


def _generators(curve):
    return [int(number, 16) for number in curve.g1 + curve.g2]


@pytest.mark.parametrize("curve", [*curves().values(), NOGAMI.parameters], ids=lambda c: c.title)
def test_our_curves_pass_and_keep_their_generators(curve):
    assert _generators(checked(curve)) == _generators(curve)


def test_the_derived_generators_of_bls12_381_are_the_published_ones():
    assert checked(BLS12_381.model_copy(update=NO_GENERATORS)) == BLS12_381


def test_bls12_377_needs_its_parameters_alone():
    """This curve has a positive t, u^2 = -5, and a q - 1 that 2^46 divides."""
    parameters = Curve(
        family="bls12", t=0x8508C00000000001, b=1, u_squared=-5, xi_minus_u=0, twist="d"
    )
    curve = PairingCurve(checked(parameters))
    multiples = curve.multiply_point(curve.p1, 5), curve.multiply_point(curve.p2, 7)
    assert curve.pairing(*multiples) == curve.power(curve.gt_generator, 35) != curve.gt_generator


@pytest.mark.parametrize(
    ("curve", "changes", "cause"),
    [
        (BN254, {"t": 2**64}, "t has 65 bits"),
        (BN254, {"t": 0}, "an order N of 1 bits"),
        (BN254, {"t": 2**63}, "an order N of 258 bits"),
        (SM9, {"t": 0x6600000000000000}, "not below 7/8 of 2\\^256"),
        (BN254, {"b": 0}, "b must be from 1 to 256, not 0"),
        (BN254, {"u_squared": 1}, "u_squared must be from -16 to -1"),
        (SM9, {"xi_minus_u": 4}, "too large for a q of 256 bits"),
        (BN254, {"t": -BN254.t}, "N = 0x.*, which is not prime"),
        (BLS12_381, {"t": -BLS12_381.t}, "t must be 1 mod 3"),
        (BN254, {"u_squared": -3}, "u_squared = -3 is a square in Fq"),
        (BN254, {"xi_minus_u": 1}, "xi = 1 \\+ u is a square in Fq2"),
        (BN254, {"xi_minus_u": 2}, "xi = 2 \\+ u is a cube in Fq2"),
        (BN254, {"b": 2}, "b is wrong"),
        (BLS12_381, {"b": 1}, "b is wrong"),
        (BN254, {"twist": "m"}, "twist must be d"),
        (BN254, {"g1": ("1", "3")}, "g1 is not on the curve"),
        (BN254, {"g1": ("0", "0")}, "g1 is the point at infinity"),
        (BN254, {"g1": ("1", f"{BN254.q + 2:x}")}, "g1 holds a number that is not below q"),
        (BN254, {"g2": BN254.g2[::-1]}, "g2 is not on the twist"),
        (BLS12_381, {"g1": ("0", "2")}, "g1 is on its curve, but is not of order N"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_parameter_is_named(curve, changes, cause):
    with pytest.raises(InputError, match=cause):
        checked(curve.model_copy(update=changes))
