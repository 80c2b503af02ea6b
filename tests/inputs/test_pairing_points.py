"""Tests the forms in which a point of BN254 or BLS12-381 may be written."""

import pytest
from py_arkworks_bls12381 import G1Point, G2Point

from gapsbench.inputs.bad_values import BadValueError
from gapsbench.inputs.value_types import VALUE_TYPES

TYPES = ["bn254_g1", "bn254_g2", "bls12_381_g1", "bls12_381_g2"]


@pytest.mark.parametrize("name", TYPES)
def test_a_prefix_and_a_tuple_spell_the_same_point(name):
    kind = VALUE_TYPES[name]
    point, size = kind.group.generator(), kind.number_bytes
    numbers = [hex(int.from_bytes(point[i : i + size])) for i in range(0, len(point), size)]
    assert kind.parse(f"04{point.hex()}") == kind.parse(f"({', '.join(numbers)})") == point
    assert kind.parse("00") == bytes(len(point))


@pytest.mark.parametrize(("name", "theirs"), [("bls12_381_g1", G1Point), ("bls12_381_g2", G2Point)])
def test_zcashs_form_gives_the_sign_of_y_and_infinity(name, theirs):
    kind = VALUE_TYPES[name]
    generator, negative, infinity = (
        kind.parse(point.to_compressed_bytes().hex())
        for point in (theirs(), -theirs(), theirs.identity())
    )
    assert generator == kind.group.generator()
    assert kind.curve.add_points(generator, negative) == infinity == bytes(kind.size)
    assert kind.parse("40".ljust(2 * kind.size, "0")) == infinity


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("bn254_g1", "02" + "01" * 32, "libraries disagree on the sign"),
        ("bn254_g2", "01" * 64, "has 64 bytes, not 128"),
        ("bls12_381_g1", "01" * 48, "the first bit"),
        ("bls12_381_g1", "c0" + "01" * 47, "the flag of infinity, and other bits"),
        ("bls12_381_g1", "80" + "00" * 46 + "01", "no point of the curve has its x"),
        ("bls12_381_g1", "00" * 128, "drop the 16 zero bytes before each number$"),
        ("bls12_381_g2", "00" * 256, "put c1 before c0"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_form_is_named(name, text, cause):
    with pytest.raises(BadValueError, match=cause):
        VALUE_TYPES[name].parse(text)
