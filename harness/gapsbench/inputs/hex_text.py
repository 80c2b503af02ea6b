"""Reads hex as people and programs write it: in groups, as a list of bytes, or as (x, y).

A text may spell 16 MiB, so no function here makes a Python object for each byte.
"""

import re
from contextlib import suppress

from gapsbench.inputs.bad_values import BadValueError

NUMBER_BYTES = 32

_BLANKS = {code: " " for code in range(0x3001) if chr(code).isspace()}
_SHAPES = str.maketrans("0123456789abcdef,:", "dddddddddddddddd  ")
_NO_SEPARATORS = str.maketrans("", "", ",: ")
_NO_BRACKETS = str.maketrans("", "", "()[]{}")


def _shape(text: str) -> str:
    """The text without 0x, with d for each digit and a space for each separator and at each end."""
    return f" {text} ".replace("0x", "").translate(_SHAPES)


def _listed_bytes(text: str) -> bytes:
    """Reads a list such as `{0x1, 0xab}` or `01:ab`, in which each item is one byte."""
    shape = _shape(text)
    if "ddd" in shape:
        raise BadValueError("is a list with an item that is not one byte in hex")
    if text.count("0x") not in (0, shape.count(" d")):
        raise BadValueError("has 0x before some bytes only, so the others may be decimal")
    if re.fullmatch(r"[ ,]*\d[\d ,]*", text):
        raise BadValueError("is a list that may be decimal or hex. Put 0x before each byte")
    items = text.replace("0x", "")
    if " d " in shape:
        return bytes(int(item[0], 16) for item in re.finditer(r"\w+", items))
    return bytes.fromhex(items.translate(_NO_SEPARATORS))


def _grouped_bytes(text: str, is_number: bool) -> bytes:
    """Reads groups of digits. A byte may span two groups, unless each looks like a number."""
    groups = text.replace("0x", "").lstrip()
    is_odd = (len(groups) - groups.count(" ")) % 2
    if is_odd and is_number:
        groups = "0" + groups
    with suppress(ValueError):
        return bytes.fromhex(groups)
    if " " in groups and (text.count("0x") > 1 or "ddd" not in _shape(text)):
        raise BadValueError(
            "has a group with an odd number of digits, which may have lost a zero. "
            "Write two digits for each byte"
        )
    if is_odd and not is_number:
        raise BadValueError("has an odd number of hex digits")
    return bytes.fromhex(groups.replace(" ", ""))


def to_bytes(text: str, is_number: bool = False) -> bytes:
    """The bytes that `text` spells. A number may have an odd count of digits."""
    with suppress(ValueError):
        return bytes.fromhex(text)
    text = text.translate(_BLANKS).lower().strip(" ;")
    if bracketed := text[:1] + text[-1:] in ("()", "[]", "{}"):
        text = text[1:-1]
    if stray := re.search(r"[^0-9a-fx,: ]", text) or re.search(r"x(?<!\b0x)", text):
        raise BadValueError(f"is not hex: it has the character {stray[0]!r}")
    if bracketed or "," in text or ":" in text:
        return _listed_bytes(text)
    return _grouped_bytes(text, is_number)


def require_size(value: bytes, size: int) -> bytes:
    if len(value) != size:
        raise BadValueError(f"has {len(value):,} bytes, not {size}")
    return value


def as_number(value: bytes, size: int = NUMBER_BYTES) -> bytes:
    """A big-endian number in `size` bytes, however many leading zeros it came with."""
    significant = value.lstrip(b"\0")
    if value and len(significant) <= size:
        return significant.rjust(size, b"\0")
    return require_size(value, size)


def tuple_parts(text: str, count: int) -> list[str]:
    """Splits a tuple whose parts share `count` numbers evenly. Other text gives an empty list."""
    parts = text.count(",") + 1
    return text.translate(_NO_BRACKETS).split(",") if parts > 1 and count % parts == 0 else []


def to_numbers(text: str, count: int, size: int = NUMBER_BYTES) -> bytes:
    """Reads `count` numbers of `size` bytes, written as one string of bytes or as a tuple."""
    if count == 1:
        return as_number(to_bytes(text, is_number=True), size)
    if parts := tuple_parts(text, count):
        try:
            return b"".join(to_numbers(part, count // len(parts), size) for part in parts)
        except BadValueError as error:
            raise BadValueError(f"has a part that {error}") from error
    return require_size(to_bytes(text), count * size)
