"""The kinds of value in a study file, each read from its text."""

from contextlib import suppress
from functools import cache
from typing import Annotated, Any, Literal, get_args

import yaml
from pydantic import BeforeValidator

from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.common import paths
from gapsbench.common.errors import InputError, choose
from gapsbench.common.number_parsing import MAX_BATCH, batch_sizes, refuse_octal, whole_number
from gapsbench.common.yaml_values import one_or_more, text_of
from gapsbench.host.toolchain import parse_architecture
from gapsbench.inputs.workload import Workload
from gapsbench.results.schema import Published, Timing, View

PUBLISHED = "published.yaml"
_MAX_THREADS = 1024
_OF_A_BATCH = [timing for timing in get_args(Timing) if timing != "service"]


@cache
def _published_tables() -> dict[str, dict[str, Any]]:
    tables = {}
    for path in paths.CONFIGS.glob(f"*/{PUBLISHED}"):
        paper = yaml.safe_load(path.read_bytes())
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
    if text.lower() == "all":
        return "all"
    refuse_octal(text)
    with suppress(InputError):
        if 1 <= (count := whole_number(text)) <= _MAX_THREADS:
            return count
    raise InputError(f"give `all`, or a number from 1 to {_MAX_THREADS}: not '{text[:40]}'.")


def architecture(text: str) -> int | None:
    """None for the card's own."""
    return None if text.strip().lower() == "native" else parse_architecture(text)


Operations = Annotated[list[str], one_or_more(_operation)]
Libraries = Annotated[list[str], one_or_more(lambda t: choose("library", t, catalog.libraries()))]
Threads = Annotated[list[int | Literal["all"]], one_or_more(_thread_count, _MAX_THREADS)]
Variants = Annotated[list[Variant], one_or_more(Variant.parse)]
Workloads = Annotated[list[Workload], one_or_more(Workload.parse, MAX_BATCH)]
Timings = Annotated[list[Timing], one_or_more(lambda t: choose("timing", t, _OF_A_BATCH))]
Views = Annotated[View, BeforeValidator(text_of(lambda view: choose("view", view, get_args(View))))]
Sizes = Annotated[list[int], BeforeValidator(batch_sizes)]
OneVariant = Annotated[Variant, BeforeValidator(text_of(Variant.parse))]
OneOperation = Annotated[str, BeforeValidator(text_of(catalog.operation_name))]
Architectures = Annotated[list[int | None], one_or_more(architecture)]
PublishedTable = Annotated[Published | None, BeforeValidator(text_of(_published))]
