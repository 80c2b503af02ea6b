"""Runs the kernels on a user's cases, for `compute`. The library checks each input."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from numpy.typing import NDArray

from gapsbench.build import build
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.checks.folding import numbers_in
from gapsbench.common.errors import JobError
from gapsbench.host.toolchain import Target
from gapsbench.inputs import sm2_digests
from gapsbench.inputs.cases import INVALID, Case, Output
from gapsbench.inputs.record_layout import OK, Values, defaults_of, kernel_layout
from gapsbench.inputs.value_types import VALUE_TYPES, Choice, Numbers, ValueType, Word, Written
from gapsbench.library import native
from gapsbench.library.kernel import Kernel, unit_of
from gapsbench.reference.operations import evaluate
from gapsbench.runner import untimed_requests
from gapsbench.runner.client import Session

_REJECTED: Output = {"valid": False}


def _has_sm2_digest(case: Case) -> bool:
    return case.operation == "sm2.verify" and "digest" in case.values


def _kernel_of(case: Case) -> str:
    """SM2's verifier hashes a message itself, so a ready digest goes to ECDSA's instead."""
    return "ecdsa_sm2.verify" if _has_sm2_digest(case) else case.operation


def _request(case: Case) -> Values:
    return sm2_digests.as_ecdsa(case.values) if _has_sm2_digest(case) else case.values


def _argument(value: bytes, value_type: ValueType) -> bytes | int | str:
    """A case's value as a kernel takes it."""
    if not isinstance(value_type, Word):
        return value
    number = int.from_bytes(value, "little")
    return value_type.names[number] if isinstance(value_type, Choice) else number


def _written(value: "bytes | NDArray[np.uint8] | np.bool_") -> Written:
    return bool(value) if isinstance(value, np.bool_) else bytes(value).hex()


def _call(kernel: Kernel, cases: Sequence[Case]) -> dict[int, Output]:
    """Runs cases that give the same fields as one batch."""
    operation, requests = catalog.operations()[kernel.name], [_request(case) for case in cases]
    found = kernel(
        **{
            field: [_argument(request[field], VALUE_TYPES[type_name]) for request in requests]
            for field, type_name in operation.given_fields().items()
            if field in requests[0]
        }
    )
    outputs = {}
    for item, case in enumerate(cases):
        if found["status"][item] == "unwritten":
            raise JobError(f"the kernel gave no answer for {case.label}.")
        if found["status"][item] == "ok":
            outputs[case.number] = {
                field: _written(found[field][item]) for field in operation.output
            }
        else:
            case.fault = found.explain(item)
    return outputs


@dataclass(frozen=True)
class _Kernels:
    variant: Variant | None
    target: Target
    fixed_key: bool

    def outputs(self, cases: Sequence[Case]) -> dict[int, Output]:
        """The outputs by case number. A case that is refused gets a `fault` instead."""
        if self.variant and self.variant.whole_kernel:
            replace(self, variant=None).outputs(cases)  # Our kernels find the cases to refuse.
            return self._of_whole_kernel(self.variant, [case for case in cases if not case.fault])
        batches: dict[str, dict[object, list[Case]]] = defaultdict(lambda: defaultdict(list))
        for case in (case for case in cases if not case.fault):
            name = _kernel_of(case)
            # In one batch of CTR, a case and its inverse would be refused for sharing a key stream.
            batch = case.number if kernel_layout(name).has_blocks else frozenset(_request(case))
            batches[name][batch].append(case)

        outputs: dict[int, Output] = {}
        for name, own in batches.items():
            is_keyed = self.fixed_key and "fixed_key" in catalog.operations()[name].workloads
            workload = "fixed_key" if is_keyed else None
            with Kernel(name, self.variant, self.target, workload) as kernel:
                for batch_cases in own.values():
                    outputs |= _call(kernel, batch_cases)
        return outputs

    def _of_whole_kernel(self, variant: Variant, cases: Sequence[Case]) -> dict[int, Output]:
        """A whole kernel runs in a runner, which guards its buffers and notices a hang."""
        outputs, runner = {}, build.runner(self.target).path
        for name in dict.fromkeys(map(_kernel_of, cases)):
            own, layout = (
                [c for c in cases if _kernel_of(c) == name],
                kernel_layout(name, self.fixed_key),
            )
            requests = [_with_public_key(name, _request(case)) for case in own]
            unit = build.unit(name, variant, self.target).path
            with Session(runner, [unit]) as session:
                answers = untimed_requests.answers(session, unit, layout, requests)
            for case, values in zip(own, answers, strict=True):
                if values.get("status", OK) != OK:
                    raise JobError(f"{variant} refuses {case.label}, which is valid.")
                outputs[case.number] = {
                    k: t.show(values[k]) for k, t in layout.output.types.items()
                }
        return outputs


def _with_public_key(name: str, request: Values) -> Values:
    if name != "sm2.sign" or "public" in request:
        return request
    generator = defaults_of("sm2.mul_fixed")
    public = evaluate("sm2.mul_fixed", generator | {"scalar": request["key"]})["point"]
    return request | {"public": public}


def _refuse_text_taken_for_hex(rejected: Sequence[Case], kernels: _Kernels) -> None:
    """Refuses a rejected signature that verifies once its id or message is read as text.

    An id such as "1001" is both text and hex. If it was signed as text, "false" would mislead.
    """
    for fields in (["id"], ["message"], ["id", "message"]):
        doubtful = [case for case in rejected if case.as_text.keys() >= {*fields}]
        retries = [
            replace(case, values=case.values | {field: case.as_text[field] for field in fields})
            for case in doubtful
        ]
        outputs = kernels.outputs(retries)
        for case in doubtful:
            if outputs.get(case.number) == {"valid": True}:
                names = " and ".join(f"'{field}'" for field in fields)
                hint = 'Write {"text": "..."}'
                fault = f"the signature is good with {names} as text, and not as hex. {hint}"
                case.refuse(fault, unreadable=True)


def _refusal(case: Case) -> Output:
    return _REJECTED if case.is_verification and not case.unreadable else INVALID


def build_kernels(cases: Sequence[Case], variant: Variant | None, target: Target) -> None:
    """Builds all that the cases need, in parallel."""
    if not (names := dict.fromkeys(_kernel_of(case) for case in cases if not case.fault)):
        return
    theirs = []
    if variant and variant.whole_kernel:
        theirs = [build.runner(target), *(build.unit(name, variant, target) for name in names)]
        variant = None
    curves = dict.fromkeys(catalog.operations()[name].curve for name in names)
    libraries = [native.library_build(target, curve) for curve in curves]
    build.run_shown([*libraries, *theirs, *(unit_of(name, variant, target) for name in names)])


def compute(
    cases: Sequence[Case], variant: Variant | None, target: Target, fixed_key: bool = False
) -> list[Output]:
    """Returns one output for each case. A case that is refused also gets its `fault` set.

    Without a variant, each case runs with its operation's default preset.
    """
    kernels = _Kernels(variant, target, fixed_key)
    outputs = kernels.outputs(cases)
    rejected = [case for case in cases if outputs.get(case.number) == _REJECTED]
    _refuse_text_taken_for_hex(rejected, kernels)
    return [_refusal(case) if case.fault else outputs[case.number] for case in cases]


def agrees(case: Case, output: Output) -> bool:
    """Whether an output is the expected one, or has the same canonical form."""
    if output == case.expected:
        return True
    canonical = catalog.operations()[case.operation].canonical
    if not canonical or not case.expected or INVALID in (output, case.expected):
        return False
    ours, theirs = (
        {"value": bytes.fromhex(str(side["value"]))} for side in (output, case.expected)
    )
    units = cast(Numbers, VALUE_TYPES[catalog.operations()[canonical].input["value"]])
    if not 0 < max(numbers_in(theirs["value"], units.number_bytes)) < units.modulus:
        return False  # The reference takes only units of Fq12.
    return evaluate(canonical, ours) == evaluate(canonical, theirs)
