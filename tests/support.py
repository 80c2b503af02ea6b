"""What the tests share: the case files, the command, and variants that cover every switch."""

import json
import os
import random
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from gapsbench.harness import catalog, machine, toolchain
from gapsbench.harness.kinds import KINDS
from gapsbench.harness.reference import curve
from gapsbench.harness.reference.field import N, Q
from gapsbench.harness.reference.operations import evaluate
from gapsbench.harness.variant import Variant

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
FAMILIES = list(dict.fromkeys(op.family for op in catalog.public_operations().values()))

GPU = machine.find_gpu()
needs_nvcc = pytest.mark.skipif(not toolchain.find("nvcc"), reason="no nvcc on this machine")
needs_gpu = pytest.mark.skipif(
    not (GPU and toolchain.find("nvcc")), reason="no GPU, or no nvcc, on this machine"
)


def gapsbench(*arguments, root=ROOT, env=None):
    """Runs the command of the checkout at `root`."""
    search = os.pathsep.join([str(root), os.environ.get("PYTHONPATH", "")]).rstrip(os.pathsep)
    return subprocess.run(
        [sys.executable, "-P", "-m", "gapsbench", *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": search} | (env or {}),
        capture_output=True,
        text=True,
    )


def target(backend):
    if backend == "cpu":
        return toolchain.Target.cpu()
    return toolchain.Target.cuda(GPU.architecture if GPU else 90)


def published_cases():
    """The curve cases of GM/T 0044.5's annexes, and edge cases derived apart from this project's
    code. Each says which in `why`."""
    files = ("standard_cases.json", "edge_cases.json")
    return [case for file in files for case in json.loads((DATA / file).read_text())]


def _value(kind, chance):
    if group := KINDS[kind].group:
        return evaluate(group.fixed_base, [group.generator(), _value("scalar", chance)])
    modulus = KINDS[kind].modulus
    numbers = [
        chance.choice([1, modulus - 1, chance.randrange(modulus), chance.randrange(modulus)])
        for _ in range(KINDS[kind].numbers)
    ]
    return b"".join(number.to_bytes(32) for number in numbers)


def _special_inputs(name, fields):
    """Changes to one random input that lead to the exceptional paths."""
    operation = catalog.operations()[name]
    for i, kind in enumerate((operation.table | operation.input).values()):
        size, others = KINDS[kind].size, []
        if kind == "scalar":
            others = [k.to_bytes(32) for k in (0, 1, 2**64, (2**248 - 1) // 255, N - 1)]
        elif kind == "gt":
            others = [(1).to_bytes(size)]
        elif not KINDS[kind].nonzero:
            others = [bytes(size)]
        if i == 1 and name in ("g1.add", "g2.add"):
            x, y = curve.decode(fields[0])
            others += [fields[0], curve.encode((x, y.scaled(Q - 1)), size)]
        yield from ([*fields[:i], other, *fields[i + 1 :]] for other in others)


@cache
def reference_cases(name):
    """Seeded random and exceptional cases, answered by the reference."""
    operation, chance = catalog.operations()[name], random.Random(name)
    kinds = operation.table | operation.input
    base = [KINDS[kind].group.generator() for kind in operation.table.values()]
    inputs = [base + [_value(kind, chance) for kind in operation.input.values()] for _ in range(3)]
    return [
        {
            "operation": name,
            "input": {key: value.hex() for key, value in zip(kinds, fields, strict=True)},
            "output": dict.fromkeys(operation.output, evaluate(name, fields).hex()),
        }
        for fields in [*inputs, *_special_inputs(name, inputs[0])]
    ]


def family_cases(family):
    """All cases for a family. The published ones also serve the fixed-base operations, where
    their base is a generator or GT's first: each other base would cost a table."""
    published = published_cases()
    bases = {curve.P1.hex(), curve.P2.hex(), KINDS["gt"].group.generator().hex()}
    bases.add(next(case["input"]["base"] for case in published if case["operation"] == "gt.exp"))
    cases = []
    for name, operation in catalog.public_operations().items():
        if operation.family != family:
            continue
        cases += [case for case in published if case["operation"] == name]
        if operation.table:
            cases += [
                case | {"operation": name}
                for case in published
                if f"{case['operation']}_fixed" == name and bases & set(case["input"].values())
            ]
        if not operation.canonical:  # Those are tested through their canonical operation.
            cases += reference_cases(name)
    return cases


def _effective(settings):
    switches = catalog.switches()
    return {
        (name, value)
        for name, value in settings.items()
        if all(settings[other] in values for other, values in switches[name].needs.items())
    }


def covering_variants(family, backend, names):
    """A few changes of `paper` in which every other value of these switches takes effect."""
    switches = {k: catalog.switches()[k] for k in names}
    wanted = [(name, value) for name, switch in switches.items() for value in switch.values]
    variants = [Variant("paper")]
    while True:
        covered = set().union(*(_effective(v.settings(family, backend)) for v in variants))
        changes = {}
        for name, value in wanted:
            trial = Variant("paper", (*changes.items(), (name, value)))
            if (name, value) not in covered and name not in changes:
                takes_effect = set(trial.changes) <= _effective(trial.settings(family, backend))
                changes |= {name: value} if takes_effect else {}
        if not changes:
            assert covered >= set(wanted)
            return variants[1:]
        variants.append(Variant("paper", tuple(changes.items())))
