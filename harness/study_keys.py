"""The kinds of value in a study file, each read from its text."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Literal, get_args

import yaml
from pydantic import BaseModel, BeforeValidator, Field, model_validator

from gapsbench import paths
from gapsbench.errors import InputError, choose, unknown
from gapsbench.harness import catalog
from gapsbench.harness.sizes import batch_sizes, refuse_octal, whole_number
from gapsbench.harness.toolchain import parse_architecture
from gapsbench.harness.variant import Variant
from gapsbench.harness.workload import Workload
from gapsbench.records import Published, Timing, View

PUBLISHED = "published.yaml"
MAX_VARIANTS = 1024  # In one study. No other list of names may be longer either.
_MAX_THREADS = 1024
_OF_A_BATCH = [timing for timing in get_args(Timing) if timing != "service"]


def text_of(parse: Callable[[str], object]) -> Callable[[object], object]:
    def checked(value: object) -> object:
        if isinstance(value, list | dict):
            raise InputError("expected one value here, not a list or a mapping.")
        return parse(str(value))

    return checked


def one_or_more(parse: Callable[[str], object]) -> BeforeValidator:
    def each(value: object) -> list[object]:
        items = value if isinstance(value, list) else [value]
        if value in ("", []):
            raise InputError("give at least one.")
        if len(items) > MAX_VARIANTS:
            raise InputError(f"it lists {len(items):,}, and the limit is {MAX_VARIANTS:,}.")
        return list(dict.fromkeys(map(text_of(parse), items)))

    return BeforeValidator(each)


@cache
def _published_tables() -> dict[str, dict[str, Any]]:
    tables = {}
    for path in paths.CONFIGS.glob(f"*/{PUBLISHED}"):
        paper = yaml.safe_load(path.read_text(encoding="utf-8"))
        for table, content in paper["tables"].items():
            tables[f"{path.parent.name}/{table}"] = paper["machine"] | content
    return tables


def _published(name: str) -> Published:
    """The numbers of `paper/table`, from that paper's published.yaml."""
    tables = _published_tables()
    return Published.model_validate(tables[choose("published table", name, sorted(tables))])


def _operation(text: str) -> str:
    return choose("operation", text, catalog.measurable_operations())


def _thread_count(text: str) -> int | str:
    if text.strip().lower() == "all":
        return "all"
    if not text.strip().isdecimal() or not 1 <= whole_number(text) <= _MAX_THREADS:
        raise InputError(f"give `all`, or a number from 1 to {_MAX_THREADS}: not '{text[:40]}'.")
    return whole_number(text)


def architecture(text: str) -> int | None:
    """None for the card's own."""
    return None if text.strip().lower() == "native" else parse_architecture(text)


OR_JUST_ONE = BeforeValidator(lambda value: [value] if isinstance(value, dict) else value)
Operations = Annotated[list[str], one_or_more(_operation)]
Libraries = Annotated[list[str], one_or_more(lambda t: choose("library", t, catalog.libraries()))]
Threads = Annotated[list[int | Literal["all"]], one_or_more(_thread_count)]
Variants = Annotated[list[Variant], one_or_more(Variant.parse)]
Workloads = Annotated[list[Workload], one_or_more(Workload.parse)]
Timings = Annotated[list[Timing], one_or_more(lambda t: choose("timing", t, _OF_A_BATCH))]
Views = Annotated[View, BeforeValidator(text_of(lambda view: choose("view", view, get_args(View))))]
Sizes = Annotated[list[int], BeforeValidator(batch_sizes)]
OneVariant = Annotated[Variant, BeforeValidator(text_of(Variant.parse))]
OneOperation = Annotated[str, BeforeValidator(text_of(catalog.operation_name))]
Architectures = Annotated[list[int | None], one_or_more(architecture)]
PublishedTable = Annotated[Published | None, BeforeValidator(text_of(_published))]
Real = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(text_of(refuse_octal))]
Whole = Annotated[int, BeforeValidator(text_of(whole_number))]


class Keys(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: object) -> object:
        if not isinstance(data, dict):
            raise InputError("expected keys such as `operations:` and `variants:`.")
        for key in data:
            if key not in cls.model_fields:
                raise unknown("key", key, cls.model_fields)
        return data
