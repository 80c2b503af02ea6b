"""Tests that `compute` refuses a bad value on BN254 or BLS12-381, for that case alone."""

from itertools import count

import pytest

from gapsbench.catalog.curves import curves
from gapsbench.catalog.variant import Variant
from gapsbench.checks.compute import agrees, build_kernels, compute
from gapsbench.inputs.cases import INVALID
from gapsbench.reference.pairing_curve import reference_of
from tests.support import BACKENDS, target

every_curve = pytest.mark.parametrize("name", ["bn254", "bls12_381"])


def _points_outside_the_group(curve, degree):
    """A point of the curve or twist, and its multiple by N. BN254's G1 has no such points."""
    xs = (x.to_bytes(degree * curve.number_bytes) for x in count(1))
    point = next(x + y for x in xs for y in curve.ys_at(x))
    return [point, multiple] if any(multiple := curve.multiply_point(point, curve.n)) else []


def _bad_values(curve):
    """Yields a type of value, a value that is not of that type, and the cause to be named."""
    size = curve.number_bytes
    for degree, group, point in ((1, "g1", curve.p1), (2, "g2", curve.p2)):
        last = int.from_bytes(point[-size:])
        yield group, point[:-size] + (last + curve.q).to_bytes(size), "not below q"
        yield group, point[:-size] + (last + 1).to_bytes(size), "is not"
        yield group, point[:-1], "bytes, not"
        for outside in _points_outside_the_group(curve, degree):
            yield group, outside, f"is not in {group.upper()}"
    yield "scalar", curve.n.to_bytes(32), "not below"
    any_element = b"".join(number.to_bytes(size) for number in range(1, 13))
    for outside in (bytes(12 * size), any_element, curve.easy_part(any_element)):
        yield "gt", outside, "is not in GT"


@pytest.mark.parametrize("backend", BACKENDS)
@every_curve
def test_a_bad_value_is_invalid_between_good_ones(name, backend, load_cases):
    curve = reference_of(curves()[name])
    p1, p2, e = curve.p1.hex(), curve.p2.hex(), curve.gt_generator.hex()
    power = curve.hard_part(curve.gt_generator).hex()
    g1_mul = "g1.mul", {"point": p1, "scalar": "01"}, {"point": p1}
    g2_mul = "g2.mul", {"point": p2, "scalar": "01"}, {"point": p2}
    pairing = "pairing", {"g1": p1, "g2": p2}, {"value": e}
    fields_by_type = {
        "g1": [("point", g1_mul), ("g1", pairing)],
        "g2": [("point", g2_mul), ("g2", pairing)],
        "scalar": [("scalar", g1_mul), ("scalar", g2_mul)],
        "gt": [("value", ("hard_part", {"value": e}, {"value": power}))],
    }
    entries, causes = [], []
    for kind, value, cause in _bad_values(curve):
        for field, (operation, fields, output) in fields_by_type[kind]:
            good = {"operation": f"{name}.{operation}", "input": fields, "output": output}
            entries += [good | {"input": fields | {field: value.hex()}, "output": INVALID}, good]
            causes.append((field, cause))
    cases = load_cases(entries)
    build_kernels(cases, Variant("best"), target(backend))
    assert compute(cases, Variant("best"), target(backend)) == [e["output"] for e in entries]
    for case, (field, cause) in zip(cases[::2], causes, strict=True):
        assert case.fault.startswith(f"'{field}' ") and cause in case.fault


@every_curve
def test_a_miller_value_agrees_up_to_a_factor_in_fq(name, load_cases):
    curve = reference_of(curves()[name])
    value, size = curve.gt_generator, len(curve.gt_generator)
    fields = {"g1": curve.p1.hex(), "g2": curve.p2.hex()}
    entry = {"operation": f"{name}.miller", "input": fields, "output": {"value": value.hex()}}
    (case,) = load_cases([entry])
    assert agrees(case, {"value": curve.product(value, (7).to_bytes(size)).hex()})
    assert not agrees(case, {"value": curve.product(value, value).hex()})
