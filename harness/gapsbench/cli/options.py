"""Declares and parses the options that several commands share."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from gapsbench.catalog import catalog, presets
from gapsbench.catalog.variant import names_a_file, split_terms
from gapsbench.catalog.whole_kernel import WholeKernel
from gapsbench.common.errors import InputError, unknown
from gapsbench.common.number_parsing import batch_sizes, split_list
from gapsbench.inputs import user_curves, user_operations
from gapsbench.inputs.workload import Workload

Backend = Annotated[str, typer.Option(help="auto, cuda or cpu.")]
Out = Annotated[Path, typer.Option(metavar="DIR", help="Where results/ and paper_figs/ go.")]
Json = Annotated[bool, typer.Option("--json", help="Print a JSON list in place of the tables.")]
Variants = Annotated[
    list[str] | None, typer.Argument(metavar="[VARIANT]...", help="Default: paper and best.")
]
Operations = Annotated[
    list[str] | None, typer.Option("--op", metavar="OP...", help="See `list operations`.")
]
WorkloadText = Annotated[str, typer.Option("--workload", help="See `list workloads`.")]
Batch = Annotated[str | None, typer.Option("--batch", help="Default: a size that fills the card.")]
TimingText = Annotated[str, typer.Option("--timing", help="kernel or end_to_end.")]
Seed = Annotated[int, typer.Option("--seed", min=0, max=2**64 - 1, help="Decides the inputs.")]

DEFAULT_VARIANTS = ["paper", "best"]

_LISTS = ("--op", "--arch", "--switch")
_T = TypeVar("_T")


def spread_lists(arguments: Iterable[str]) -> Iterator[str]:
    """Turns `--op a b` into `--op a --op b`. An option or a variant ends the list."""
    option, taken = None, 0
    for word in arguments:
        head = split_terms(word)[0]
        is_named = head.lower() in (*presets.names(), *catalog.libraries())
        is_variant = is_named or names_a_file(head) or "@" in word or "/" in word
        is_operation = word.lower().endswith(".py") or user_curves.FILE_AND_OPERATION.fullmatch(
            word
        )
        if word.startswith("-") or (is_variant and not is_operation):
            name, equals, _ = word.partition("=")
            option, taken = name if name in _LISTS else None, len(equals)
        elif option:
            if taken:
                yield option
            taken += 1
        yield word


def each(words: Iterable[str], parse: Callable[[str], _T]) -> list[_T]:
    """Parses the values of a list option, which spaces or commas separate, and drops repeats."""
    return list(dict.fromkeys(map(parse, split_list(list(words)))))


def operations(named: list[str] | None, kernels: list[WholeKernel], *default: str) -> list[str]:
    """The operations that were named, or else those of the whole kernels, or else the default."""
    declared = [name for kernel in kernels for name in kernel.operations]
    if not named and (other := next((n for n in declared if n not in catalog.operations()), None)):
        curve, _, entry = other.partition(".")
        own = f"{curve}.yaml:{entry}" if entry in catalog.entries() else f"{other}.py"
        advice = f"If it is your own, give `--op ./{own}`."
        error = unknown("operation", other, catalog.public_operations())
        raise InputError(f"GAPSBENCH_KERNEL names the {error} {advice}")
    return each(named or declared or default, user_operations.name_of)


def one_batch(text: str) -> int:
    first, *more = batch_sizes(text)
    if more:
        raise InputError(f"--batch takes one size, and {text} is several.")
    return first


def workload_for(text: str, operations: list[str]) -> Workload:
    workload = Workload.parse(text)
    used = {setting for name in operations for setting in workload.restricted_to(name).changes()}
    if unused := next((setting for setting in workload.changes() if setting not in used), None):
        raise InputError(f"{unused} changes none of these operations: see `list workloads`.")
    return workload
