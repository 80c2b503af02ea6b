"""What a study must meet as a whole, once each of its keys has been read."""

from typing import Self

from pydantic import model_validator

from gapsbench.catalog import catalog
from gapsbench.common.errors import InputError
from gapsbench.common.number_parsing import MAX_BATCH
from gapsbench.service.wire import served_operation
from gapsbench.studies.study import Group, Study

MAX_VARIANTS = 1024
MAX_ROWS = 20_000
MAX_CELLS = 500_000

_NOT_WITH_COMBINATIONS = {"variants", "groups", "libraries"}
_NOT_WITH_CLAIMS = {"operations", "workloads", "timing", "batch", "sass", "with_cpu", "threads"}
_NOT_WITH_CLAIMS |= _NOT_WITH_COMBINATIONS
_NOT_WITH_SERVICE = {"timing", "batch", "cpu_batch", "libraries", "with_cpu", "threads", "claims"}
_NOT_WITH_SERVICE |= {"ladder", "leave_one_out", "each", "grid", "against", "ceiling"}
_FEWEST_FOR_CLAIMS = 7  # Of fewer repetitions, not even the range holds the median at 97.5%.


class CheckedStudy(Study):
    @model_validator(mode="after")
    def _measures_something(self) -> Self:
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
    def _is_within_limits(self) -> Self:
        """Counted without listing the rows, so that a huge study is refused at once."""
        own = len(self.variants) if self.operations else 0
        if self.combination:
            own = self.most_variants()
        variants = own + len({variant for group in self.groups for variant in group.variants})
        timed = inspected = 0
        whole = Group.model_construct(operations=self.operations, variants=[])
        for group in (whole, *self.groups):
            kernels = len(group.operations) * (len(group.variants) or own)
            kernels *= len(group.workloads or self.workloads)
            loads = sum(each.count for each in group.service or self.service) or 1
            timed += kernels * len(group.timing or self.timing) * loads
            inspected += kernels * len(group.sass or self.sass)
        timed += sum(len(claim.operations) * (2 + 2 * len(claim.beats)) for claim in self.claims)
        # Without a GPU, the CPU back end runs whether or not the study asks for it.
        engines = (1 + len(self.libraries)) * len(self.threads) + (1 if self.with_cpu else 0)
        rows = max(timed * engines, inspected)
        cells = timed * engines * max(len(self.batch), len(self.cpu_batch))
        counts = {"variants": variants, "rows": rows, "cells": cells}
        for (what, count), limit in zip(
            counts.items(), (MAX_VARIANTS, MAX_ROWS, MAX_CELLS), strict=True
        ):
            if count > limit:
                raise InputError(f"it has {count:,} {what}, and the limit is {limit:,}. Split it.")
        return self

    @model_validator(mode="after")
    def _compares_different_code(self) -> Self:
        """This check is slow, so it comes after that of the limits."""
        self.arms()
        for number, claim in enumerate(self.claims, 1):
            if lack := claim.lack_of_ratio():
                raise InputError(f"claims, entry {number}: {lack}")
        return self

    @model_validator(mode="after")
    def _can_be_served(self) -> Self:
        if not self.service and not any(group.service for group in self.groups):
            return self
        given = self.model_fields_set.union(*(group.model_fields_set for group in self.groups))
        if other := given & _NOT_WITH_SERVICE:
            raise InputError(f"`service:` does not go with `{min(other)}:`.")
        if "view" in given and self.view != "service":
            raise InputError(f"`service:` has its own view, not {self.view}.")
        self.view = "service"
        for row in self.rows():
            served_operation(row.operation)
            if not row.load:
                raise InputError("if one part of a study has `service:`, all need it.")
            if other := row.workload.changes().keys() & {
                "fixed_key",
                "prepared_nonces",
                "hit_rate",
            }:
                raise InputError(f"the service has no workload {min(other)}.")
        return self

    @model_validator(mode="after")
    def _has_a_fitting_view(self) -> Self:
        if "view" not in self.model_fields_set and (self.claims or self.combination):
            self.view = "claims" if self.claims else "ladder" if self.ladder else "ablation"
        issues = all(row.operation.startswith("issue.") for row in self.rows())
        on_gpu = not self.cpu_only and self.timing == ["kernel"]
        has_data = all(
            row.workload.payload_bytes(row.operation) and row.timing != "table"
            for row in self.rows()
        )
        needs = {
            "bandwidth": (has_data, "operations on a message or on blocks, and no `table` timing"),
            "issue": (issues and on_gpu, "the GPU's kernel time, of the operations issue.*"),
            "ladder": (self.ladder, "`ladder:`"),
            "ablation": (self.combination, "`each:`, `leave_one_out:`, `grid:` or `ladder:`"),
            "service": (all(row.load for row in self.rows()), "`service:`"),
            "claims": (self.claims, "`claims:`"),
            "profile": (on_gpu, "the GPU's kernel time"),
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
    def _makes_sense(self) -> Self:
        rows = self.rows()
        for name in (*self.quick_operations, *self.cpu_operations):
            if name not in {row.operation for row in rows}:
                raise InputError(f"{name} is to be kept in a smaller run, but is not in the study.")
        asked = [*self.workloads, *(w for group in self.groups for w in group.workloads)]
        used = {setting for row in rows for setting in row.workload.changes()}
        if idle := next((s for w in asked for s in w.changes() if s not in used), None):
            raise InputError(f"{idle} changes none of these operations: see `list workloads`.")
        for row, against in rows.items():
            layout = row.workload.layout(row.operation)
            if row.timing == "table" and (layout.has_blocks or not layout.base.types):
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
    def _has_rivals(self) -> Self:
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
