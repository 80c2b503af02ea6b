"""Runs the kernels on a user's cases, for `compute`. Unlike a timed run, it checks each input."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gapsbench.build import build
from gapsbench.build.build import Build
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import HELPER_VARIANT, Variant
from gapsbench.common.errors import JobError
from gapsbench.host.toolchain import Target
from gapsbench.inputs import sm2_digests
from gapsbench.inputs.bad_values import BadValueError
from gapsbench.inputs.cases import INVALID, Case, Output
from gapsbench.inputs.record_layout import (
    OK,
    defaults_of,
    explain_status,
    is_refusal,
    kernel_layout,
)
from gapsbench.inputs.value_types import VALUE_TYPES, Group
from gapsbench.reference.operations import evaluate
from gapsbench.runner import untimed_requests
from gapsbench.runner.client import Session

_SM2_SIGN, _SM2_PUBLIC_KEY = "sm2.sign", "sm2.mul_fixed"
_REJECTED: Output = {"valid": False}


def _has_sm2_digest(case: Case) -> bool:
    return case.operation == "sm2.verify" and "digest" in case.values


def _kernel_of(case: Case) -> str:
    """SM2's verifier hashes a message itself, so a ready digest goes to ECDSA's instead."""
    return "ecdsa_sm2.verify" if _has_sm2_digest(case) else case.operation


def _group_fields(cases: Sequence[Case]) -> Iterator[tuple[Case, str, Group]]:
    """Yields each input field that must hold an element of a group."""
    for case in cases:
        for field, value_type in catalog.operations()[case.operation].given_fields().items():
            if not case.fault and field in case.values and (group := VALUE_TYPES[value_type].group):
                yield case, field, group


def _units(cases: Sequence[Case], variant: Variant, target: Target) -> dict[str, Build]:
    """The unit for each operation NAME. Those that validate inputs are under `check NAME`."""
    names = dict.fromkeys(_kernel_of(case) for case in cases if not case.fault)
    validators = dict.fromkeys(group.membership for _, _, group in _group_fields(cases))
    validators |= {_SM2_PUBLIC_KEY: None} if _SM2_SIGN in names else {}
    return {name: build.unit(name, variant, target) for name in names} | {
        f"check {name}": build.unit(name, HELPER_VARIANT, Target.cpu()) for name in validators
    }


def _refuse_non_members(cases: Sequence[Case], session: Session, units: dict[str, Build]) -> None:
    by_group: dict[Group, list[tuple[Case, str]]] = defaultdict(list)
    for case, field, group in _group_fields(cases):
        by_group[group].append((case, field))
    for group, fields in by_group.items():
        values = list(dict.fromkeys(case.values[field] for case, field in fields))
        unit = units[f"check {group.membership}"]
        test = session.open(unit.path, kernel_layout(group.membership), b"")
        is_member = dict(zip(values, map(any, test.compute(values)), strict=True))
        for case, field in fields:
            if not is_member[case.values[field]] and not case.fault:
                case.fault = f"'{field}' is not in {group.title}"


def _match_key_pairs(cases: Sequence[Case], session: Session, units: dict[str, Build]) -> None:
    """Derives each signer's public key, which must be the case's own if it gives one."""
    if pairs := [case for case in cases if case.operation == _SM2_SIGN and not case.fault]:
        layout, unit = kernel_layout(_SM2_PUBLIC_KEY), units[f"check {_SM2_PUBLIC_KEY}"]
        kernel = session.open(unit.path, layout, layout.pack_base(defaults_of(_SM2_PUBLIC_KEY)))
        for case, public in zip(
            pairs, kernel.compute([c.values["key"] for c in pairs]), strict=True
        ):
            if public != case.values.setdefault("public", public):
                case.fault = "'public' is not the public key of 'key'"


def _outputs(
    cases: Sequence[Case], session: Session, units: dict[str, Build], fixed_key: bool
) -> dict[int, Output]:
    """The outputs by case number. A case that its kernel refuses gets a `fault` instead."""
    batches: dict[str, list[Case]] = defaultdict(list)
    for case in (case for case in cases if not case.fault):
        batches[_kernel_of(case)].append(case)

    outputs: dict[int, Output] = {}
    for name, batch in batches.items():
        layout = kernel_layout(name, fixed_key)
        requests = [
            sm2_digests.as_ecdsa(case.values) if _has_sm2_digest(case) else case.values
            for case in batch
        ]
        answers = untimed_requests.answers(session, units[name].path, layout, requests)
        for case, values in zip(batch, answers, strict=True):
            if values.get("status", OK) == OK:
                types = layout.output.types.items()
                outputs[case.number] = {
                    field: value_type.show(values[field]) for field, value_type in types
                }
            elif is_refusal(values["status"]):
                case.fault = explain_status(values["status"])
            else:
                raise JobError(f"the kernel gave no answer for {case.label}.")
    return outputs


def _refuse_text_taken_for_hex(
    rejected: Sequence[Case], session: Session, units: dict[str, Build]
) -> None:
    """Refuses a rejected signature that verifies once its id or message is read as text.

    An id such as "1001" is both text and hex. If it was signed as text, "false" would mislead.
    """
    for fields in (["id"], ["message"], ["id", "message"]):
        doubtful = [case for case in rejected if case.as_text.keys() >= {*fields}]
        retries = [
            replace(case, values=case.values | {field: case.as_text[field] for field in fields})
            for case in doubtful
        ]
        outputs = _outputs(retries, session, units, fixed_key=False)
        for case in doubtful:
            if outputs.get(case.number) == {"valid": True}:
                names = " and ".join(f"'{field}'" for field in fields)
                hint = 'Write {"text": "..."}'
                fault = f"the signature is good with {names} as text, and not as hex. {hint}"
                case.refuse(fault, unreadable=True)


def _refusal(case: Case) -> Output:
    return _REJECTED if case.is_verification and not case.unreadable else INVALID


def compute(
    cases: Sequence[Case], variant: Variant, target: Target, fixed_key: bool = False
) -> list[Output]:
    """Returns one output for each case. A case that is refused also gets its `fault` set."""
    runner, outputs = build.runner(target), {}
    if units := _units(cases, variant, target):
        build.run_shown([runner, *units.values()])
        with Session(runner.path, [unit.path for unit in units.values()]) as session:
            _refuse_non_members(cases, session, units)
            _match_key_pairs(cases, session, units)
            outputs = _outputs(cases, session, units, fixed_key)
            rejected = [case for case in cases if outputs.get(case.number) == _REJECTED]
            _refuse_text_taken_for_hex(rejected, session, units)
    return [_refusal(case) if case.fault else outputs[case.number] for case in cases]


def agrees(case: Case, output: Output) -> bool:
    """Whether an output is the expected one, or has the same canonical form."""
    if output == case.expected:
        return True
    canonical = catalog.operations()[case.operation].canonical
    if not canonical or not case.expected or INVALID in (output, case.expected):
        return False
    value_type = VALUE_TYPES[catalog.operations()[canonical].input["value"]]
    try:
        ours, theirs = (
            {"value": value_type.parse(side["value"])} for side in (output, case.expected)
        )
    except BadValueError:
        return False
    return evaluate(canonical, ours) == evaluate(canonical, theirs)
