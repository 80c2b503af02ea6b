"""Parses whole numbers, lists and batch sizes as people write them."""

import re
from decimal import Decimal
from itertools import pairwise

from gapsbench.common.errors import InputError

AUTO_BATCH = 0  # Stands for the size that `cpu_batch: auto` chooses while it measures.
MAX_BATCH = 2**24

_POWER = re.compile(r"(\d{1,4}) *(?:\^|\*\*) *(\d{1,2})", re.ASCII)
_PLAIN = re.compile(
    r"(0|[1-9]\d{0,24}|[1-9]\d{0,2}(_\d{3}){1,7})(\.\d{1,9})?(e\+?\d{1,2})?", re.ASCII
)
_DIGITS_AND_COMMAS = re.compile(r"(?<![\w^*])\d{1,25}(,\d{1,25})+(?![\w^*])", re.ASCII)


def _may_be_thousands(run: str, largest: int) -> bool:
    """True for 16,384 and for 16,384,65,536. False for 1,16 and for 1,16,256."""
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3}){1,7}", run) and int(run.replace(",", "")) <= largest:
        return True
    parts = run.split(",")
    ascends = all(int(a) < int(b) for a, b in pairwise(parts))
    pairs = (a + b for a, b in pairwise(parts) if len(a) <= 3 and len(b) == 3)
    return not ascends and any(int(pair) <= largest for pair in pairs)


def split_list(written: object, largest: int = 0) -> list[str]:
    """Splits a text, or each entry of a list, at its commas.

    A comma is refused where it could be the thousands separator of a number up to `largest`.
    """
    items = []
    for entry in written if isinstance(written, list) else [written]:
        if isinstance(entry, list | dict):
            raise InputError("this takes a value or a flat list of values, such as [a, b].")
        text = str(entry).replace("\N{FULLWIDTH COMMA}", ",")
        for run in (match[0] for match in _DIGITS_AND_COMMAS.finditer(text)):
            if _may_be_thousands(run, largest):
                raise InputError(
                    f"a comma in '{run[:40]}' may separate thousands or items. Write a number "
                    "without commas, and a list with a space after each comma."
                )
        items += [item.strip() for item in text.split(",") if item.strip()]
    if not items:
        raise InputError("the list is empty. Give at least one value.")
    return items


def refuse_octal(text: str) -> None:
    if re.fullmatch(r"0[\d_]+", text.strip()):
        raise InputError(
            f"'{text.strip()[:40]}' may be octal or decimal. Write it without the leading zero."
        )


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
    """Parses a size, a range `low..high` that doubles and ends with `high`, or a list of both."""
    sizes: set[int] = set()
    for term in split_list(written, MAX_BATCH):
        first, dots, last = term.partition("..")
        size, high = _size(first), _size(last if dots else first)
        if size > high:
            raise InputError(f"the range '{term}' runs backwards.")
        while size < high:
            sizes.add(size)
            size *= 2
        sizes.add(high)
    return sorted(sizes)
