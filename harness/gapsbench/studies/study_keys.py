"""The types of a study's keys, each with the function that parses it from text."""

from contextlib import suppress
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator

from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.common.errors import InputError, choose
from gapsbench.common.number_parsing import (
    AUTO_BATCH,
    MAX_BATCH,
    batch_sizes,
    refuse_octal,
    whole_number,
)
from gapsbench.common.yaml_models import one, one_or_more
from gapsbench.host.toolchain import parse_architecture
from gapsbench.inputs import user_operations
from gapsbench.inputs.workload import Workload
from gapsbench.results import published
from gapsbench.results.published import Published
from gapsbench.results.schema import Timing, View

_MAX_THREADS = 1024
_BATCH_TIMINGS = [timing for timing in get_args(Timing) if timing != "service"]


def _published(name: str) -> Published:
    return published.tables()[choose("published table", name, sorted(published.tables()))]


def _operation(text: str) -> str:
    return user_operations.name_of(text, catalog.measurable_operations)


def _thread_count(text: str) -> int | str:
    if text.lower() == "all":
        return "all"
    refuse_octal(text)
    with suppress(InputError):
        if 1 <= (count := whole_number(text)) <= _MAX_THREADS:
            return count
    raise InputError(f"give `all`, or a number from 1 to {_MAX_THREADS}: not '{text[:40]}'.")


def architecture(text: str) -> int | None:
    """Parses an architecture such as `sm_90`. `native`, which means the card's own, gives None."""
    return None if text.strip().lower() == "native" else parse_architecture(text)


def cpu_sizes(written: object) -> list[int]:
    is_auto = isinstance(written, str) and written.strip().lower() == "auto"
    return [AUTO_BATCH] if is_auto else batch_sizes(written)


Operations = Annotated[list[str], one_or_more(_operation)]
Libraries = Annotated[list[str], one_or_more(lambda t: choose("library", t, catalog.libraries()))]
Threads = Annotated[list[int | Literal["all"]], one_or_more(_thread_count, _MAX_THREADS)]
Variants = Annotated[list[Variant], one_or_more(Variant.parse)]
Workloads = Annotated[list[Workload], one_or_more(Workload.parse, MAX_BATCH)]
Timings = Annotated[list[Timing], one_or_more(lambda t: choose("timing", t, _BATCH_TIMINGS))]
Views = Annotated[View, one(lambda text: choose("view", text, get_args(View)))]
Sizes = Annotated[list[int], BeforeValidator(batch_sizes)]
CpuSizes = Annotated[list[int], BeforeValidator(cpu_sizes)]
OneVariant = Annotated[Variant, one(Variant.parse)]
OneOperation = Annotated[str, one(user_operations.name_of)]
Architectures = Annotated[list[int | None], one_or_more(architecture)]
PublishedTable = Annotated[Published | None, one(_published)]
