"""Checks that a user's parameters describe a pairing curve, and derives missing generators."""

import random
from itertools import count

from gapsbench.catalog.curves import Curve
from gapsbench.common.errors import InputError
from gapsbench.reference.pairing_curve import PairingCurve
from gapsbench.reference.tower import Tower

_ORDER_BITS = range(241, 257)
_SMALL_NUMBERS = {"b": range(1, 257), "u_squared": range(-16, 0), "xi_minus_u": range(33)}
_PRIMALITY_ROUNDS = 32


def _is_prime(number: int) -> bool:
    """The test of Miller and Rabin, for a large number."""
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    rng = random.Random(number)
    for _ in range(_PRIMALITY_ROUNDS):
        x = pow(rng.randrange(2, number - 1), (number - 1) >> twos, number)
        if x != 1 and all(pow(x, 2**i, number) != number - 1 for i in range(twos)):
            return False
    return True


def _check_limits(curve: Curve) -> None:
    for key, allowed in _SMALL_NUMBERS.items():
        if (value := getattr(curve, key)) not in allowed:
            raise InputError(f"{key} must be from {allowed[0]} to {allowed[-1]}, not {value}.")
    if abs(curve.t) >= 2**64:
        raise InputError(f"t has {curve.t.bit_length()} bits, and the limit is 64.")
    if curve.n.bit_length() not in _ORDER_BITS:
        raise InputError(
            f"this t gives an order N of {curve.n.bit_length()} bits in the family {curve.family}, "
            f"and N must have {_ORDER_BITS[0]} to {_ORDER_BITS[-1]}."
        )
    if 8 * curve.q >= 7 * 256**curve.number_bytes:
        raise InputError(f"this t gives a q that is not below 7/8 of 2^{8 * curve.number_bytes}.")
    # The kernels leave sums of products unreduced, and these grow with the non-residues.
    k, beta = curve.xi_minus_u, -curve.u_squared
    spare_bits = 8 * curve.number_bytes - curve.q.bit_length()
    if (growth := 6 * (k * max(beta, 2) + 2 * beta)) > 60 << spare_bits:
        raise InputError(
            f"xi_minus_u = {k} and u_squared = {-beta} are too large for a q of "
            f"{curve.q.bit_length()} bits: unreduced sums would reach {growth} q^2, and the limit "
            f"is {60 << spare_bits} q^2. Choose smaller non-residues."
        )


def _check_fields(curve: Curve) -> None:
    advice = "Check the digits of t, its sign, and the family."
    if curve.family == "bls12" and curve.t % 3 != 1:
        raise InputError(f"t must be 1 mod 3 in the family bls12. {advice}")
    for name, number in (("N", curve.n), ("q", curve.q)):
        if not _is_prime(number):
            raise InputError(f"this t gives {name} = {number:#x}, which is not prime. {advice}")
    tower = Tower(curve)
    if tower.element(1, curve.u_squared).is_power(2):
        raise InputError(f"u_squared = {curve.u_squared} is a square in Fq, so Fq[u] is no field.")
    for prime, power in ((2, "square"), (3, "cube")):
        if tower.element(2, 0, 1).is_power(prime):
            raise InputError(
                f"xi = {curve.xi_minus_u} + u is a {power} in Fq2, so its sixth root gives no "
                "field of degree 12. Choose another xi_minus_u."
            )


def cofactor(curve: Curve, degree: int) -> int:
    """The number of points over Fq, or on the twist over Fq2, divided by N."""
    t = curve.t
    if curve.family == "bn":
        return 1 if degree == 1 else 2 * curve.q - curve.n
    if degree == 1:
        return (t - 1) ** 2 // 3
    return (t**8 - 4 * t**7 + 5 * t**6 - 4 * t**4 + 6 * t**3 - 4 * t**2 - 4 * t + 13) // 9


def _derived_generator(curve: Curve, degree: int) -> bytes | None:
    """The first finite multiple by the cofactor, of the points in the order of their bytes.

    That is how the generators of BLS12-381 were chosen. None if this point is not of order N, which
    shows that the curve or the twist has the wrong number of points.
    """
    reference = PairingCurve(curve.model_copy(update={"g1": (), "g2": ()}))
    xs = (x.to_bytes(degree * curve.number_bytes) for x in count())
    points = (x + y for x in xs for y in reference.ys_at(x)[:1])
    multiples = (reference.multiply_point(point, cofactor(curve, degree)) for point in points)
    generator = next(filter(any, multiples))
    return generator if reference.is_in_group(generator) else None


def _generator(curve: Curve, key: str, derived: bytes) -> tuple[str, ...]:
    """The given generator `key`, if it is one, or else the derived one."""
    size, given = curve.number_bytes, getattr(curve, key)
    numbers = [int(number, 16) for number in given]
    if max(numbers, default=0) >= curve.q:
        raise InputError(f"{key} holds a number that is not below q = {curve.q:#x}.")
    point = b"".join(number.to_bytes(size) for number in numbers) or derived
    reference = PairingCurve(curve.model_copy(update={"g1": (), "g2": ()}))
    if not any(point):
        raise InputError(f"{key} is the point at infinity, which generates no group.")
    if not reference.is_on_curve(point):
        where = "curve" if key == "g1" else "twist. Its numbers are x1, x0, y1, y0, in hex"
        raise InputError(f"{key} is not on the {where}.")
    if not reference.is_in_group(point):
        raise InputError(f"{key} is on its curve, but is not of order N.")
    return tuple(point[i : i + size].hex() for i in range(0, len(point), size))


def checked(curve: Curve) -> Curve:
    """Returns the curve with both generators, or raises an InputError that says what is wrong."""
    _check_limits(curve)
    _check_fields(curve)
    if not (g1 := _derived_generator(curve, 1)):
        raise InputError(f"b is wrong: y^2 = x^3 + {curve.b} has no group of order N for this t.")
    if not (g2 := _derived_generator(curve, 2)):
        other = "d" if curve.twist == "m" else "m"
        raise InputError(
            f"twist must be {other} for this b and xi: {curve.twist} has no group of order N."
        )
    generators = {"g1": _generator(curve, "g1", g1), "g2": _generator(curve, "g2", g2)}
    return curve.model_copy(update=generators)
