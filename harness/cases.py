"""Case files for `compute` (docs/compute.md)."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from gapsbench.errors import InputError, choose
from gapsbench.files import read_text
from gapsbench.harness import catalog
from gapsbench.harness.kinds import KINDS, groups

INVALID = {"status": "invalid"}


@dataclass
class Case:
    number: int  # From 1, in the file's order.
    operation: str
    why: str
    values: dict[str, bytes]
    expected: dict[str, str] | None
    fault: str | None = None  # Why the input is invalid.

    @property
    def label(self) -> str:
        return f"case {self.number} ({', '.join(filter(None, [self.operation, self.why]))})"


def _hex_digits(text: str, kind: str) -> str:
    """Without spaces and `0x`. A single number may be written without its leading zeros."""
    digits = "".join(word.removeprefix("0x") for word in text.lower().split())
    return digits.zfill(KINDS[kind].size * 2) if digits and KINDS[kind].numbers == 1 else digits


def _mapping(data: object, what: str, valid: list[str], required: list[str]) -> dict[str, object]:
    if not isinstance(data, dict):
        raise InputError(f"expected an object with the {what}s {', '.join(required)}.")
    mapping = {choose(what, key, valid): value for key, value in data.items()}
    if len(mapping) < len(data):
        raise InputError(f"the same {what} is given twice.")
    if missing := [key for key in required if key not in mapping]:
        raise InputError(f"the {what} '{missing[0]}' is missing.")
    return mapping


def _hex_fields(
    data: object, what: str, kinds: dict[str, str], required: list[str]
) -> dict[str, str]:
    fields = {}
    for name, value in _mapping(data, what, list(kinds), required).items():
        if not isinstance(value, str):
            raise InputError(f"the {what} '{name}' must be hex digits in quotes.")
        fields[name] = _hex_digits(value, kinds[name])
    return fields


def _expected(data: object, kinds: dict[str, str]) -> dict[str, str]:
    if json.dumps(data).lower() == json.dumps(INVALID):
        return INVALID
    return _hex_fields(data, "output", kinds, list(kinds))


def _case(number: int, data: object) -> Case:
    entry = _mapping(data, "key", ["operation", "why", "input", "output"], ["operation", "input"])
    name = catalog.operation_name(entry["operation"])
    operation = catalog.operations()[name]
    expected = _expected(entry["output"], operation.output) if "output" in entry else None
    case = Case(number, name, str(entry.get("why", "")), {}, expected)

    kinds = operation.table | operation.input
    fields = _hex_fields(entry["input"], "input", kinds, list(operation.input))
    for field, group in zip(operation.table, groups(operation.table), strict=True):
        if field not in fields:
            fields[field] = group.generator().hex()
    for field, digits in fields.items():
        if re.fullmatch(r"[0-9a-f]*", digits) and len(digits) % 2 == 0:
            case.values[field] = bytes.fromhex(digits)
            fault = KINDS[kinds[field]].fault(case.values[field])
        else:
            fault = "is not whole bytes in hex"
        if fault and not case.fault:
            case.fault = f"'{field}' {fault}"
    return case


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    mapping: dict[str, object] = {}
    for key, value in pairs:
        if key in mapping:
            raise InputError(f"the key '{key}' is given twice in one object")
        mapping[key] = value
    return mapping


def load(path: Path) -> list[Case]:
    """A wrong structure or name refuses the file; a wrong value only marks its case."""
    text = read_text(path)
    try:
        data = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not JSON ({error.msg}).") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}.") from error
    cases = []
    for number, entry in enumerate(data if isinstance(data, list) else [data], 1):
        try:
            cases.append(_case(number, entry))
        except InputError as error:
            raise InputError(f"{path}, case {number}: {error}") from error
    return cases
