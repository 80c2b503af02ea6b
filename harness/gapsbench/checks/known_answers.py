"""The fixed cases that a library's adapter, or a compared unit, must answer before it is timed."""

from collections.abc import Sequence
from pathlib import Path

from gapsbench.catalog import catalog
from gapsbench.checks import own_nonces, pairing_powers
from gapsbench.common import paths
from gapsbench.common.errors import JobError, WrongOutputError
from gapsbench.common.progress import console
from gapsbench.inputs import cases
from gapsbench.inputs.edge_cases import edge_inputs
from gapsbench.inputs.record_layout import OK, Values, defaults_of, kernel_layout
from gapsbench.inputs.value_types import VALUE_TYPES, Numbers, ValueType
from gapsbench.reference.operations import PRIMITIVES, evaluate
from gapsbench.runner import untimed_requests
from gapsbench.runner.client import Session

Answer = tuple[str, Values, cases.Output]  # A case's description, its input and its output.

_SILENT_SECONDS = 60
_SHOWN_CHARACTERS = 4000
_ADVICE = {
    "wrong output": "\n  In a record, a number is big-endian, and not in Montgomery form.",
    "crash": "\n  That was on the known answers. To find the line, give the file the comment "
    "`// gapsbench flags: -g`, and set GAPSBENCH_LAUNCHER to `valgrind -q`, or for a GPU to "
    "`compute-sanitizer --log-file /dev/stderr`.",
}


def _by_reference(name: str, why: str, values: Values) -> Answer:
    types = kernel_layout(name).output.types
    return why, values, {k: types[k].show(value) for k, value in evaluate(name, values).items()}


def _standard_answers(name: str, standard: list[cases.Case]) -> list[Answer]:
    return [(c.why, c.values, c.expected) for c in standard if c.operation == name and c.expected]


def _any_value(value_type: ValueType) -> bytes:
    """A group's generator, or else numbers that fill their whole width."""
    if value_type.group:
        return value_type.group.generator()
    assert isinstance(value_type, Numbers)
    numbers = (value_type.modulus // (3 + i) for i in range(value_type.count))
    return b"".join(number.to_bytes(value_type.number_bytes) for number in numbers)


def _plain_answers(name: str) -> list[Answer]:
    """The answer for the generators. An operation that gives a verdict needs more to be judged."""
    if "verdict" in catalog.operations()[name].output.values():
        return edge_case_answers(name)
    fields = catalog.operations()[name].given_fields().items()
    values = {field: _any_value(VALUE_TYPES[value_type]) for field, value_type in fields}
    return [_by_reference(name, "the generator", values)]


def edge_case_answers(name: str) -> list[Answer]:
    """All of the standard's examples, and the reference's answers for the edge cases."""
    answers = _standard_answers(name, cases.load(paths.STANDARD_CASES))
    for values in edge_inputs(name):
        written = ", ".join(
            f"{field} = {value.hex() or 'nothing'}" for field, value in values.items()
        )
        answers.append(_by_reference(name, written, values))
    return answers


def require(session: Session, unit: Path, name: str, answers: Sequence[Answer]) -> None:
    """Raises WrongOutputError unless the unit's operation `name` gives all these answers."""
    layout, canonical = kernel_layout(name), catalog.operations()[name].canonical
    correction = pairing_powers.correction(session, unit, name)
    own_nonce = own_nonces.draws_its_own(session, unit, name)
    requests = [values for _, values, _ in answers]
    outputs = untimed_requests.answers(session, unit, layout, requests)
    for (why, values, expected), output in zip(answers, outputs, strict=True):
        if correction:
            exponentiation, scalar = correction
            output["value"] = PRIMITIVES[exponentiation](output["value"], scalar)
        if canonical and any(output["value"]):
            output["value"] = PRIMITIVES[canonical](output["value"])
        shown = {key: type_.show(output[key]) for key, type_ in layout.output.types.items()}
        right = own_nonces.is_signature(name, values | output) if own_nonce else shown == expected
        if output.get("status", OK) != OK or not right:
            lines = [f"it fails a known answer of {name} ({why})"]
            for field in (
                field for field in shown if shown[field] != expected[field] and not own_nonce
            ):
                lines.append(f"  '{field}' should be {expected[field]!s:.800}")
                lines.append(f"  '{field}' is        {shown[field]!s:.800}")
            if output.get("status", OK) != OK:
                lines.append("  'status' should be 1")
            raise WrongOutputError("\n".join(lines))


def require_of_users_code(runner: Path, unit: Path, name: str, answers: Sequence[Answer]) -> None:
    """As `require`, in a process that is soon taken for hung. Shows what the code has printed."""
    with Session(runner, [unit], silent_seconds=_SILENT_SECONDS) as session:
        try:
            require(session, unit, name, answers)
        except JobError as error:
            advice = _ADVICE.get(error.cause, "")
            raise type(error)(f"{error}{advice}").caused_by(error.cause) from error
        finally:
            if printed := session.printed():
                console.print(f"The kernel printed:\n{printed[:_SHOWN_CHARACTERS]}")


def wrong_answers(session: Session, unit: Path, operations: Sequence[str]) -> dict[str, str]:
    """For each of an adapter's operations that fails a known answer, says which answer that is.

    The answers are the standard's examples, or where it has none, some of the reference's.
    """
    standard = cases.load(paths.STANDARD_CASES)
    wrong = {}
    for name in operations:
        hid = defaults_of(name).get("hid")  # GmSSL has the usual values of hid built in.
        usual = [case for case in standard if case.values.get("hid") == hid]
        try:
            require(session, unit, name, _standard_answers(name, usual) or _plain_answers(name))
        except WrongOutputError as error:
            wrong[name] = str(error).splitlines()[0]
    return wrong
