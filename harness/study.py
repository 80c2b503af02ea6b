"""A study: what to measure and how to show it. Its keys are described in docs/studies.md."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Annotated, get_args

import yaml
from pydantic import BaseModel, BeforeValidator, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from gapsbench import paths
from gapsbench.errors import InputError, choose, unknown
from gapsbench.harness import catalog, yaml_text
from gapsbench.harness.layout import form_of
from gapsbench.harness.sizes import batch_sizes, whole_number
from gapsbench.harness.variant import Variant
from gapsbench.harness.workload import Workload
from gapsbench.records import Published, Timing, View

_PUBLISHED = "published.yaml"
_QUICK_LARGEST = {"cuda": 2**16, "cpu": 2**5}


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
    for path in paths.CONFIGS.glob(f"*/{_PUBLISHED}"):
        paper = yaml.safe_load(path.read_text(encoding="utf-8"))
        for table, content in paper["tables"].items():
            tables[f"{path.parent.name}/{table}"] = paper["machine"] | content
    return Published.model_validate(tables[choose("published table", name, sorted(tables))])


Operations = Annotated[list[str], _one_or_more(catalog.operation_name)]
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
            if against and against not in rows:
                raise InputError(
                    f"`against` names {against.operation} ({against.variant}), which the study "
                    f"does not measure there ({against.workload}, {row.timing})."
                )
        return self

    def rows(self) -> dict[Row, Row | None]:
        own = Group.model_construct(operations=self.operations, variants=self.variants)
        return dict(pair for group in [own, *self.groups] for pair in group.rows(self))

    def sized(self, backend: str, quick: bool) -> "Study":
        """The study as it runs on a back end."""
        batch = self.cpu_batch if backend == "cpu" and self.cpu_batch else self.batch
        if not quick:
            return self.model_copy(update={"batch": batch})
        small = [size for size in batch if size <= _QUICK_LARGEST[backend]] or batch[:1]
        kept = sorted({small[(len(small) - 1) * i // 4] for i in range(5)})
        return self.model_copy(update={"batch": kept, "repetitions": min(self.repetitions, 3)})


def _explain(error: ErrorDetails) -> str:
    where = ", ".join(f"entry {p + 1}" if isinstance(p, int) else p for p in error["loc"])
    message = str(error.get("ctx", {}).get("error", error["msg"] + "."))
    return f"{where}: {message}" if where else message


def load(path: Path) -> Study:
    try:
        return Study.model_validate(yaml_text.load(path))
    except ValidationError as error:
        raise InputError("\n".join(f"{path}: {_explain(e)}" for e in error.errors())) from error


def built_in() -> dict[str, Path]:
    files = sorted(path for path in paths.CONFIGS.glob("*/*.yaml") if path.name != _PUBLISHED)
    return {f"{path.parent.name}/{path.stem}": path for path in files}


def _files(request: str) -> dict[str, Path]:
    known, key = built_in(), request.strip().lower().rstrip("/")
    if named := {name: path for name, path in known.items() if key in (name, name.split("/")[0])}:
        return named
    path = Path(request)
    if path.is_file() or path.suffix.lower() in (".yaml", ".yml"):
        ours = {name: file for name, file in known.items() if file.resolve() == path.resolve()}
        return ours or {path.stem.strip(". ") or "study": path}
    raise unknown("study", request, sorted({*known, *(name.split("/")[0] for name in known)}))


def resolve(requests: Sequence[str]) -> dict[str, Study]:
    """Studies by name, from papers (`gaps`), tables (`gaps/table4`) and paths."""
    files: dict[str, Path] = {}
    for request in requests:
        for name, path in _files(request).items():
            if files.setdefault(name, path).resolve() != path.resolve():
                raise InputError(f"{files[name]} and {path} would both be '{name}'. Rename one.")
    return {name: load(path) for name, path in files.items()}
