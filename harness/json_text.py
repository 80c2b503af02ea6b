"""JSON as users write it, with the line of a key that is given twice."""

import json
import re
from pathlib import Path

from gapsbench.errors import InputError
from gapsbench.files import MAX_NESTING, read_text

MAX_BYTES = 2**28

_TOKEN = re.compile(r'("[^"\\]*+(?:\\.[^"\\]*+)*+"?)(\s*:)?|[\[\]{}]', re.DOTALL)


def _check_structure(text: str) -> None:
    keys: list[set[str]] = []  # Of each open object or list.
    for token in _TOKEN.finditer(text):
        if token[2] and keys:
            key = token[1].strip('"').strip().lower()
            if key in keys[-1]:
                raise json.JSONDecodeError(
                    f"the key '{key[:40]}' is given twice", text, token.start()
                )
            keys[-1].add(key)
        elif not token[1] and token[0] in "[{":
            keys.append(set())
            if len(keys) > MAX_NESTING:
                problem = f"it is nested too deeply: the limit is {MAX_NESTING} levels"
                raise json.JSONDecodeError(problem, text, token.start())
        elif not token[1] and keys:
            keys.pop()


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Escapes can spell one key in two ways."""
    if len(mapping := dict(pairs)) < len(pairs):
        raise ValueError("a key is given twice in one object")
    return mapping


def load(path: Path) -> object:
    text = read_text(path, MAX_BYTES)
    try:
        _check_structure(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}.") from error
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        cause = f"not JSON ({error.msg})"
        if number := re.search(r"(?<![\w.])0$", text[max(0, error.pos - 2) : error.pos]):
            digits = re.match(r"\d+", text[error.pos : error.pos + 40])
            cause = f"'{number[0]}{digits[0]}' may be octal or decimal" if digits else cause
        raise InputError(f"{path}, line {error.lineno}: {cause}.") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}.") from error
