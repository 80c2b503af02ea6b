"""The operations that judge untrusted values of a pairing curve, by their definitions."""

from gapsbench.reference.nonces import RefusedError, Values
from gapsbench.reference.pairing_curve import PairingCurve


def _verdict(valid: bool) -> Values:
    return {"valid": int(valid).to_bytes(4, "little")}


def point_is_member(curve: PairingCurve, point: bytes) -> Values:
    return _verdict(curve.is_in_group(point))


def gt_is_member(curve: PairingCurve, value: bytes) -> Values:
    is_canonical = curve.tower.decode(value).encode() == value
    return _verdict(is_canonical and int.from_bytes(curve.power(value, curve.n)) == 1)


def _members(curve: PairingCurve, joined: bytes, size: int) -> list[bytes]:
    if len(joined) % size:
        raise RefusedError("partial_point")
    points = [joined[i : i + size] for i in range(0, len(joined), size)]
    if not all(map(curve.is_in_group, points)):
        raise RefusedError("not_in_group")
    return points


def pairing_check(curve: PairingCurve, g1: bytes, g2: bytes, fixed_g2: bytes = b"") -> Values:
    """Whether the product of the pairings is 1. The points of `fixed_g2` come before `g2`'s."""
    ps = _members(curve, g1, len(curve.p1))
    qs = _members(curve, fixed_g2, len(curve.p2)) + _members(curve, g2, len(curve.p2))
    if len(ps) != len(qs):
        raise RefusedError("unequal_counts")
    return _verdict(int.from_bytes(curve.pairing_product(zip(ps, qs, strict=True))) == 1)
