"""Cases with their answers: published ones, and seeded ones that the reference answers."""

import json
import random
from functools import cache

from gapsbench import paths
from gapsbench.harness import catalog
from gapsbench.harness.kinds import KINDS
from gapsbench.harness.reference import curve
from gapsbench.harness.reference.field import N, Q
from gapsbench.harness.reference.operations import PRIMITIVES, evaluate
from tests.scheme_cases import scheme_cases
from tests.support import DATA


def published_cases():
    """The examples of the standards' annexes, and edge cases derived apart from this project's
    code. Each says which in `why`."""
    files = (paths.STANDARD_CASES, DATA / "edge_cases.json")
    return [case for file in files for case in json.loads(file.read_bytes())]


def _value(name, chance):
    kind = KINDS[name]
    if kind.group:
        return PRIMITIVES[kind.group.fixed_base](kind.group.generator(), _value("scalar", chance))
    m = kind.modulus
    numbers = [
        chance.choice([1, m - 1, chance.randrange(m), chance.randrange(m)])
        for _ in range(kind.count)
    ]
    return b"".join(number.to_bytes(32) for number in numbers)


def _special_inputs(name, fields):
    """Changes to one random input that lead to the exceptional paths."""
    for field, kind in catalog.operations()[name].given_fields().items():
        size, others = KINDS[kind].size, []
        if kind == "scalar":
            others = [k.to_bytes(32) for k in (0, 1, 2**64, (2**248 - 1) // 255, N - 1)]
        elif kind == "gt":
            others = [(1).to_bytes(size)]
        elif not KINDS[kind].nonzero:
            others = [bytes(size)]
        if field == "b" and name in ("g1.add", "g2.add"):
            x, y = curve.decode(fields["a"])
            others += [fields["a"], curve.encode((x, y.scaled(Q - 1)), size)]
        yield from (fields | {field: other} for other in others)


def _in_hex(values):
    return {field: value.hex() for field, value in values.items()}


@cache
def _primitive_cases(name):
    operation, chance = catalog.operations()[name], random.Random(name)
    base = {field: KINDS[kind].group.generator() for field, kind in operation.table.items()}
    inputs = [base | {f: _value(k, chance) for f, k in operation.input.items()} for _ in range(3)]
    return [
        {"operation": name, "input": _in_hex(fields), "output": _in_hex(evaluate(name, fields))}
        for fields in [*inputs, *_special_inputs(name, inputs[0])]
    ]


def family_cases(family):
    """All cases for a family. The published ones also serve the fixed-base operations, but for
    multiples only where their base is a generator or GT's first: each other would cost a table."""
    published = published_cases()
    bases = {curve.P1.hex(), curve.P2.hex(), KINDS["gt"].group.generator().hex()}
    bases.add(next(case["input"]["base"] for case in published if case["operation"] == "gt.exp"))
    cases = []
    for name, operation in catalog.public_operations().items():
        if operation.family != family:
            continue
        cases += [case for case in published if case["operation"] == name]
        cases += [
            case | {"operation": name}
            for case in published
            if f"{case['operation']}_fixed" == name
            and (family == "pairing_fixed" or bases & set(case["input"].values()))
        ]
        if name not in PRIMITIVES:
            cases += scheme_cases(name)
        elif not operation.canonical:  # Those are tested through their canonical operation.
            cases += _primitive_cases(name)
    return cases
