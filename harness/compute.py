"""Runs the kernels on a user's cases. Unlike a timed run, it validates every input first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from gapsbench.harness import build, catalog, progress
from gapsbench.harness.build import Build
from gapsbench.harness.cases import INVALID, Case
from gapsbench.harness.kinds import KINDS, Group
from gapsbench.harness.reference.operations import evaluate
from gapsbench.harness.session import Session
from gapsbench.harness.toolchain import Target
from gapsbench.harness.variant import Variant

Output = dict[str, str]

# Validation does not depend on the variant under test.
_VALIDATOR = Variant("paper")


def _group_fields(cases: Sequence[Case]) -> Iterator[tuple[Case, str, Group]]:
    for case in cases:
        operation = catalog.operations()[case.operation]
        for field, kind in (operation.table | operation.input).items():
            if not case.fault and (group := KINDS[kind].group):
                yield case, field, group


def units(cases: Sequence[Case], variant: Variant, target: Target) -> dict[str, Build]:
    """By operation."""
    names = dict.fromkeys(case.operation for case in cases if not case.fault)
    tests = dict.fromkeys(group.membership for _, _, group in _group_fields(cases))
    return {name: build.unit(name, variant, target) for name in names} | {
        name: build.unit(name, _VALIDATOR, Target.cpu()) for name in tests
    }


def _mark_outsiders(cases: Sequence[Case], runner: Build, built: dict[str, Build]) -> None:
    by_group: dict[Group, list[tuple[Case, str]]] = defaultdict(list)
    for case, field, group in _group_fields(cases):
        by_group[group].append((case, field))
    for group, fields in by_group.items():
        values = list(dict.fromkeys(case.values[field] for case, field in fields))
        verdicts = _run(runner, built[group.membership], group.membership, b"", b"".join(values))
        is_member = dict(zip(values, verdicts, strict=True))
        for case, field in fields:
            if not is_member[case.values[field]] and not case.fault:
                case.fault = f"'{field}' is not in {group.title}"


def _run(runner: Build, unit: Build, operation: str, base: bytes, packed: bytes) -> bytes:
    with Session(runner.path, [unit.path]) as session:
        return session.open(unit.path, operation, base)(packed)


def compute(cases: Sequence[Case], variant: Variant, target: Target) -> list[Output]:
    """One output per case. An invalid case also gets its `fault`."""
    runner, built = build.runner(), units(cases, variant, target)
    if missing := build.missing([runner, *built.values()] if built else []):
        with progress.steps(len(missing)) as steps:
            steps.doing("building")
            build.run_all(missing, lambda done: steps.done(f"built {done.label}"))
    _mark_outsiders(cases, runner, built)

    batches: dict[tuple[str, bytes], list[Case]] = defaultdict(list)
    for case in cases:
        if not case.fault:
            table = catalog.operations()[case.operation].table
            batches[case.operation, b"".join(case.values[field] for field in table)].append(case)

    outputs: dict[int, Output] = {}
    for (name, base), batch in batches.items():
        operation = catalog.operations()[name]
        packed = b"".join(case.values[field] for case in batch for field in operation.input)
        result = memoryview(_run(runner, built[name], name, base, packed))
        for case in batch:
            outputs[case.number] = {}
            for field, kind in operation.output.items():
                size = KINDS[kind].size
                outputs[case.number][field], result = result[:size].hex(), result[size:]
    return [outputs.get(case.number, INVALID) for case in cases]


def agrees(case: Case, output: Output) -> bool:
    """Whether an output is the case's own, or has the same canonical form."""
    if output == case.expected:
        return True
    canonical = catalog.operations()[case.operation].canonical
    if not canonical or not case.expected or INVALID in (output, case.expected):
        return False
    try:
        both = [list(map(bytes.fromhex, side.values())) for side in (output, case.expected)]
    except ValueError:
        return False
    same_size = list(map(len, both[0])) == list(map(len, both[1]))
    return same_size and evaluate(canonical, both[0]) == evaluate(canonical, both[1])
