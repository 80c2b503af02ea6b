"""Cases with their answers: published ones, and seeded ones that the reference answers."""

import json
from functools import cache

from gapsbench.catalog import catalog
from gapsbench.common import paths
from gapsbench.inputs.edge_cases import edge_inputs
from gapsbench.inputs.value_types import VALUE_TYPES
from gapsbench.reference import sm9_curve
from gapsbench.reference.operations import PRIMITIVES, evaluate
from tests.scheme_cases import scheme_cases
from tests.signature_cases import carry_cases, signature_cases
from tests.support import DATA


def published_cases():
    """The examples of the standards' annexes, and edge cases derived apart from this project's
    code. Each says which in `why`."""
    files = (paths.STANDARD_CASES, DATA / "edge_cases.json")
    return [case for file in files for case in json.loads(file.read_bytes())]


def _in_hex(values):
    return {field: value.hex() for field, value in values.items()}


@cache
def _primitive_cases(name):
    return [
        {"operation": name, "input": _in_hex(fields), "output": _in_hex(evaluate(name, fields))}
        for fields in edge_inputs(name)
    ]


def family_cases(family):
    """All cases for a family. The published ones also serve the fixed-base operations, but for
    multiples only where their base is a generator or GT's first: each other would cost a table."""
    published = published_cases()
    bases = {sm9_curve.P1.hex(), sm9_curve.P2.hex(), VALUE_TYPES["gt"].group.generator().hex()}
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
        cases += carry_cases(name) if family == "ec_field" else []
        if family in ("ec_sign", "ec_verify"):
            cases += signature_cases(name)
        elif name not in PRIMITIVES and family != "sm4":
            cases += scheme_cases(name)
        elif not operation.canonical:  # Those are tested through their canonical operation.
            cases += _primitive_cases(name)
    return cases
