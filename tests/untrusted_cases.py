"""Makes test cases of the subgroup tests and the pairing checks, on any pairing curve.

Random values are not enough here: a wrong test may pass just the elements of one small order.
"""

import random
from functools import cache
from math import prod

from gapsbench.catalog import catalog
from gapsbench.inputs.edge_cases import edge_inputs
from gapsbench.inputs.untrusted_values import curve_of, multiples, outsiders, random_point
from gapsbench.reference.curve_checks import cofactor
from tests.kernel_outputs import REFUSED
from tests.scheme_cases import as_case, flipped

_LARGEST_SMALL_PRIME = 20_000


def _small_prime_powers(number):
    """The small primes that divide the number, each with its full power."""
    for prime in range(2, _LARGEST_SMALL_PRIME):
        power = 1
        while number % prime == 0:
            number, power = number // prime, power * prime
        if power > 1:
            yield prime, power


@cache
def points_of_small_order(curve, degree):
    """A random point of the cofactor's subgroup, and one of each small prime order in it."""
    rng, rest = random.Random(degree), cofactor(curve.parameters, degree)
    if rest == 1:
        return []
    points = [curve.multiply_point(random_point(curve, degree, rng), curve.n)]
    for prime, power in _small_prime_powers(rest):
        while not any(point := curve.multiply_point(points[0], rest // power)):
            points[0] = curve.multiply_point(random_point(curve, degree, rng), curve.n)
        while any(multiple := curve.multiply_point(point, prime)):
            point = multiple
        points.append(point)
    return points


def _points_outside(curve, degree):
    """The points of small order, and the generator plus each of them."""
    small, generator = points_of_small_order(curve, degree), (curve.p1, curve.p2)[degree - 1]
    return small + [curve.add_points(point, generator) for point in small]


def _values_outside_gt(curve):
    """Elements of small order, in the cyclotomic subgroup and in Fq, alone and times a member.

    On a BLS12 curve, f^q = f^t also holds in Fq if the order of f divides t - 1.
    """
    q, size = curve.q, 12 * curve.number_bytes
    rest = curve.power(outsiders(curve, "gt")[0], curve.n)
    powers = [power for _, power in _small_prime_powers(curve.hard_exponent)]
    small = [rest, curve.power(rest, curve.hard_exponent // prod(powers))]
    orders = [2, 3, *([abs(curve.t - 1)] if curve.parameters.family == "bls12" else [])]
    for order in orders:
        roots = (pow(base, (q - 1) // order, q) for base in range(2, q))
        small.append(next(root for root in roots if root != 1).to_bytes(size))
    small = [value for value in small if int.from_bytes(value) != 1]
    return small + [curve.product(value, curve.gt_generator) for value in small]


def _membership_cases(name):
    operation, curve = catalog.operations()[name], curve_of(name)
    degree = {"g1.is_member": 1, "g2.is_member": 2}.get(operation.entry)
    values = _points_outside(curve, degree) if degree else _values_outside_gt(curve)
    for value in values:
        yield dict.fromkeys(operation.input, value.hex()), {"valid": False}


def _pairing_check_cases(name):
    """Yields inputs with the outputs that follow from how they were made."""
    curve, rng = curve_of(name), random.Random(name)
    fixed_counts = (0, 3, 8) if catalog.operations()[name].table else (0,)

    def fields(g1, g2, fixed_count=fixed_counts[-1] // 8):
        split = fixed_count * len(curve.p2)
        return {"g1": g1.hex(), "fixed_g2": g2[:split].hex(), "g2": g2[split:].hex()}

    # A CPU's loop takes 16 pairs at a time, and a GPU's takes 4.
    b = [rng.randrange(1, 2**16) for _ in range(17)]
    g2 = multiples(curve, curve.p2, b)
    for count in (8, 9, 17):
        a = [rng.randrange(1, 2**16) for _ in range(count - 1)]
        last = -sum(x * y for x, y in zip(a, b, strict=False)) * pow(b[count - 1], -1, curve.n)
        for error in (0, 1):
            g1 = multiples(curve, curve.p1, [*a, last + error])
            for fixed_count in fixed_counts:
                yield fields(g1, g2[: count * len(curve.p2)], fixed_count), {"valid": error == 0}
    (outsider, *_), p, q = outsiders(curve, "g2"), curve.p1, curve.p2
    yield fields(g1, g2[: -len(q)] + outsider), REFUSED

    def bad_points(degree, generator):
        half = len(generator) // 2
        yield from _points_outside(curve, degree)
        yield bytes.fromhex(flipped(generator.hex()))
        yield generator[:half] + bytes(half)
        yield bytes(half) + curve.q.to_bytes(half)  # Its remainder would be infinity.
        yield from (generator[:-1], b"", generator * 2)

    # A point must be tested even where its partner is infinity.
    for partner in (q, bytes(len(q))):
        yield from ((fields(p + bad, q + partner), REFUSED) for bad in bad_points(1, p))
    for partner in (p, bytes(len(p))):
        yield from ((fields(p + partner, q + bad), REFUSED) for bad in bad_points(2, q))


@cache
def untrusted_cases(name):
    """The edge cases with the reference's answers, and the cases whose answers are known."""
    operation = catalog.operations()[name]
    cases = [as_case(name, {k: v.hex() for k, v in one.items()}) for one in edge_inputs(name)]
    made = _membership_cases if operation.protocol == "membership" else _pairing_check_cases
    for fields, output in made(name):
        given = {field: fields[field] for field in operation.given_fields()}
        cases.append({"operation": name, "input": given, "output": output})
    return cases
