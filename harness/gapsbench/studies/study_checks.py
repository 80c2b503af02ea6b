"""Checks that the keys of a study fit together, once each of them has been parsed."""

from typing import Self

from pydantic import model_validator

from gapsbench.catalog import catalog
from gapsbench.common.errors import InputError
from gapsbench.common.number_parsing import AUTO_BATCH, MAX_BATCH
from gapsbench.service.wire import served_operation
from gapsbench.studies.study import RowGroup, Study

_LIMITS = {"variants": 1024, "rows": 20_000, "cells": 500_000}
_NOT_WITH_ABLATION = {"variants", "groups", "libraries"}
_NOT_WITH_CLAIMS = {"operations", "workloads", "timing", "batch", "sass", "with_cpu", "threads"}
_NOT_WITH_CLAIMS |= _NOT_WITH_ABLATION
_NOT_WITH_SERVICE = {"timing", "batch", "cpu_batch", "libraries", "with_cpu", "threads", "claims"}
_NOT_WITH_SERVICE |= {"ladder", "leave_one_out", "each", "grid", "against", "ceiling", "energy"}
_VIEWS_WITH_ENERGY = ("sweep", "peak", "scaling", "latency", "breakdown", "ladder", "ablation")
_WORKLOADS_NOT_SERVED = {"fixed_key", "prepared_nonces", "hit_rate"}
# With fewer repetitions, even their whole range is no 97.5% confidence interval for the median.
_MIN_CLAIM_REPETITIONS = 7


class CheckedStudy(Study):
    @model_validator(mode="after")
    def _check(self) -> Self:
        self._check_keys_go_together()
        self._check_limits()  # This comes before the slow checks, which list all variants and rows.
        self._check_variants_differ()
        if self.service or any(group.service for group in self.groups):
            self._check_service()
        self._check_view()
        self._check_rows()
        if self.view == "threshold":
            self._check_threshold()
        return self

    def _check_keys_go_together(self) -> None:
        if self.claims:
            if other := min(self.model_fields_set & _NOT_WITH_CLAIMS, default=None):
                raise InputError(f"`claims:` say what to measure themselves: leave out `{other}:`.")
            if self.repetitions < _MIN_CLAIM_REPETITIONS:
                raise InputError(
                    f"`claims:` need at least {_MIN_CLAIM_REPETITIONS} `repetitions:`."
                )
            sizes = {size for claim in self.claims for size in (claim.batch, claim.over_batch)}
            if AUTO_BATCH in sizes and not self.cpu_only:
                raise InputError("a claim's `batch: auto` needs `cpu_only: true`.")
            if AUTO_BATCH in self.cpu_batch:
                raise InputError("`claims:` name their sizes: give `batch: auto` in each claim.")
            self.batch = [MAX_BATCH]
        if (key := self.ablation_key) and (others := self.model_fields_set & _NOT_WITH_ABLATION):
            raise InputError(f"`{key}:` makes the variants: leave out `{min(others)}:`.")
        if not self.operations and not self.groups and not any(c.operations for c in self.claims):
            raise InputError("a study needs `operations:`.")
        if not self.operations and "variants" in self.model_fields_set:
            raise InputError("`variants:` belongs to `operations:`; each group has its own.")

    def _check_limits(self) -> None:
        """Counts the rows without listing them, so that a huge study is refused at once."""
        own = len(self.variants) if self.operations else 0
        if self.ablation_key:
            own = self.variant_count()
        variants = own + len({variant for group in self.groups for variant in group.variants})
        timed = inspected = 0
        whole = RowGroup.model_construct(operations=self.operations, variants=[])
        for group in (whole, *self.groups):
            kernels = len(group.operations) * (len(group.variants) or own)
            kernels *= len(group.workloads or self.workloads)
            loads = sum(each.count for each in group.service or self.service) or 1
            timed += kernels * len(group.timing or self.timing) * loads
            inspected += kernels * len(group.sass or self.sass)
        timed += sum(len(claim.operations) * len(claim.points()) for claim in self.stored_claims())
        # Without a GPU, the CPU back end runs whether or not the study asks for it.
        engines = (1 + len(self.libraries)) * len(self.threads) + (1 if self.with_cpu else 0)
        rows = max(timed * engines, inspected)
        cells = timed * engines * max(len(self.batch), len(self.cpu_batch))
        for what, count in (("variants", variants), ("rows", rows), ("cells", cells)):
            if count > (limit := _LIMITS[what]):
                raise InputError(f"it has {count:,} {what}, and the limit is {limit:,}. Split it.")

    def _check_variants_differ(self) -> None:
        self.arms()  # Raises for a step that changes nothing.
        for number, claim in enumerate(self.claims, 1):
            if why := claim.why_no_ratio():
                raise InputError(f"claims, entry {number}: {why}")

    def _check_service(self) -> None:
        given = self.model_fields_set.union(*(group.model_fields_set for group in self.groups))
        if other := given & _NOT_WITH_SERVICE:
            raise InputError(f"`service:` does not go with `{min(other)}:`.")
        if "view" in given and self.view != "service":
            raise InputError(f"`service:` has its own view, not {self.view}.")
        self.view = "service"
        for row in self.rows():
            served_operation(row.operation)
            row.variant.require_our_kernels("`service:`")
            if not row.load:
                raise InputError("if one part of a study has `service:`, all need it.")
            if other := row.workload.changes().keys() & _WORKLOADS_NOT_SERVED:
                raise InputError(f"the service has no workload {min(other)}.")

    def _check_view(self) -> None:
        """Chooses the view if the study names none, and checks that it suits the rows."""
        if "view" not in self.model_fields_set and (self.claims or self.ablation_key):
            self.view = "claims" if self.claims else "ladder" if self.ladder else "ablation"
        rows = self.rows()
        issues = all(row.operation.startswith("issue.") for row in rows)
        on_gpu = not self.cpu_only and self.timing == ["kernel"]
        has_data = all(r.workload.payload_bytes(r.operation) and r.timing != "table" for r in rows)
        declared = [catalog.operations()[row.operation] for row in rows]
        has_curves = all(operation.curve or operation.library for operation in declared)
        needs = {
            "curves": (has_curves, "operations on pairing curves"),
            "bandwidth": (has_data, "operations on a message or on blocks, and no `table` timing"),
            "issue": (issues and on_gpu, "the GPU's kernel time, of the operations issue.*"),
            "ladder": (self.ladder, "`ladder:`"),
            "ablation": (self.ablation_key, "`each:`, `leave_one_out:`, `grid:` or `ladder:`"),
            "service": (all(row.load for row in rows), "`service:`"),
            "claims": (self.claims, "`claims:`"),
            "profile": (on_gpu, "the GPU's kernel time"),
        }
        if self.ceiling and self.view not in ("ladder", "ablation", "profile"):
            raise InputError("`ceiling:` needs the view ladder or ablation.")
        self.ceiling |= self.view == "profile"
        if self.energy and self.view not in _VIEWS_WITH_ENERGY:
            raise InputError(f"`energy:` needs one of the views {', '.join(_VIEWS_WITH_ENERGY)}.")
        met, what = needs.get(self.view, (True, ""))
        if not met:
            raise InputError(f"the view {self.view} needs {what}.")
        if self.claims and self.view != "claims":
            raise InputError(f"`claims:` have their own view, not {self.view}.")

    def _check_rows(self) -> None:
        rows = self.rows()
        for name in (*self.quick_operations, *self.cpu_operations):
            if name not in {row.operation for row in rows}:
                raise InputError(f"{name} is to be kept in a smaller run, but is not in the study.")
        asked = [*self.workloads, *(w for group in self.groups for w in group.workloads)]
        used = {setting for row in rows for setting in row.workload.changes()}
        if unused := next((s for w in asked for s in w.changes() if s not in used), None):
            raise InputError(f"{unused} changes none of these operations: see `list workloads`.")
        for row, against in rows.items():
            layout = row.workload.layout(row.operation)
            if row.timing == "table" and (layout.has_blocks or not layout.base.types):
                raise InputError(f"{row.operation} has no table to time.")
            if why := row.variant.why_lacking(layout.kernel):
                raise InputError(why)
            if self.energy and row.timing == "table":
                raise InputError("`energy:` is measured for batches, and not for a `table`.")
            library = catalog.operations()[row.operation].library
            if library and library not in self.libraries:
                raise InputError(f"only {library} has {row.operation}: add it to `libraries:`.")
            if against and against not in rows:
                raise InputError(
                    f"`against` names {against.operation} ({against.variant}), which the study "
                    f"does not measure there ({against.workload}, {row.timing})."
                )

    def _check_threshold(self) -> None:
        rows = self.rows()
        if self.cpu_only or not (self.with_cpu or self.libraries):
            raise InputError("a threshold needs the GPU, and `with_cpu: true` or `libraries:`.")
        if len({(row.operation, row.variant) for row in rows}) < len(rows):
            raise InputError("a threshold needs one workload and timing per operation.")
        for row in rows:
            if row.timing != "end_to_end":
                raise InputError("a threshold needs `timing: end_to_end`.")
            if catalog.operations()[row.operation].library:
                raise InputError(f"{row.operation} has no threshold: the GPU does not have it.")
