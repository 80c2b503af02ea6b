"""Case files for `compute` (docs/compute.md)."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from gapsbench.errors import InputError, choose
from gapsbench.harness import catalog, json_text
from gapsbench.harness.kinds import KINDS, BadValueError, Written
from gapsbench.harness.layout import Values, defaults_of

Output = dict[str, Written]
INVALID: Output = {"status": "invalid"}

_T = TypeVar("_T")


@dataclass
class Case:
    number: int  # From 1, in the file's order.
    operation: str
    why: str
    values: Values
    expected: Output | None
    fault: str | None = None  # Why the input is invalid.

    @property
    def label(self) -> str:
        return f"case {self.number} ({', '.join(filter(None, [self.operation, self.why]))})"


def _mapping(data: object, what: str, valid: list[str], required: list[str]) -> dict[str, object]:
    if not isinstance(data, dict):
        raise InputError(f"expected an object with the {what}s {', '.join(required or valid)}.")
    mapping = {choose(what, key, valid): value for key, value in data.items()}
    if len(mapping) < len(data):
        raise InputError(f"the same {what} is given twice.")
    if missing := [key for key in required if key not in mapping]:
        raise InputError(f"the {what} '{missing[0]}' is missing.")
    return mapping


def _named(what: str, field: str, read: Callable[[object], _T], written: object) -> _T:
    try:
        return read(written)
    except InputError as error:
        raise InputError(f"the {what} '{field}' {error}") from error


def _expected(data: object, kinds: dict[str, str]) -> Output:
    if json.dumps(data).lower() == json.dumps(INVALID):
        return INVALID
    given = _mapping(data, "output", list(kinds), list(kinds))
    return {
        field: _named("output", field, KINDS[k].tidy, given[field]) for field, k in kinds.items()
    }


def _case(number: int, data: object) -> Case:
    entry = _mapping(data, "key", ["operation", "why", "input", "output"], ["operation", "input"])
    name = catalog.operation_name(entry["operation"])
    operation = catalog.operations()[name]
    expected = _expected(entry["output"], operation.output) if "output" in entry else None
    case = Case(number, name, str(entry.get("why", "")), defaults_of(name), expected)

    kinds = operation.given_fields()
    required = [field for field in kinds if field not in case.values]
    for field, written in _mapping(entry["input"], "input", list(kinds), required).items():
        try:
            case.values[field] = _named("input", field, KINDS[kinds[field]].parse, written)
        except BadValueError as error:
            case.fault = case.fault or f"'{field}' {error}"
    return case


def load(path: Path) -> list[Case]:
    """A wrong structure or name refuses the file; a wrong value only marks its case."""
    data = json_text.load(path)
    cases = []
    for number, entry in enumerate(data if isinstance(data, list) else [data], 1):
        try:
            cases.append(_case(number, entry))
        except InputError as error:
            raise InputError(f"{path}, case {number}: {error}") from error
    return cases
