"""Each operation on canonical bytes. Arguments follow operations.yaml, the table's field first."""

from collections.abc import Callable, Sequence

from gapsbench.harness.reference import curve
from gapsbench.harness.reference.field import Element


def _add(a: bytes, b: bytes) -> bytes:
    return (Element.decode(a) + Element.decode(b)).encode()


def _multiply(a: bytes, b: bytes) -> bytes:
    return (Element.decode(a) * Element.decode(b)).encode()


def _add_points(a: bytes, b: bytes) -> bytes:
    return curve.encode(curve.add(curve.decode(a), curve.decode(b)), len(a))


def _multiply_point(point: bytes, scalar: bytes) -> bytes:
    return curve.encode(curve.multiply(curve.decode(point), int.from_bytes(scalar)), len(point))


def _power(base: bytes, scalar: bytes) -> bytes:
    return (Element.decode(base) ** int.from_bytes(scalar)).encode()


def _pairing(g1: bytes, g2: bytes) -> bytes:
    return curve.pairing(curve.decode(g1), curve.decode(g2)).encode()


_FIELDS = ("fq", "fq2", "fq6", "fq12")
_CURVES = ("g1", "g2")

OPERATIONS: dict[str, Callable[..., bytes]] = {
    **{f"{field}.add": _add for field in _FIELDS},
    **{f"{field}.mul": _multiply for field in _FIELDS},
    **{f"{field}.sqr": lambda a: _multiply(a, a) for field in _FIELDS},
    **{f"{group}.add": _add_points for group in _CURVES},
    **{f"{group}.dbl": lambda a: _add_points(a, a) for group in _CURVES},
    **{f"{group}.{mul}": _multiply_point for group in _CURVES for mul in ("mul", "mul_fixed")},
    "gt.exp": _power,
    "gt.exp_fixed": _power,
    "miller": _pairing,  # Its canonical form: after the final exponentiation.
    "final_exp": lambda value: curve.final_exponentiation(Element.decode(value)).encode(),
    "pairing": _pairing,
}


def evaluate(operation: str, fields: Sequence[bytes], links: int = 1) -> bytes:
    value, *rest = fields
    for _ in range(links):
        value = OPERATIONS[operation](value, *rest)
    return value
