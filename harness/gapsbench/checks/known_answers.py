"""The answers that an adapter, or a side of a comparison, must give before it is timed."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from gapsbench.catalog import catalog
from gapsbench.checks import own_nonces
from gapsbench.common import paths
from gapsbench.common.errors import WrongOutputError
from gapsbench.inputs import cases
from gapsbench.inputs.edge_cases import edge_inputs
from gapsbench.inputs.record_layout import OK, Values, defaults_of, kernel_layout
from gapsbench.inputs.value_types import VALUE_TYPES
from gapsbench.reference.operations import PRIMITIVES, evaluate
from gapsbench.reference.sm9_curve import SM9, N
from gapsbench.runner import untimed_requests
from gapsbench.runner.client import Session

# Takes the pairing of MCL, or of RELIC up to 0.6, to the standard's.
UNDO_POWER = pow(2 * SM9.t * (6 * SM9.t**2 + 3 * SM9.t + 1), -1, N).to_bytes(32)

Answer = tuple[str, Values, cases.Output]  # The first says where it comes from.

_SCALAR = (N // 3).to_bytes(32)


def _answers(name: str, standard: list[cases.Case]) -> Iterator[Answer]:
    """The standard's examples, or where it has none, the reference's answer for the generators."""
    operation = catalog.operations()[name]
    hid = defaults_of(name).get("hid")  # GmSSL has the usual ones built in.
    examples = [c for c in standard if c.operation == name and c.values.get("hid") == hid]
    yield from ((case.why, case.values, case.expected) for case in examples if case.expected)
    if not examples:
        groups = {
            field: VALUE_TYPES[kind].group for field, kind in operation.given_fields().items()
        }
        values = {field: group.generator() if group else _SCALAR for field, group in groups.items()}
        yield "the generator", values, {k: v.hex() for k, v in evaluate(name, values).items()}


def edge_case_answers(name: str) -> list[Answer]:
    """All of the standard's examples, and the reference's answers for the edge cases."""
    standard = (case for case in cases.load(paths.STANDARD_CASES) if case.operation == name)
    answers = [(case.why, case.values, case.expected) for case in standard if case.expected]
    for values in edge_inputs(name):
        written = ", ".join(f"{key} = {value.hex()}" for key, value in values.items())
        answers.append((written, values, {k: v.hex() for k, v in evaluate(name, values).items()}))
    return answers


def require(session: Session, unit: Path, name: str, answers: Iterable[Answer]) -> None:
    layout, canonical, known = (
        kernel_layout(name),
        catalog.operations()[name].canonical,
        list(answers),
    )
    powered = name == "pairing" and "pairing_power" in dict(session.about(unit))
    any_nonce = own_nonces.draws_its_own(session, unit, name)
    outputs = untimed_requests.answers(session, unit, layout, [values for _, values, _ in known])
    for (why, values, expected), output in zip(known, outputs, strict=True):
        if powered:
            output["value"] = PRIMITIVES["gt.exp"](output["value"], UNDO_POWER)
        if canonical and any(output["value"]):
            output["value"] = PRIMITIVES[canonical](output["value"])
        shown = {key: kind.show(output[key]) for key, kind in layout.output.types.items()}
        right = own_nonces.is_signature(name, values | output) if any_nonce else shown == expected
        if output.get("status", OK) != OK or not right:
            raise WrongOutputError(f"it fails a known answer of {name} ({why})")


def check(session: Session, unit: Path, operations: Sequence[str]) -> None:
    """For an adapter."""
    standard = cases.load(paths.STANDARD_CASES)
    for name in operations:
        require(session, unit, name, _answers(name, standard))
