"""A study: what to measure and how to show it. Its keys are described in docs/studies.md."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Annotated, Literal, get_args

import yaml
from pydantic import BaseModel, BeforeValidator, Field, model_validator

from gapsbench import paths
from gapsbench.errors import InputError, choose, unknown
from gapsbench.harness import catalog
from gapsbench.harness.layout import form_of
from gapsbench.harness.sizes import batch_sizes, whole_number
from gapsbench.harness.variant import Variant
from gapsbench.harness.workload import Workload
from gapsbench.records import Published, Timing, View

PUBLISHED = "published.yaml"
_QUICK_LARGEST = {"cuda": 2**16, "cpu": 2**5}
_MAX_THREADS = 1024


def _text(parse: Callable[[str], object]) -> Callable[[object], object]:
    def checked(value: object) -> object:
        if isinstance(value, list | dict):
            raise InputError("expected one value here, not a list or a mapping.")
        return parse(str(value))

    return checked


def _one_or_more(parse: Callable[[str], object]) -> BeforeValidator:
    def each(value: object) -> list[object]:
        items = value if isinstance(value, list) else [value]
        if value in ("", []):
            raise InputError("give at least one.")
        return list(dict.fromkeys(map(_text(parse), items)))

    return BeforeValidator(each)


def _published(name: str) -> Published:
    """The numbers of `paper/table`, from that paper's published.yaml."""
    tables = {}
    for path in paths.CONFIGS.glob(f"*/{PUBLISHED}"):
        paper = yaml.safe_load(path.read_text(encoding="utf-8"))
        for table, content in paper["tables"].items():
            tables[f"{path.parent.name}/{table}"] = paper["machine"] | content
    return Published.model_validate(tables[choose("published table", name, sorted(tables))])


def _operation(text: str) -> str:
    return choose("operation", text, catalog.measurable_operations())


def _thread_count(text: str) -> int | str:
    if text.strip().lower() == "all":
        return "all"
    if not text.strip().isdecimal() or not 1 <= whole_number(text) <= _MAX_THREADS:
        raise InputError(f"give `all`, or a number from 1 to {_MAX_THREADS}: not '{text[:40]}'.")
    return whole_number(text)


Operations = Annotated[list[str], _one_or_more(_operation)]
Libraries = Annotated[list[str], _one_or_more(lambda t: choose("library", t, catalog.libraries()))]
Threads = Annotated[list[int | Literal["all"]], _one_or_more(_thread_count)]
Variants = Annotated[list[Variant], _one_or_more(Variant.parse)]
Workloads = Annotated[list[Workload], _one_or_more(Workload.parse)]
Timings = Annotated[list[Timing], _one_or_more(lambda t: choose("timing", t, get_args(Timing)))]
Views = Annotated[View, BeforeValidator(_text(lambda view: choose("view", view, get_args(View))))]
Sizes = Annotated[list[int], BeforeValidator(batch_sizes)]
Whole = Annotated[int, BeforeValidator(_text(whole_number))]


@dataclass(frozen=True)
class Row:
    operation: str
    variant: Variant
    workload: Workload
    timing: Timing

    def names(self) -> tuple[str, str, str]:
        return self.operation, str(self.variant), str(self.workload)


class _Keys(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: object) -> object:
        if not isinstance(data, dict):
            raise InputError("expected keys such as `operations:` and `variants:`.")
        for key in data:
            if key not in cls.model_fields:
                raise unknown("key", key, cls.model_fields)
        return data


class Baseline(_Keys):
    operation: Annotated[str, BeforeValidator(_text(catalog.operation_name))]
    variant: Annotated[Variant, BeforeValidator(_text(Variant.parse))]


class Group(_Keys):
    """Each of these operations in each of these variants. What it leaves out is the study's."""

    operations: Operations
    variants: Variants
    workloads: Workloads = []
    timing: Timings = []
    against: Baseline | None = None

    def rows(self, study: "Study") -> Iterator[tuple[Row, Row | None]]:
        """Each with the row that `against` makes its baseline."""
        workloads, timings = self.workloads or study.workloads, self.timing or study.timing
        for name, workload, variant, timing in product(
            self.operations, workloads, self.variants, timings
        ):
            row = Row(name, variant, workload.of(name), timing)
            baseline = None
            if other := self.against:
                shared = row.workload.of(other.operation)
                baseline = Row(other.operation, other.variant, shared, timing)
            yield row, baseline


class Study(_Keys):
    title: str = ""
    operations: Operations = []
    variants: Variants = [Variant("paper"), Variant("best")]
    workloads: Workloads = [Workload()]
    groups: list[Group] = []
    with_cpu: bool = False
    cpu_only: bool = False
    libraries: Libraries = []
    threads: Threads = [1]
    batch: Sizes = batch_sizes("2^0..2^20")
    cpu_batch: Sizes = []
    repetitions: Annotated[Whole, Field(ge=1, le=10_000)] = 10
    timing: Timings = ["kernel"]
    budget: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 5
    seed: Annotated[Whole, Field(lt=2**64)] = 1
    view: Views = "sweep"
    published: Annotated[Published | None, BeforeValidator(_text(_published))] = None

    @model_validator(mode="after")
    def _measures_something(self) -> "Study":
        if not self.operations and not self.groups:
            raise InputError("a study needs `operations:`.")
        if not self.operations and "variants" in self.model_fields_set:
            raise InputError("`variants:` belongs to `operations:`; each group has its own.")
        return self

    @model_validator(mode="after")
    def _makes_sense(self) -> "Study":
        rows = self.rows()
        asked = [*self.workloads, *(w for group in self.groups for w in group.workloads)]
        used = {setting for row in rows for setting in row.workload.changes()}
        if idle := next((s for w in asked for s in w.changes() if s not in used), None):
            raise InputError(f"{idle} changes none of these operations: see `list workloads`.")
        for row, against in rows.items():
            base = form_of(row.operation, row.workload.fixed_key).base
            if row.timing == "table" and not base.kinds:
                raise InputError(f"{row.operation} has no table to time.")
            library = catalog.operations()[row.operation].library
            if library and library not in self.libraries:
                raise InputError(f"only {library} has {row.operation}: add it to `libraries:`.")
            if against and against not in rows:
                raise InputError(
                    f"`against` names {against.operation} ({against.variant}), which the study "
                    f"does not measure there ({against.workload}, {row.timing})."
                )
        return self

    @model_validator(mode="after")
    def _has_rivals(self) -> "Study":
        if self.view != "threshold":
            return self
        rows = self.rows()
        if self.cpu_only or not (self.with_cpu or self.libraries):
            raise InputError("a threshold needs the GPU, and `with_cpu: true` or `libraries:`.")
        if len({row.operation for row in rows}) < len(rows):
            raise InputError("a threshold needs one variant, workload and timing per operation.")
        for row in rows:
            if row.timing != "end_to_end":
                raise InputError("a threshold needs `timing: end_to_end`.")
            if catalog.operations()[row.operation].library:
                raise InputError(f"{row.operation} has no threshold: the GPU does not have it.")
        return self

    def rows(self) -> dict[Row, Row | None]:
        own = Group.model_construct(operations=self.operations, variants=self.variants)
        return dict(pair for group in [own, *self.groups] for pair in group.rows(self))

    def backends(self, chosen: str) -> list[str]:
        """Where it runs, if the user has chosen `cuda` or `cpu`."""
        gpu = chosen == "cuda" and not self.cpu_only
        return ["cuda"] * gpu + ["cpu"] * (self.with_cpu or not gpu) + self.libraries

    def rows_on(self, backend: str) -> dict[Row, Row | None]:
        """A library has no variants, and its tables are not timed."""
        rows = self.rows().items()
        here = {
            row: against
            for row, against in rows
            if catalog.operations()[row.operation].library in (None, backend)
        }
        if backend not in self.libraries:
            return here
        timed = (pair for pair in here.items() if pair[0].timing != "table")
        return {replace(row, variant=Variant(backend)): against for row, against in timed}

    def thread_counts(self, backend: str, cores: int) -> list[int]:
        counts = [cores if count == "all" else count for count in self.threads]
        return [1] if backend == "cuda" else list(dict.fromkeys(counts))

    def sized(self, backend: str, quick: bool) -> "Study":
        """The study as it runs on a back end."""
        backend = backend if backend == "cuda" else "cpu"
        batch = self.cpu_batch if backend == "cpu" and self.cpu_batch else self.batch
        if not quick:
            return self.model_copy(update={"batch": batch})
        small = [size for size in batch if size <= _QUICK_LARGEST[backend]] or batch[:1]
        kept = sorted({small[(len(small) - 1) * i // 4] for i in range(5)})
        return self.model_copy(update={"batch": kept, "repetitions": min(self.repetitions, 3)})
