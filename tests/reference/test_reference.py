"""The reference against published examples and against other libraries."""

import hashlib
import operator
import random
from itertools import islice

import pytest

from gapsbench.catalog.curves import curves
from gapsbench.reference import double_and_add
from gapsbench.reference.bn254_nogami import NOGAMI
from gapsbench.reference.nonces import nonce_stream
from gapsbench.reference.pairing_curve import reference_of
from gapsbench.reference.sm9_curve import N
from gapsbench.reference.symmetric import chacha20_block, plain_sm3, sm4_ecb
from tests.curve_libraries import every_library_and_curve, library_cases
from tests.known_answers import kernel_cases
from tests.scheme_cases import answer

every_curve = pytest.mark.parametrize(
    "curve", [*map(reference_of, curves().values()), NOGAMI], ids=lambda c: c.parameters.title
)


@pytest.mark.parametrize(
    "case", kernel_cases(), ids=lambda case: f"{case['operation']}: {case['why']}"
)
def test_the_reference_gives_the_published_answers(case):
    assert answer(case["operation"], case["input"]) == case["output"]


@every_library_and_curve
def test_the_reference_agrees_with_other_libraries(library, curve):
    for case in library_cases(library, curve):
        assert answer(case["operation"], case["input"]) == case["output"], case["operation"]


@every_curve
def test_the_pairing_is_bilinear_and_of_order_n(curve):
    base, one = curve.gt_generator, (1).to_bytes(12 * curve.number_bytes)
    multiples = curve.multiply_point(curve.p1, 5), curve.multiply_point(curve.p2, curve.n - 7)
    assert curve.pairing(*multiples) == curve.power(base, -35 % curve.n)
    assert curve.power(base, curve.n) == one != base


@every_curve
@pytest.mark.parametrize("degree", [1, 2, 6, 12])
def test_the_shortcuts_of_a_field_agree_with_its_product(curve, degree):
    rng, tower = random.Random(degree), curve.tower
    a, b = (tower.decode(rng.randbytes(curve.number_bytes * degree)) for _ in range(2))
    exponent, one = rng.getrandbits(600), tower.element(degree, 1)
    assert a**exponent == double_and_add.multiply(operator.mul, one, a, exponent)
    assert a / b * b == a == tower.decode(a.encode())


@pytest.mark.skipif("sm3" not in hashlib.algorithms_available, reason="this OpenSSL has no SM3")
def test_sm3_is_openssls():
    for size in range(140):
        message = random.Random(size).randbytes(size)
        assert plain_sm3(message) == hashlib.new("sm3", message).digest()


def test_sm4_gives_the_first_example_of_its_standard():
    block = bytes.fromhex("0123456789abcdeffedcba9876543210")
    assert sm4_ecb(block, block).hex() == "681edf34d206965e86b3e94f536e4246"
    assert sm4_ecb(block, sm4_ecb(block, block), decrypt=True) == block


def test_chacha20_gives_the_block_of_rfc_8439():
    assert chacha20_block(bytes(range(32)), 1, bytes.fromhex("000000090000004a00000000")).hex() == (
        "10f1e7e4d13b5915500fdd1fa32071c4c7d1f4c733c068030422aa9ac3d46c4e"
        "d2826446079faa0914c2d705d98b02a2b5129cd1de164eb9cbd083e8a2503c4e"
    )


def test_nonces_are_uniform():
    """Reducing 256 bits modulo N would put 57% of them below 2^256 - N, and not 40%."""
    nonces = list(islice(nonce_stream(bytes(32), 0, 0, N), 2000))
    assert all(0 < nonce < N for nonce in nonces)
    share = sum(nonce < 2**256 - N for nonce in nonces) / len(nonces)
    assert share == pytest.approx((2**256 - N) / N, abs=0.04)
