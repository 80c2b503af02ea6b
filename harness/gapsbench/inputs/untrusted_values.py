"""Makes the values that subgroup tests and pairing checks must tell apart, by the reference."""

import random
from collections.abc import Iterator
from functools import cache
from typing import cast

from gapsbench.catalog import catalog
from gapsbench.catalog.curves import curves
from gapsbench.inputs.record_layout import Values
from gapsbench.reference.pairing_curve import PairingCurve, reference_of

_OUTSIDERS = 4


def curve_of(operation: str) -> PairingCurve:
    return reference_of(curves()[cast(str, catalog.operations()[operation].curve)])


def _random_numbers(curve: PairingCurve, count: int, rng: random.Random) -> bytes:
    return b"".join(rng.randrange(curve.q).to_bytes(curve.number_bytes) for _ in range(count))


def random_point(curve: PairingCurve, degree: int, rng: random.Random) -> bytes:
    """Any finite point of the curve, for degree 1, or of its twist, for degree 2."""
    while not (ys := curve.ys_at(x := _random_numbers(curve, degree, rng))):
        pass
    return x + rng.choice(ys)


@cache
def outsiders(curve: PairingCurve, group: str) -> list[bytes]:
    """A few values outside the group g1, g2 or gt, which only the subgroup test itself shows.

    They lie on their curve, or in the cyclotomic subgroup. A BN curve has no such point over Fq, so
    its outsiders are random pairs of numbers.
    """
    rng = random.Random(group)
    if group == "gt":
        return [curve.easy_part(_random_numbers(curve, 12, rng)) for _ in range(_OUTSIDERS)]
    if group == "g1" and curve.parameters.family == "bn":
        return [_random_numbers(curve, 2, rng) for _ in range(_OUTSIDERS)]
    return [random_point(curve, 1 if group == "g1" else 2, rng) for _ in range(_OUTSIDERS)]


def multiples(curve: PairingCurve, point: bytes, scalars: list[int]) -> bytes:
    return b"".join(curve.multiply_point(point, k % curve.n) for k in scalars)


def membership_edge_inputs(operation: str) -> Iterator[Values]:
    """The generator, an outsider, the numbers 0 and 1, and the generator with q added."""
    declared, curve = catalog.operations()[operation], curve_of(operation)
    group, size = declared.entry.partition(".")[0], curve.number_bytes
    member = curve.gt_generator if group == "gt" else {"g1": curve.p1, "g2": curve.p2}[group]
    values = [member, outsiders(curve, group)[0], *(k.to_bytes(len(member)) for k in (0, 1))]
    for at in range(0, len(member), size):
        if (unreduced := int.from_bytes(member[at : at + size]) + curve.q) < 256**size:
            values.append(member[:at] + unreduced.to_bytes(size) + member[at + size :])
    return (dict.fromkeys(declared.input, value) for value in values)


def pairing_check_edge_inputs(operation: str) -> Iterator[Values]:
    """Products of no pairs and of several, with infinity in either place and with equal pairs."""
    curve, is_fixed = curve_of(operation), bool(catalog.operations()[operation].table)
    for a, b in (
        ([], []),
        ([1], [1]),
        ([0], [1]),
        ([1], [0]),
        ([2, -6], [3, 1]),
        ([1, 1], [3, 3]),
        ([0, 5, 7, -1], [3, 1, 0, 5]),
    ):
        g1, g2 = multiples(curve, curve.p1, a), multiples(curve, curve.p2, b)
        fixed, own = g2[: len(curve.p2)], g2[len(curve.p2) :]
        yield {"g1": g1} | ({"fixed_g2": fixed, "g2": own} if is_fixed else {"g2": g2})
