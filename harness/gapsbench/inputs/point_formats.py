"""Reads a point from its bytes: bare x and y, or with the first byte that SEC 1 and SM9 define."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from gapsbench.inputs.bad_values import BadValueError, OutOfRangeError
from gapsbench.reference import prime_curves
from gapsbench.reference.sm9_curve import SM9
from gapsbench.reference.tower import Element

_INFINITY = b"\0"
_COMPRESSED = (b"\2", b"\3")
_UNCOMPRESSED = b"\4"
_HYBRID = (b"\6", b"\7")  # Both coordinates, and the parity of y as well.


@dataclass(frozen=True)
class PointFormat:
    curve: str  # The name of the curve that a key in PEM or DER must be on.
    coordinate_bytes: int
    ys_at: Callable[[bytes], list[bytes]]  # The y of each point of the curve that has this x.

    def decode(self, data: bytes) -> bytes | None:
        """Returns the bare x and y, or None if `data` is in no form of a point.

        The length tells the forms apart, since a bare x can begin with any byte.
        """
        size, prefix, rest = self.coordinate_bytes, data[:1], data[1:]
        if len(data) == 2 * size:
            return data
        if data == _INFINITY:
            return bytes(2 * size)
        if len(rest) == 2 * size and prefix == _UNCOMPRESSED:
            return rest
        if len(rest) == 2 * size and prefix in _HYBRID:
            if rest[-1] % 2 != data[0] % 2:
                raise BadValueError(f"begins with {prefix.hex()}, which is not the parity of its y")
            return rest
        if len(rest) == size and prefix in _COMPRESSED:
            for y in self.ys_at(rest):
                if y[-1] % 2 == data[0] % 2:
                    return rest + y
            raise OutOfRangeError("is compressed, and no point of the curve has its x")
        return None


def _sm9_ys(b: Element, x_bytes: bytes) -> list[bytes]:
    x = SM9.tower.decode(x_bytes)
    y = (x * x * x + b).square_root()
    return [y.encode(), y.scaled(-1).encode()] if y else []


def _prime_curve_ys(curve: prime_curves.Curve, x: bytes) -> list[bytes]:
    y = curve.y_at(int.from_bytes(x))
    return [y.to_bytes(32), (curve.q - y).to_bytes(32)] if y else []


G1 = PointFormat("SM9", 32, partial(_sm9_ys, SM9.tower.element(1, 5)))
G2 = PointFormat("SM9", 64, partial(_sm9_ys, SM9.tower.element(2, 0, 5)))
SM2 = PointFormat("SM2", 32, partial(_prime_curve_ys, prime_curves.SM2))
P256 = PointFormat("P-256", 32, partial(_prime_curve_ys, prime_curves.P256))


def g1_part(data: bytes, what: str) -> bytes:
    """Decodes a point of G1 within a larger value. An error calls it `what`, as in "an S"."""
    if point := G1.decode(data):
        return point
    raise BadValueError(f"has {what} that is in no form of a point")


def begins_with_g1_point(data: bytes) -> bool:
    return len(data) >= 64 and data[32:64] in G1.ys_at(data[:32])


def with_bare_c1(ciphertext: bytes) -> bytes:
    """Rewrites an SM9 ciphertext so that its point C1 is a bare x and y.

    The length does not tell the form of C1, so the reading that is on the curve is taken. If none
    is, the ciphertext stays as it is, for the kernel to refuse.
    """
    prefix = ciphertext[:1]
    if prefix not in (*_COMPRESSED, _UNCOMPRESSED, *_HYBRID) or begins_with_g1_point(ciphertext):
        return ciphertext
    size = 33 if prefix in _COMPRESSED else 65
    point = G1.decode(ciphertext[:size]) if len(ciphertext) >= size else None
    return point + ciphertext[size:] if point and begins_with_g1_point(point) else ciphertext
