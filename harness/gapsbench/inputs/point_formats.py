"""Reads a point from its bytes: bare x and y, or in a form that the curve's standards define."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from gapsbench.inputs.bad_values import BadValueError, OutOfRangeError
from gapsbench.reference import prime_curves
from gapsbench.reference.pairing_curve import PairingCurve
from gapsbench.reference.sm9_curve import SM9

_INFINITY = b"\0"
_COMPRESSED = (b"\2", b"\3")
_UNCOMPRESSED = b"\4"
_HYBRID = (b"\6", b"\7")  # Both coordinates, and the parity of y as well.

# The top three bits of a point in Zcash's form.
_IS_COMPRESSED, _IS_INFINITY, _HAS_LARGER_Y = 0x80, 0x40, 0x20
_EIP_2537_NUMBER_BYTES = 64
_NO_SUCH_X = "is compressed, and no point of the curve has its x"


@dataclass(frozen=True)
class PointFormat:
    """The forms with a first byte that SEC 1 and SM9 define."""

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
            raise OutOfRangeError(_NO_SUCH_X)
        return None


def _decompressed(curve: PairingCurve, data: bytes) -> bytes:
    """Reads a point that is compressed in Zcash's form."""
    if not data[0] & _IS_COMPRESSED:
        raise BadValueError(
            f"has the {len(data)} bytes of a compressed point, but the first bit, which marks one "
            "in Zcash's form, is 0"
        )
    x = bytes([data[0] % _HAS_LARGER_Y]) + data[1:]
    if data[0] & _IS_INFINITY:
        if any(x) or data[0] & _HAS_LARGER_Y:
            raise BadValueError("has the flag of infinity, and other bits that are not 0")
        return bytes(2 * len(x))
    if not (ys := curve.ys_at(x)):
        raise OutOfRangeError(_NO_SUCH_X)
    return x + ys[bool(data[0] & _HAS_LARGER_Y)]


def pairing_point(curve: PairingCurve, size: int, data: bytes) -> bytes:
    """The bare x and y, which have `size` bytes, of a point on another pairing curve than SM9's.

    Libraries disagree on the bit that stands for y in a compressed point, and the wrong reading
    would give the point's negative. So only Zcash's form is read, which is usual for BLS12-381.
    """
    has_zcash_form = curve.parameters.family == "bls12" and curve.q.bit_length() <= 381
    if data == _INFINITY or (has_zcash_form and data == bytes([_IS_INFINITY]).ljust(size, b"\0")):
        return bytes(size)
    if len(data) == size or (len(data) == size + 1 and data[:1] == _UNCOMPRESSED):
        return data[-size:]
    if has_zcash_form and len(data) == size // 2:
        return _decompressed(curve, data)
    fault = f"has {len(data):,} bytes, not {size} for x and y"
    if has_zcash_form:
        fault += f", or {size // 2} for a compressed point in Zcash's form"
    elif len(data) in (size // 2, size // 2 + 1):
        fault += ". A compressed point is not read, since libraries disagree on the sign of its y"
    if has_zcash_form and len(data) == size // curve.number_bytes * _EIP_2537_NUMBER_BYTES:
        fault += ". If it is in EIP-2537's form, drop the 16 zero bytes before each number"
        fault += ", and put c1 before c0" if size > 2 * curve.number_bytes else ""
    raise BadValueError(fault)


def _prime_curve_ys(curve: prime_curves.Curve, x: bytes) -> list[bytes]:
    y = curve.y_at(int.from_bytes(x))
    return [y.to_bytes(32), (curve.q - y).to_bytes(32)] if y else []


G1 = PointFormat("SM9", 32, SM9.ys_at)
G2 = PointFormat("SM9", 64, SM9.ys_at)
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
