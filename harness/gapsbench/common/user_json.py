"""Reads a user's JSON file, and refuses one that repeats a key or is past a limit."""

import json
import re
from pathlib import Path

from gapsbench.common.errors import InputError
from gapsbench.common.files import MAX_NESTING, read_bytes

MAX_BYTES = 2**28


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Makes an object's mapping. Keys that differ only in case or outer spaces count as one."""
    mapping: dict[str, object] = {}
    for written, value in pairs:
        if (key := written.strip().lower()) in mapping:
            raise ValueError(f"the key '{key[:40]}' is given twice in one object")
        mapping[key] = value
    return mapping


def _is_deeper(data: object, levels: int) -> bool:
    if not isinstance(data, dict | list):
        return False
    members = data.values() if isinstance(data, dict) else data
    return levels == 0 or any(_is_deeper(member, levels - 1) for member in members)


def _cause(error: json.JSONDecodeError) -> str:
    if number := re.match(r"[\s:,\[]0\d+", error.doc[max(0, error.pos - 2) : error.pos + 40]):
        return f"'{number[0][1:]}' may be octal or decimal"
    return f"not JSON ({error.msg})"


def load(path: Path) -> object:
    """The file's content, with keys in lower case. A string may span lines, as pasted PEM does."""
    too_deep = InputError(f"{path} is nested too deeply: the limit is {MAX_NESTING} levels.")
    try:
        data: object = json.loads(
            read_bytes(path, MAX_BYTES), object_pairs_hook=_without_repeats, strict=False
        )
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: {_cause(error)}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not valid Unicode. Save it as UTF-8.") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}.") from error
    except RecursionError as error:
        raise too_deep from error
    if _is_deeper(data, MAX_NESTING):
        raise too_deep
    return data
