"""A study: what to measure and how to show it. Its keys are described in docs/studies.md."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Annotated

from pydantic import Field, model_validator

from gapsbench.errors import InputError
from gapsbench.harness import catalog
from gapsbench.harness.claims import WrittenClaim
from gapsbench.harness.combinations import Combinations
from gapsbench.harness.layout import form_of
from gapsbench.harness.sizes import MAX_BATCH, batch_sizes
from gapsbench.harness.study_keys import (
    OR_JUST_ONE,
    Architectures,
    Keys,
    Libraries,
    OneOperation,
    OneVariant,
    Operations,
    PublishedTable,
    Sizes,
    Threads,
    Timings,
    Variants,
    Views,
    Whole,
    Workloads,
)
from gapsbench.harness.variant import Variant
from gapsbench.harness.workload import Workload
from gapsbench.records import Timing

_QUICK_LARGEST = {"cuda": 2**16, "cpu": 2**5}
_NOT_WITH_COMBINATIONS = {"variants", "groups", "libraries"}
_NOT_WITH_CLAIMS = {"operations", "workloads", "timing", "batch", "sass", "with_cpu", "threads"}
_NOT_WITH_CLAIMS |= _NOT_WITH_COMBINATIONS
_FEWEST_FOR_CLAIMS = 7  # Of fewer repetitions, not even the range holds the median at 97.5%.


@dataclass(frozen=True)
class Row:
    operation: str
    variant: Variant
    workload: Workload
    timing: Timing

    def names(self) -> tuple[str, str, str]:
        return self.operation, str(self.variant), str(self.workload)


class Baseline(Keys):
    operation: OneOperation
    variant: OneVariant


class Group(Keys):
    """Each of these operations in each of these variants. What it leaves out is the study's."""

    operations: Operations
    variants: Variants
    workloads: Workloads = []
    timing: Timings = []
    against: Baseline | None = None
    sass: Architectures = []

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


class Study(Combinations):
    title: str = ""
    variants: Variants = [Variant("paper"), Variant("best")]
    workloads: Workloads = [Workload()]
    groups: Annotated[list[Group], OR_JUST_ONE] = []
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
    published: PublishedTable = None
    sass: Architectures = []
    ceiling: bool = False
    claims: Annotated[list[WrittenClaim], OR_JUST_ONE] = []
    quick_operations: Operations = []
    cpu_operations: Operations = []

    @model_validator(mode="after")
    def _measures_something(self) -> "Study":
        if self.claims and (other := self.model_fields_set & _NOT_WITH_CLAIMS):
            raise InputError(
                f"`claims:` say what to measure themselves: leave out `{min(other)}:`."
            )
        if self.claims:
            if self.repetitions < _FEWEST_FOR_CLAIMS:
                raise InputError(f"`claims:` need at least {_FEWEST_FOR_CLAIMS} `repetitions:`.")
            self.batch = [MAX_BATCH]
        if self.combination and (other := self.model_fields_set & _NOT_WITH_COMBINATIONS):
            raise InputError(
                f"`{self.combination}:` makes the variants: leave out `{min(other)}:`."
            )
        if not self.operations and not self.groups and not self.claims:
            raise InputError("a study needs `operations:`.")
        if not self.operations and "variants" in self.model_fields_set:
            raise InputError("`variants:` belongs to `operations:`; each group has its own.")
        return self

    @model_validator(mode="after")
    def _has_a_fitting_view(self) -> "Study":
        if "view" not in self.model_fields_set and (self.claims or self.combination):
            self.view = "claims" if self.claims else "ladder" if self.ladder else "ablation"
        needs = {
            "ladder": (self.ladder, "`ladder:`"),
            "ablation": (self.combination, "`each:`, `leave_one_out:`, `grid:` or `ladder:`"),
            "claims": (self.claims, "`claims:`"),
            "profile": (not self.cpu_only and self.timing == ["kernel"], "the GPU's kernel time"),
        }
        if self.ceiling and self.view not in ("ladder", "ablation", "profile"):
            raise InputError("`ceiling:` needs the view ladder or ablation.")
        self.ceiling |= self.view == "profile"
        met, what = needs.get(self.view, (True, ""))
        if not met:
            raise InputError(f"the view {self.view} needs {what}.")
        if self.claims and self.view != "claims":
            raise InputError(f"`claims:` have their own view, not {self.view}.")
        return self

    @model_validator(mode="after")
    def _makes_sense(self) -> "Study":
        rows = self.rows()
        for name in (*self.quick_operations, *self.cpu_operations):
            if name not in {row.operation for row in rows}:
                raise InputError(f"{name} is to be kept in a smaller run, but is not in the study.")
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
        claimed = (row for row, _ in self._claimed())
        return dict.fromkeys(claimed) | dict(p for g in self._groups() for p in g.rows(self))

    def _groups(self) -> list[Group]:
        if self.combination:
            pairs = [([name], self.variants_of(name)) for name in self.operations]
        else:
            pairs = [(self.operations, self.variants)]
        return [Group.model_construct(operations=o, variants=v) for o, v in pairs] + self.groups

    def _claimed(self, largest: int = MAX_BATCH) -> Iterator[tuple[Row, int]]:
        """The cells of the claims that need no larger batch."""
        for claim in (written.stored() for written in self.claims):
            if all(point.batch <= largest for point in claim.points()):
                for name, point in product(claim.operations, claim.points()):
                    variant = Variant.parse(point.variant)
                    yield (
                        Row(point.operation or name, variant, Workload(), claim.timing),
                        point.batch,
                    )

    def own_batches(self, row: Row) -> list[int] | None:
        """Claims name their sizes. The study's largest is their limit."""
        sizes = {size for other, size in self._claimed(max(self.batch)) if other == row}
        return sorted(sizes) if self.claims else None

    def kept_operations(self, on_cpu: bool, quick: bool) -> set[str]:
        every = {row.operation for row in self.rows()}
        limits = [self.quick_operations] * quick + [self.cpu_operations] * on_cpu
        limits = [limit for limit in limits if limit]
        return every.intersection(*limits) or set(limits[0])

    def inspected(self, native: int) -> Iterator[tuple[str, Variant, Workload, int]]:
        """What it wants the SASS of, each with an architecture."""
        own = self.sass or [None] * (self.view == "sass" or self.ceiling)
        for group in self._groups():
            for (row, _), architecture in product(group.rows(self), group.sass or own):
                if not catalog.operations()[row.operation].library:
                    yield row.operation, row.variant, row.workload, architecture or native

    def backends(self, chosen: str) -> list[str]:
        """Where it runs, if the user has chosen `cuda` or `cpu`."""
        gpu = chosen == "cuda" and not self.cpu_only
        if self.view in ("sass", "profile"):
            return ["cuda"] * (gpu and self.view == "profile")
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
        if self.claims:
            return self.model_copy(update={"batch": [min(max(batch), _QUICK_LARGEST[backend])]})
        kept = sorted({small[(len(small) - 1) * i // 4] for i in range(5)})
        return self.model_copy(update={"batch": kept, "repetitions": min(self.repetitions, 3)})
