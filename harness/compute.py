"""Runs the kernels on a user's cases. Unlike a timed run, it validates every input first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from gapsbench.errors import JobError
from gapsbench.harness import build, catalog, serving
from gapsbench.harness.build import Build
from gapsbench.harness.cases import INVALID, Case, Output
from gapsbench.harness.kinds import KINDS, BadValueError, Group
from gapsbench.harness.layout import OK, defaults_of, explain, form_of, is_refusal
from gapsbench.harness.reference.operations import evaluate
from gapsbench.harness.session import Session
from gapsbench.harness.toolchain import Target
from gapsbench.harness.variant import Variant

# Validation does not depend on the variant under test.
_VALIDATOR = Variant("paper")
_WITH_KEY_PAIR, _PUBLIC_KEYS = "sm2.sign", "sm2.mul_fixed"


def _group_fields(cases: Sequence[Case]) -> Iterator[tuple[Case, str, Group]]:
    for case in cases:
        for field, kind in catalog.operations()[case.operation].given_fields().items():
            if not case.fault and (group := KINDS[kind].group):
                yield case, field, group


def _units(cases: Sequence[Case], variant: Variant, target: Target) -> dict[str, Build]:
    """By operation, or by `check` and the operation that validates."""
    names = dict.fromkeys(case.operation for case in cases if not case.fault)
    tests = dict.fromkeys(group.membership for _, _, group in _group_fields(cases))
    tests |= {_PUBLIC_KEYS: None} if _WITH_KEY_PAIR in names else {}
    return {name: build.unit(name, variant, target) for name in names} | {
        f"check {name}": build.unit(name, _VALIDATOR, Target.cpu()) for name in tests
    }


def _mark_outsiders(cases: Sequence[Case], session: Session, units: dict[str, Build]) -> None:
    by_group: dict[Group, list[tuple[Case, str]]] = defaultdict(list)
    for case, field, group in _group_fields(cases):
        by_group[group].append((case, field))
    for group, fields in by_group.items():
        values = list(dict.fromkeys(case.values[field] for case, field in fields))
        unit = units[f"check {group.membership}"]
        test = session.open(unit.path, form_of(group.membership), b"")
        is_member = dict(zip(values, map(any, test.serve(values)), strict=True))
        for case, field in fields:
            if not is_member[case.values[field]] and not case.fault:
                case.fault = f"'{field}' is not in {group.title}"


def _mark_false_pairs(cases: Sequence[Case], session: Session, units: dict[str, Build]) -> None:
    if pairs := [case for case in cases if case.operation == _WITH_KEY_PAIR and not case.fault]:
        form, unit = form_of(_PUBLIC_KEYS), units[f"check {_PUBLIC_KEYS}"]
        kernel = session.open(unit.path, form, form.pack_base(defaults_of(_PUBLIC_KEYS)))
        for case, public in zip(pairs, kernel.serve([c.values["key"] for c in pairs]), strict=True):
            if public != case.values["public"]:
                case.fault = "'public' is not the public key of 'key'"


def _outputs(
    cases: Sequence[Case], session: Session, units: dict[str, Build], fixed_key: bool
) -> dict[int, Output]:
    """By case number."""
    batches: dict[str, list[Case]] = defaultdict(list)
    for case in (case for case in cases if not case.fault):
        batches[case.operation].append(case)

    outputs: dict[int, Output] = {}
    for name, batch in batches.items():
        form = form_of(name, fixed_key)
        answers = serving.answers(session, units[name].path, form, [c.values for c in batch])
        for case, values in zip(batch, answers, strict=True):
            if values.get("status", OK) == OK:
                kinds = form.output.kinds.items()
                outputs[case.number] = {field: kind.show(values[field]) for field, kind in kinds}
            elif is_refusal(values["status"]):
                case.fault = explain(values["status"])
            else:
                raise JobError(f"the kernel gave no answer for {case.label}.")
    return outputs


def _refusal(case: Case) -> Output:
    """A verifier's only answer to anything wrong is "no"."""
    return {"valid": False} if "valid" in catalog.operations()[case.operation].output else INVALID


def compute(
    cases: Sequence[Case], variant: Variant, target: Target, fixed_key: bool = False
) -> list[Output]:
    """One output per case. An invalid case also gets its `fault`."""
    runner, outputs = build.runner(target), {}
    if units := _units(cases, variant, target):
        build.run_shown([runner, *units.values()])
        with Session(runner.path, [unit.path for unit in units.values()]) as session:
            _mark_outsiders(cases, session, units)
            _mark_false_pairs(cases, session, units)
            outputs = _outputs(cases, session, units, fixed_key)
    return [outputs.get(case.number) or _refusal(case) for case in cases]


def agrees(case: Case, output: Output) -> bool:
    """Whether an output is the case's own, or has the same canonical form."""
    if output == case.expected:
        return True
    canonical = catalog.operations()[case.operation].canonical
    if not canonical or not case.expected or INVALID in (output, case.expected):
        return False
    kind = KINDS[catalog.operations()[canonical].input["value"]]
    try:
        ours, theirs = ({"value": kind.parse(side["value"])} for side in (output, case.expected))
    except BadValueError:
        return False
    return evaluate(canonical, ours) == evaluate(canonical, theirs)
