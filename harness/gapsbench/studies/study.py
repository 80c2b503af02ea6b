"""The class Study, which expands a study file (docs/reference/study-keys.md) into its rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Annotated

from gapsbench.catalog import catalog, user_code
from gapsbench.catalog.variant import Variant
from gapsbench.common.number_parsing import AUTO_BATCH, MAX_BATCH, batch_sizes
from gapsbench.common.yaml_models import OR_JUST_ONE, Seconds, Text, Whole, YamlModel, within
from gapsbench.inputs.record_layout import kernel_layout
from gapsbench.inputs.workload import Workload
from gapsbench.results.schema import Claim, ClaimPoint, Load, Timing
from gapsbench.studies.ablations import Ablation
from gapsbench.studies.claims import WrittenClaim
from gapsbench.studies.service_loads import Loads
from gapsbench.studies.study_keys import (
    Architectures,
    CpuSizes,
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
    Workloads,
)

# The views that need a GPU, each with the reason.
GPU_ONLY_VIEWS = {"profile": "profiles a GPU", "issue": "times the instructions of a GPU"}

_QUICK_MAX_BATCH = {"cuda": 2**16, "cpu": 2**5}
_QUICK_AUTO_BATCH = 16
_QUICK_REPETITIONS = 3


@dataclass(frozen=True)
class Row:
    """What one row of a study's table measures, at each batch size."""

    operation: str
    variant: Variant
    workload: Workload
    timing: Timing
    load: Load | None = None

    def runs_on(self, backend: str) -> bool:
        """A whole kernel has only one of the two back ends."""
        kernel = self.variant.whole_kernel
        return kernel is None or kernel.backend == backend

    def names(self) -> tuple[str, str, str]:
        return self.operation, str(self.variant), str(self.workload)


class Against(YamlModel):
    """The operation and variant that the speed-ups of a group refer to."""

    operation: OneOperation
    variant: OneVariant


class RowGroup(YamlModel):
    """An entry of `groups`. For a key that the entry leaves out, the study's value applies."""

    operations: Operations
    variants: Variants
    workloads: Workloads = []
    timing: Timings = []
    against: Against | None = None
    sass: Architectures = []
    service: Annotated[list[Loads], OR_JUST_ONE] = []

    def rows(self, study: "Study") -> Iterator[tuple[Row, Row | None]]:
        """Yields each row of the group, paired with the row that `against` names for it."""
        workloads, timings = self.workloads or study.workloads, self.timing or study.timing
        loads: list[Load | None] = [
            load for own in self.service or study.service for load in own.each(self.operations)
        ]
        for name, workload, variant, timing, load in product(
            self.operations, workloads, self.variants, timings, loads or [None]
        ):
            workload = workload.restricted_to(name)
            row = Row(name, variant, workload, "service" if load else timing, load)
            baseline = None
            if other := self.against:
                shared = workload.restricted_to(other.operation)
                baseline = Row(other.operation, other.variant, shared, timing)
            yield row, baseline


class Study(Ablation):
    never_empty = ("quick_operations", "cpu_operations")

    title: Text = ""
    variants: Variants = [Variant("paper"), Variant("best")]
    workloads: Workloads = [Workload()]
    groups: Annotated[list[RowGroup], OR_JUST_ONE] = []
    with_cpu: bool = False
    cpu_only: bool = False
    libraries: Libraries = []
    threads: Threads = [1]
    batch: Sizes = batch_sizes("2^0..2^20")
    cpu_batch: CpuSizes = []
    repetitions: Annotated[Whole, within(1, 10_000)] = 10
    timing: Timings = ["kernel"]
    budget: Seconds = 5
    seed: Annotated[Whole, within(0, 2**64 - 1)] = 1
    view: Views = "sweep"
    published: PublishedTable = None
    sass: Architectures = []
    ceiling: bool = False
    energy: bool = False
    claims: Annotated[list[WrittenClaim], OR_JUST_ONE] = []
    service: Annotated[list[Loads], OR_JUST_ONE] = []
    quick_operations: Operations = []
    cpu_operations: Operations = []
    full_run_only: bool = False

    def rows(self) -> dict[Row, Row | None]:
        """Maps each row to the row that its speed-up refers to, if a group names one."""
        claimed = (row for row, _ in self._claim_cells())
        return dict.fromkeys(claimed) | dict(p for g in self._groups() for p in g.rows(self))

    def _groups(self) -> list[RowGroup]:
        if self.ablation_key:
            pairs = [([name], self.variants_of(name)) for name in self.operations]
        else:
            pairs = [(self.operations, self.variants)]
        return [RowGroup.model_construct(operations=o, variants=v) for o, v in pairs] + self.groups

    def stored_claims(self) -> list[Claim]:
        return [claim.stored(of_a_cpu=self.cpu_only) for claim in self.claims]

    def _claim_cells(self, largest: int = MAX_BATCH) -> Iterator[tuple[Row, ClaimPoint]]:
        """Yields the rows and points of the claims that need no batch above `largest`."""
        for claim in self.stored_claims():
            if all(point.batch <= largest for point in claim.points()):
                for name, point in product(claim.operations, claim.points()):
                    with user_code.relative_to(Path()):  # A stored claim has the files' labels.
                        variant = Variant.parse(point.variant)
                    workload = Workload.parse(point.workload)
                    yield Row(point.operation or name, variant, workload, claim.timing), point

    def fixed_batches(self, row: Row, on_cpu: bool | None = None) -> list[int] | None:
        """The sizes that a load or the claims fix for a row. None if the row takes `batch`.

        In a run on a GPU, `on_cpu` says which back end's share of the claims is meant.
        """
        if row.load:
            return [row.load.packing]
        points = (point for other, point in self._claim_cells(max(self.batch)) if other == row)
        sizes = {point.batch for point in points if on_cpu in (None, point.on_cpu)}
        return sorted(sizes) if self.claims else None

    def kept_operations(self, on_cpu: bool, quick: bool) -> set[str]:
        """The operations that `quick_operations` and `cpu_operations` leave in the run."""
        every = {row.operation for row in self.rows()}
        limits = []
        if quick and self.quick_operations:
            limits.append(self.quick_operations)
        if on_cpu and self.cpu_operations:
            limits.append(self.cpu_operations)
        return every.intersection(*limits) or set(limits[0])  # Never empty.

    def sass_rows(self, native: int) -> Iterator[tuple[str, Variant, Workload, int]]:
        """Yields the kernels whose SASS the study counts, each with an architecture."""
        own = self.sass or ([None] if self.view == "sass" or self.ceiling else [])
        for group in self._groups():
            for (row, _), architecture in product(group.rows(self), group.sass or own):
                if not catalog.operations()[row.operation].library:
                    yield row.operation, row.variant, row.workload, architecture or native

    def backends(self, chosen: str) -> list[str]:
        """The back ends and libraries that the study runs on, if the user chose `cuda` or `cpu`."""
        gpu = chosen == "cuda" and not self.cpu_only
        if self.view in ("sass", *GPU_ONLY_VIEWS):
            return ["cuda"] if gpu and self.view != "sass" else []
        if not gpu:
            return ["cpu", *self.libraries]
        needs_cpu = self.with_cpu or not all(row.runs_on("cuda") for row in self.rows())
        needs_cpu |= any(claim.over_cpu for claim in self.claims)
        return ["cuda", "cpu", *self.libraries] if needs_cpu else ["cuda", *self.libraries]

    def rows_on(self, backend: str) -> dict[Row, Row | None]:
        """The rows on one back end or library. A library has no variants, nor a `table` timing."""
        offered = [n for n, op in catalog.operations().items() if op.library in (None, backend)]
        here = {row: against for row, against in self.rows().items() if row.operation in offered}
        if self.view == "bandwidth" and backend != "cuda":  # A CPU's two timings are the same.
            here = {replace(row, timing="end_to_end"): None for row in here}
        if self.view == "service" and backend != "cuda":
            here = {replace(row, load=row.load and row.load.without_gpu()): None for row in here}
        if backend not in self.libraries:
            return {row: against for row, against in here.items() if row.runs_on(backend)}
        library, operations = catalog.libraries()[backend], catalog.operations()
        own = [row for row in here if library.has_curve_of(operations[row.operation])]
        here = {row: here[row] for row in own or here}  # With none, its rows say "not measured".
        timed = (pair for pair in here.items() if pair[0].timing != "table")
        return {replace(row, variant=Variant(backend)): against for row, against in timed}

    def has_copy_ceiling(self) -> bool:
        """Whether the study also times plain copies, whose rate bounds that of SM4 end to end."""
        timed = (row.operation for row in self.rows() if row.timing == "end_to_end")
        return self.view == "bandwidth" and any(kernel_layout(name).has_blocks for name in timed)

    def thread_counts(self, backend: str, cores: int) -> list[int]:
        counts = [cores if count == "all" else count for count in self.threads]
        return [1] if backend == "cuda" else list(dict.fromkeys(counts))

    def for_backend(self, backend: str, quick: bool) -> "Study":
        """A copy of the study with the sizes of this back end, cut down if the run is quick."""
        backend = backend if backend == "cuda" else "cpu"
        batch = self.cpu_batch if backend == "cpu" and self.cpu_batch else self.batch
        if not quick:
            return self.model_copy(update={"batch": batch})
        if batch == [AUTO_BATCH]:
            batch = [_QUICK_AUTO_BATCH]
        small = [size for size in batch if size <= _QUICK_MAX_BATCH[backend]] or batch[:1]
        if self.claims:
            return self.model_copy(update={"batch": [min(max(batch), _QUICK_MAX_BATCH[backend])]})
        # A quick run keeps up to five sizes, spread evenly from the smallest to the largest.
        kept = sorted({small[(len(small) - 1) * i // 4] for i in range(5)})
        changes = _quick_loads(self.service)
        changes["groups"] = [g.model_copy(update=_quick_loads(g.service)) for g in self.groups]
        changes |= {"batch": kept, "repetitions": min(self.repetitions, _QUICK_REPETITIONS)}
        return self.model_copy(update=changes)


def _quick_loads(service: list[Loads]) -> dict[str, object]:
    return {"service": [loads.quick() for loads in service]}
