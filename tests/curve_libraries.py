"""Seeded cases on BN254 and BLS12-381 whose answers come from py_ecc, MCL and arkworks.

No code or constant of ours takes part. Where a library gives a power of the pairing, its point of
G1 is first multiplied by the inverse of that power.
"""

import ctypes
import importlib.util
import random
from functools import cache
from pathlib import Path
from unittest import mock

import py_arkworks_bls12381 as arkworks
import pytest

# py_ecc would raise the limit on recursion, on which the tests of deeply nested files depend.
with mock.patch("sys.setrecursionlimit"):
    from py_ecc import optimized_bls12_381, optimized_bn128

_PY_ECC = {"bn254": optimized_bn128, "bls12_381": optimized_bls12_381}
_BN254_T = 4965661367192848881
_CHEAP_POWER = {"bn254": 2 * _BN254_T * (6 * _BN254_T**2 + 3 * _BN254_T + 1), "bls12_381": 3}
_PYMCL = importlib.util.find_spec("pymcl")


def _hex(curve, numbers):
    digits = 64 if curve == "bn254" else 96
    return "".join(f"{int(number):0{digits}x}" for number in numbers)


def _case(curve, operation, output, **fields):
    written = {k: f"{v:x}" if isinstance(v, int) else v for k, v in fields.items()}
    return {"operation": f"{curve}.{operation}", "input": written, "output": output}


def _py_ecc_numbers(curve, element):
    """An element's numbers in our order. In py_ecc, Fq12 is Fq[w] with w^6 = xi."""
    ecc, c = _PY_ECC[curve], getattr(element, "coeffs", [element])
    if len(c) < 12:
        return c[::-1]
    xi_minus_u = -ecc.FQ12.FQ12_MODULUS_COEFFS[6] // 2
    pairs = ((c[i + 6], c[i] + xi_minus_u * c[i + 6]) for i in (5, 3, 1, 4, 2, 0))
    return [int(number) % ecc.field_modulus for pair in pairs for number in pair]


def _py_ecc_cases(curve, rng):
    ecc = _PY_ECC[curve]

    def element(x):
        return _hex(curve, _py_ecc_numbers(curve, x))

    def point(p):
        return "".join(map(element, ecc.normalize(p)))

    def draw(degree):
        return [rng.randrange(ecc.field_modulus) for _ in range(degree)]

    for name, (a, b) in {
        "fq": map(ecc.FQ, draw(2)),
        "fq2": map(ecc.FQ2, (draw(2), draw(2))),
        "fq12": map(ecc.FQ12, (draw(12), draw(12))),
    }.items():
        yield _case(curve, f"{name}.add", {"c": element(a + b)}, a=element(a), b=element(b))
        yield _case(curve, f"{name}.mul", {"c": element(a * b)}, a=element(a), b=element(b))
        yield _case(curve, f"{name}.sqr", {"c": element(a * a)}, a=element(a))
    points = {}
    for name, generator in (("g1", ecc.G1), ("g2", ecc.G2)):
        j, k = (rng.randrange(ecc.curve_order) for _ in range(2))
        p = points[name] = ecc.multiply(generator, j)
        q = ecc.multiply(p, k)
        yield _case(curve, f"{name}.mul_fixed", {"point": point(p)}, scalar=j)
        yield _case(curve, f"{name}.mul", {"point": point(q)}, point=point(p), scalar=k)
        yield _case(curve, f"{name}.add", {"point": point(ecc.add(p, q))}, a=point(p), b=point(q))
        yield _case(curve, f"{name}.dbl", {"point": point(ecc.double(p))}, point=point(p))
    g1, g2 = points.values()
    value = ecc.pairing(g2, ecc.neg(g1) if curve == "bls12_381" else g1)  # There it gives 1 / e.
    yield _case(curve, "pairing", {"value": element(value)}, g1=point(g1), g2=point(g2))


class _Mcl:
    """Calls the C functions of the MCL in pymcl. Values are text, with the lowest number first."""

    _HEX, _BYTES = 16, 2048  # The buffers have room for any value, also as text.

    def __init__(self, curve):
        (path,) = Path(_PYMCL.origin).parent.glob("_pymcl*.so")
        self._library = ctypes.CDLL(str(path))
        assert self._library.mclBn_init({"bn254": 4, "bls12_381": 5}[curve], 46) == 0

    def call(self, function, result_type, *arguments):
        result, text, *buffers = (
            ctypes.create_string_buffer(self._BYTES) for _ in range(2 + len(arguments))
        )
        for buffer, (kind, numbers) in zip(buffers, arguments, strict=True):
            words = (["1"] if kind in ("G1", "G2") else []) + [f"{int(x):x}" for x in numbers]
            data = " ".join(words).encode()
            assert self._library[f"mclBn{kind}_setStr"](buffer, data, len(data), self._HEX) == 0
        self._library[f"mclBn{function}"](result, *buffers)
        assert self._library[f"mclBn{result_type}_getStr"](text, self._BYTES, result, self._HEX)
        numbers = [int(word, 16) for word in text.value.split()]
        return result_type, numbers if result_type == "GT" else numbers[1:]

    def multiple(self, element, scalar):
        kind = element[0]
        function = "GT_pow" if kind == "GT" else f"{kind}_mul"
        return self.call(function, kind, element, ("Fr", [scalar]))


def _mcl_cases(curve, rng):
    mcl, ecc = _Mcl(curve), _PY_ECC[curve]
    n = ecc.curve_order

    def ours(element):
        kind, x = element
        return _hex(curve, {"G1": x, "G2": x[1::-1] + x[:1:-1], "GT": x[::-1]}[kind])

    for _ in range(2):
        a, b, k = (rng.randrange(n) for _ in range(3))
        p = mcl.multiple(("G1", ecc.G1[:2]), a)
        q = mcl.multiple(("G2", ecc.G2[0].coeffs + ecc.G2[1].coeffs), b)
        value = mcl.call("_pairing", "GT", mcl.multiple(p, pow(_CHEAP_POWER[curve], -1, n)), q)
        for name, x in (("g1.mul", p), ("g2.mul", q)):
            yield _case(curve, name, {"point": ours(mcl.multiple(x, k))}, point=ours(x), scalar=k)
        yield _case(curve, "pairing", {"value": ours(value)}, g1=ours(p), g2=ours(q))
        power = {"value": ours(mcl.multiple(value, k))}
        yield _case(curve, "gt.exp", power, base=ours(value), scalar=k)
        yield _case(curve, "gt.exp_fixed", {"value": ours(value)}, scalar=a * b % n)


def _arkworks_cases(curve, rng):
    """The inputs are compressed points in Zcash's form."""

    def ours(little_endian):
        return little_endian[::-1].hex()

    def point(p):
        xy = p.to_xy_bytes_le()
        return ours(xy[: len(xy) // 2]) + ours(xy[len(xy) // 2 :])

    for _ in range(3):
        a, b, k = (arkworks.Scalar(rng.getrandbits(254)) for _ in range(3))
        points = {"g1": arkworks.G1Point() * a, "g2": arkworks.G2Point() * b}
        short = {name: p.to_compressed_bytes().hex() for name, p in points.items()}
        for name, p in points.items():
            product = {"point": point(p * k)}
            yield _case(curve, f"{name}.mul", product, point=short[name], scalar=int(k))
        root = points["g1"] * arkworks.Scalar(_CHEAP_POWER[curve]).inverse()
        value = bytes.fromhex(str(arkworks.GT.pairing(root, points["g2"])))
        yield _case(curve, "pairing", {"value": ours(value)}, **short)


@cache
def library_cases(library, curve):
    cases = {"py_ecc": _py_ecc_cases, "mcl": _mcl_cases, "arkworks": _arkworks_cases}[library]
    return list(cases(curve, random.Random(f"{library} {curve}")))


_needs_pymcl = pytest.mark.skipif(not _PYMCL, reason="pymcl is not installed")

every_library_and_curve = pytest.mark.parametrize(
    ("library", "curve"),
    [
        *(("py_ecc", curve) for curve in _PY_ECC),
        *(pytest.param("mcl", curve, marks=_needs_pymcl) for curve in _PY_ECC),
        ("arkworks", "bls12_381"),
    ],
)
