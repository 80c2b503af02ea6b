"""Whole numbers and batch sizes as people write them."""

import re
from decimal import Decimal

from gapsbench.errors import InputError

MAX_BATCH = 2**24

_POWER = re.compile(r"(\d{1,4}) *(?:\^|\*\*) *(\d{1,2})", re.ASCII)
_PLAIN = re.compile(
    r"(0|[1-9]\d{0,24}|[1-9]\d{0,2}(_\d{3}){1,7})(\.\d{1,9})?(e\+?\d{1,2})?", re.ASCII
)


def refuse_octal(text: str) -> str:
    if re.fullmatch(r"0[\d_]+", text.strip()):
        raise InputError(
            f"'{text.strip()[:40]}' may be octal or decimal. Write it without the leading zero."
        )
    return text


def whole_number(written: object) -> int:
    text = str(written).strip().lower()
    if power := _POWER.fullmatch(text):
        return int(int(power[1]) ** int(power[2]))
    if re.fullmatch(r"0x[0-9a-f]{1,32}", text):
        return int(text, 16)
    refuse_octal(text)
    if _PLAIN.fullmatch(text) and (value := Decimal(text)) == int(value):
        if "." in text and "e" not in text and len(text.partition(".")[2]) == 3:
            raise InputError(f"'{text}' may or may not be thousands. Write it without the dot.")
        return int(value)
    raise InputError(f"'{text[:40]}' is not a whole number such as 1024, 2^10 or 1e3.")


def _size(written: object) -> int:
    size = whole_number(written)
    if not 1 <= size <= MAX_BATCH:
        raise InputError(f"a batch has 1 to 2^24 items, not {written}.")
    return size


def batch_sizes(written: object) -> list[int]:
    """A size, a range `low..high` that doubles and ends with `high`, or a list of those."""
    sizes: set[int] = set()
    for term in written if isinstance(written, list) else [written]:
        if isinstance(term, list | dict):
            raise InputError("write a size, a range such as 2^0..2^20, or a flat list of those.")
        first, dots, last = str(term).partition("..")
        size, high = _size(first), _size(last if dots else first)
        if size > high:
            raise InputError(f"the range '{term}' runs backwards.")
        while size < high:
            sizes.add(size)
            size *= 2
        sizes.add(high)
    if not sizes:
        raise InputError("give at least one size.")
    return sorted(sizes)
