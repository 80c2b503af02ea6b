"""The pydantic base class and field types for studies and presets, and their error messages."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, ClassVar, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ValidationError, model_validator
from pydantic_core import ErrorDetails

from gapsbench.common.errors import InputError, unknown
from gapsbench.common.number_parsing import refuse_octal, split_list, whole_number
from gapsbench.common.user_yaml import WrittenMapping, YamlFile

MAX_LISTED = 1024

_Model = TypeVar("_Model", bound=BaseModel)
_MAX_ERRORS_SHOWN = 10
_EMPTY: tuple[object, ...] = ("", "~", "null", "Null", "NULL", None, [])

_SECONDS_IN = {
    **dict.fromkeys(["ms", "millisecond", "milliseconds"], 0.001),
    **dict.fromkeys(["", "s", "sec", "secs", "second", "seconds"], 1),
    **dict.fromkeys(["min", "mins", "minute", "minutes"], 60),
    **dict.fromkeys(["h", "hour", "hours"], 3600),
}


def one(parse: Callable[[str], object]) -> BeforeValidator:
    """Reads a single value from its text."""

    def read(value: object) -> object:
        if isinstance(value, list | dict):
            raise InputError("this takes one value, not a list or a mapping.")
        return parse(str(value))

    return BeforeValidator(read)


def one_or_more(parse: Callable[[str], object], largest: int = 0) -> BeforeValidator:
    """Reads a list and drops its repeats. A list of numbers needs `largest`, for `split_list`."""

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


OR_JUST_ONE = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
Real = Annotated[float, one(_real)]
Seconds = Annotated[float, one(seconds)]
Text = Annotated[str, one(str)]
Whole = Annotated[int, one(whole_number)]


class YamlModel(BaseModel, defer_build=True):
    """A mapping with known keys. A key may be left empty if its default is empty too."""

    never_empty: ClassVar[tuple[str, ...]] = ()  # The keys whose empty default means "all".

    @model_validator(mode="before")
    @classmethod
    def _drop_empty_keys(cls, data: object) -> dict[str, object]:
        fields = cls.model_fields
        if not isinstance(data, dict):
            raise InputError(f"this must be a mapping, with keys such as `{next(iter(fields))}:`.")
        given = {}
        for key, value in data.items():
            if key not in fields:
                if not (isinstance(value, WrittenMapping) and value.is_merged):
                    raise unknown("key", key, fields)
            elif value not in _EMPTY:
                given[key] = value
            elif fields[key].is_required() or fields[key].default or key in cls.never_empty:
                advice = "" if fields[key].is_required() else ", or leave it out"
                raise InputError(f"the key '{key}' is empty. Give it at least one value{advice}.")
        return given


def _describe(error: ErrorDetails, file: YamlFile | None) -> str:
    keys, message = error["loc"], str(error.get("ctx", {}).get("error", f"{error['msg']}."))
    if error["type"] == "missing":
        keys, message = keys[:-1], f"the key `{keys[-1]}:` is missing."
    elif error["type"] in ("bool_parsing", "bool_type"):
        message = f"'{str(error['input'])[:40]}' is neither true nor false."
    path = ", ".join(f"entry {key + 1}" if isinstance(key, int) else key for key in keys)
    return ": ".join(filter(None, [file.place(keys, message) if file else "", path, message]))


def validate(model: type[_Model], data: object, file: YamlFile | None = None) -> _Model:
    """Makes the model from `data`. An error names each wrong key, and its line in `file`."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        lines = [_describe(found, file) for found in error.errors()[:_MAX_ERRORS_SHOWN]]
        if more := error.error_count() - len(lines):
            lines.append(f"And {more:,} more.")
        raise InputError("\n".join(lines)) from error
