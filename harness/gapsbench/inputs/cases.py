"""Reads the case files of `compute` (docs/reference/operations.md), in which a case is one item."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from gapsbench.catalog import catalog
from gapsbench.common import user_json
from gapsbench.common.errors import InputError, choose
from gapsbench.inputs import signature_formats, user_curves
from gapsbench.inputs.bad_values import BadValueError, OutOfRangeError
from gapsbench.inputs.record_layout import Values, defaults_of
from gapsbench.inputs.value_types import VALUE_TYPES, Ciphertext, Written

Output = dict[str, Written]
INVALID: Output = {"status": "invalid"}


@dataclass
class Case:
    number: int  # The position in the file, from 1.
    operation: str
    why: str
    values: Values
    expected: Output | None = None
    expected_fault: str | None = None  # Why the file's own output cannot be read.
    fault: str | None = None  # Why the input is refused.
    unreadable: bool = False  # Whether the fault is such that even a verifier cannot answer.
    # A verifier's id and message as they would be if their hex digits were meant as text.
    as_text: Values = field(default_factory=dict)

    @property
    def label(self) -> str:
        return f"case {self.number} ({', '.join(filter(None, [self.operation, self.why]))})"

    @property
    def is_verification(self) -> bool:
        """Whether the case judges untrusted values, and answers "false" for one out of range."""
        return self.operation.endswith((".verify", ".is_member"))

    def refuse(self, fault: str, unreadable: bool = False) -> None:
        """Records a fault. The first one stays, but an unreadable value outranks any other."""
        if not self.fault or (unreadable and not self.unreadable):
            self.fault, self.unreadable = fault, unreadable


def _mapping(data: object, what: str, valid: list[str], required: list[str]) -> dict[str, object]:
    if not isinstance(data, dict):
        raise InputError(f"expected an object with the {what}s {', '.join(required or valid)}.")
    mapping = {choose(what, key, valid): value for key, value in data.items()}
    if missing := [key for key in required if key not in mapping]:
        raise InputError(f"the {what} '{missing[0]}' is missing.")
    return mapping


def _fields(
    data: object,
    what: str,
    types: dict[str, str],
    optional: set[str],
    combined: dict[str, list[str]],
) -> dict[str, object]:
    """Checks the names of an input or output. A `combined` field stands in for those it lists."""
    if parts := signature_formats.parts_of(types):
        combined = combined | {"signature": parts}
    for name, replaced in combined.items():
        if isinstance(data, dict) and name in data:
            if both := [other for other in replaced if other in data]:
                raise InputError(f"give the {what} '{name}' or '{both[0]}', not both.")
            optional = optional | set(replaced)
    required = [name for name in types if name not in optional]
    return _mapping(data, what, [*types, *combined], required)


@contextmanager
def _naming_the_field(what: str, name: str) -> Iterator[None]:
    """Puts the field's name before the text of an error."""
    try:
        yield
    except InputError as error:
        raise InputError(f"the {what} '{name}' {error}") from error
    except BadValueError as error:
        raise type(error)(f"'{name}' {error}") from error


def _read_output(case: Case, data: object) -> None:
    if json.dumps(data).lower() == json.dumps(INVALID):
        case.expected = INVALID
        return
    types = catalog.operations()[case.operation].output
    values: Values = {}
    try:
        for name, written in _fields(data, "output", types, set(), {}).items():
            with _naming_the_field("output", name):
                if name == "signature":
                    values |= signature_formats.read(written, types)
                else:
                    values[name] = VALUE_TYPES[types[name]].read(written)
        case.expected = {name: VALUE_TYPES[types[name]].show(values[name]) for name in types}
    except BadValueError as error:
        case.expected, case.expected_fault = {}, str(error)


def _input_values(name: str, given: dict[str, object], types: dict[str, str]) -> Values:
    """The values that one field of the input holds."""
    if name == "signature":
        return signature_formats.read(given[name], types)
    value_type = VALUE_TYPES[types.get(name, "hash")]  # sm2.verify declares no `digest`.
    if not isinstance(value_type, Ciphertext):
        return {name: value_type.parse(given[name])}
    ciphertext, cipher = value_type.read_with_cipher(given[name])
    values = {name: value_type.checked(ciphertext)}
    if cipher:
        if str(given.get("cipher", cipher)).strip().lower() != cipher:
            raise BadValueError(f"states the cipher '{cipher}', and 'cipher' names another")
        values["cipher"] = VALUE_TYPES["cipher"].parse(cipher)
    return values


def _read_input(case: Case, data: object) -> None:
    types = catalog.operations()[case.operation].given_fields()
    optional = {*case.values}  # These have defaults.
    if case.operation == "sm2.sign":
        optional.add("public")
    combined = {"digest": ["message", "id"]} if case.operation == "sm2.verify" else {}
    given = _fields(data, "input", types, optional, combined)
    for name in given:
        try:
            with _naming_the_field("input", name):
                case.values |= _input_values(name, given, types)
        except BadValueError as error:
            case.refuse(str(error), unreadable=not isinstance(error, OutOfRangeError))
    if case.is_verification and not case.fault:
        for name in ("id", "message"):
            if isinstance(text := given.get(name), str) and text and not text.startswith("0x"):
                with suppress(BadValueError):
                    case.as_text[name] = VALUE_TYPES[types[name]].parse({"text": text})


def _case(number: int, data: object) -> Case:
    entry = _mapping(data, "key", ["operation", "why", "input", "output"], ["operation", "input"])
    name = user_curves.operation_name(entry["operation"])
    case = Case(number, name, str(entry.get("why", "")), defaults_of(name))
    if "output" in entry:
        _read_output(case, entry["output"])
    _read_input(case, entry["input"])
    return case


def load(path: Path) -> list[Case]:
    """Reads a file. A wrong structure or name raises, while a wrong value only marks its case."""
    data = user_json.load(path)
    cases = []
    for number, entry in enumerate(data if isinstance(data, list) else [data], 1):
        try:
            cases.append(_case(number, entry))
        except InputError as error:
            raise InputError(f"{path}, case {number}: {error}") from error
    return cases
