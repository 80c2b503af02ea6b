"""Test cases with their answers: published ones, and seeded ones that the reference answers."""

import json
from functools import cache

from gapsbench.catalog import catalog
from gapsbench.common import paths
from gapsbench.inputs.edge_cases import edge_inputs
from gapsbench.inputs.record_layout import kernel_layout
from gapsbench.inputs.value_types import VALUE_TYPES
from gapsbench.reference import sm9_curve
from gapsbench.reference.operations import PRIMITIVES, evaluate
from tests.kernel_outputs import REFUSED, kernel_outputs
from tests.scheme_cases import scheme_cases
from tests.signature_cases import carry_cases, signature_cases
from tests.support import DATA
from tests.untrusted_cases import untrusted_cases


def published_cases():
    """The standards' examples, and edge cases that were derived without this project's code.

    A case's `why` says where it comes from.
    """
    files = (paths.STANDARD_CASES, DATA / "edge_cases.json", DATA / "curves.json")
    return [case for file in files for case in json.loads(file.read_bytes())]


def kernel_cases():
    """The published cases that a kernel can answer by itself.

    A kernel whose output has no status cannot refuse an item. Its bad inputs are stopped by the
    validation in front of it, which the tests of `compute` cover.
    """
    return [
        case
        for case in published_cases()
        if case["output"] != REFUSED or kernel_layout(case["operation"]).output.has_status
    ]


def _in_hex(values):
    return {field: value.hex() for field, value in values.items()}


@cache
def _primitive_cases(name):
    return [
        {"operation": name, "input": _in_hex(fields), "output": _in_hex(evaluate(name, fields))}
        for fields in edge_inputs(name)
    ]


def family_cases(family):
    """All cases for a family.

    A published case also serves the fixed-base form of its operation. Each new base would cost a
    table, so multiples and powers are taken only of the generators and of one published base in GT.
    """
    published = kernel_cases()
    bases = {sm9_curve.P1.hex(), sm9_curve.P2.hex(), VALUE_TYPES["gt"].group.generator().hex()}
    bases.add(next(case["input"]["base"] for case in published if case["operation"] == "gt.exp"))
    cases = []
    for name, operation in catalog.public_operations().items():
        if operation.qualified_family != family:
            continue
        cases += [case for case in published if case["operation"] == name]
        cases += [
            case | {"operation": name}
            for case in published
            if f"{case['operation']}_fixed" == name
            and (operation.family == "pairing_fixed" or bases & set(case["input"].values()))
        ]
        cases += carry_cases(name) if family == "ec_field" else []
        if family in ("ec_sign", "ec_verify"):
            cases += signature_cases(name)
        elif operation.family in ("membership", "pairing_check"):
            cases += untrusted_cases(name)
        elif name not in PRIMITIVES and family != "sm4":
            cases += scheme_cases(name)
        elif not operation.canonical:  # A Miller value is tested through the whole pairing.
            cases += _primitive_cases(name)
    return cases


def assert_answers(entries, load_cases, variant, target):
    """Requires the cases' outputs, also in the workload `fixed_key` where an operation has it."""

    def check(chosen, fixed_key):
        outputs = kernel_outputs(load_cases(chosen), variant, target, fixed_key)
        assert outputs == [entry["output"] for entry in chosen]

    assert entries
    check(entries, fixed_key=False)
    operations = catalog.operations()
    if keyed := [e for e in entries if "fixed_key" in operations[e["operation"]].workloads]:
        check(keyed, fixed_key=True)
