"""Brings files of format 1 up to the current format as they are read. It never rewrites one.

In format 1, the operations `bn254.*` ran on Nogami's curve. Since format 2 those are called
`bn254_nogami.*`, and `bn254.*` is Ethereum's curve. Each file states its own format, so one
folder can hold both.
"""

import re

from pydantic import JsonValue

from gapsbench.results.schema import FORMAT

OLD_FORMAT = 1
# Format 1 had exactly these operations on Nogami's curve.
_OLD_NAME = re.compile(r"(?<![\w./-])bn254(?=\.(pairing|(g1\.mul|g2\.mul|gt\.exp)(_fixed)?)\b)")
# The keys whose texts hold names of operations. A study's name, source and title stay as its
# author wrote them, since the first two tell which study a later run replaces.
_KEYS_THAT_NAME_OPERATIONS = {"operation", "operations", "against", "remarks", "not_measured"}
# How the notes on MCL spoke of Nogami's curve.
_OLD_NOTE = "BN254 is another curve than SM9's"


def _renamed(value: JsonValue, names_operations: bool) -> JsonValue:
    if isinstance(value, dict):
        return {
            key: _renamed(item, names_operations or key in _KEYS_THAT_NAME_OPERATIONS)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [_renamed(item, names_operations) for item in value]
    if not isinstance(value, str):
        return value
    if value.startswith(_OLD_NOTE):
        return f"Nogami's {value}"
    return _OLD_NAME.sub("bn254_nogami", value) if names_operations else value


def migrated(content: dict[str, JsonValue]) -> dict[str, JsonValue]:
    """Converts the content of a file of format 1."""
    return {
        # The cells of a series name no operation, and are most of what is stored.
        key: value if key == "cells" else _renamed(value, key in _KEYS_THAT_NAME_OPERATIONS)
        for key, value in (content | {"format": FORMAT}).items()
    }


def old_name(operation: str) -> str:
    """Returns the name that an operation had in format 1, and so the folder of its samples."""
    return re.sub(r"^bn254_nogami\.", "bn254.", operation)
