"""Readers for the values in a study or a preset: lists, numbers, flags, and mappings of keys."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, ClassVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, model_validator

from gapsbench.common.errors import InputError, unknown
from gapsbench.common.number_parsing import refuse_octal, split_list, whole_number
from gapsbench.common.user_yaml import NOTHING, WrittenMapping

MAX_LISTED = 1024

_SECONDS_IN = {
    **dict.fromkeys(["ms", "millisecond", "milliseconds"], 0.001),
    **dict.fromkeys(["", "s", "sec", "secs", "second", "seconds"], 1),
    **dict.fromkeys(["min", "mins", "minute", "minutes"], 60),
    **dict.fromkeys(["h", "hour", "hours"], 3600),
}


def text_of(parse: Callable[[str], object]) -> Callable[[object], object]:
    def checked(value: object) -> object:
        if isinstance(value, list | dict):
            raise InputError("this takes one value, not a list or a mapping.")
        return parse(str(value))

    return checked


def one_or_more(parse: Callable[[str], object], largest: int = 0) -> BeforeValidator:
    """Reads a list without its repeats. For a list of numbers, give the `largest` valid one."""

    def each(value: object) -> list[object]:
        items = split_list(value, largest)
        if len(items) > MAX_LISTED:
            raise InputError(f"it lists {len(items):,}, and the limit is {MAX_LISTED:,}.")
        return list(dict.fromkeys(map(parse, items)))

    return BeforeValidator(each)


def within(low: float, high: float) -> AfterValidator:
    def checked(number: float) -> float:
        if not low <= number <= high:
            allowed = f"at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
            raise InputError(f"the number must be {allowed}, not {number:,}.")
        return number

    return AfterValidator(checked)


def _real(text: str) -> float:
    refuse_octal(text)
    with suppress(ValueError):
        if math.isfinite(number := float(text)):
            return number
    raise InputError(f"'{text[:40]}' is not a number such as 2 or 0.5.")


def seconds(text: str) -> float:
    """Reads a time above zero, whose unit is seconds unless it names one."""
    pattern = r"((?:\d[\d_]*\.?\d*|\.\d+)(?:e[+-]?\d+)?) *([a-z]*)"
    match = re.fullmatch(pattern, text.strip().lower()) if len(text) < 40 else None
    if not match or match[2] not in _SECONDS_IN or not _real(match[1]):
        raise InputError(f"'{text[:40]}' is not a time above 0, such as 5, 0.5 s, 200 ms or 2 min.")
    return _real(match[1]) * _SECONDS_IN[match[2]]


def _flag(text: str) -> bool:
    word = text.strip().lower()
    if word in ("true", "yes", "on", "t", "y", "1"):
        return True
    if word in ("false", "no", "off", "f", "n", "0"):
        return False
    raise InputError(f"'{text[:40]}' is neither true nor false.")


OR_JUST_ONE = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
Flag = Annotated[bool, BeforeValidator(text_of(_flag))]
Real = Annotated[float, BeforeValidator(text_of(_real))]
Seconds = Annotated[float, BeforeValidator(text_of(seconds))]
Text = Annotated[str, BeforeValidator(text_of(str))]
Whole = Annotated[int, BeforeValidator(text_of(whole_number))]


class Keys(BaseModel):
    """A mapping with known keys. A key whose default is nothing may be written with nothing."""

    never_empty: ClassVar[tuple[str, ...]] = ()  # Keys for which "none" is not the default.

    @model_validator(mode="before")
    @classmethod
    def _read_keys(cls, data: object) -> dict[str, object]:
        fields = cls.model_fields
        if not isinstance(data, dict):
            raise InputError(f"this must be a mapping, with keys such as `{next(iter(fields))}:`.")
        given = {}
        for key, value in data.items():
            if key not in fields:
                if not (isinstance(value, WrittenMapping) and value.is_merged):
                    raise unknown("key", key, fields)
            elif value not in NOTHING:
                given[key] = value
            elif fields[key].is_required() or fields[key].default or key in cls.never_empty:
                advice = "" if fields[key].is_required() else ", or leave it out"
                raise InputError(f"the key '{key}' is empty. Give it at least one value{advice}.")
        for key, field in fields.items():
            if field.is_required() and key not in given:
                raise InputError(f"the key `{key}:` is missing.")
        return given
