"""The key `claims`, which states a paper's claims as ratios (docs/reference/study-keys.md)."""

import math
from itertools import product
from typing import Annotated

from pydantic import BeforeValidator, model_validator

from gapsbench.catalog.variant import Variant
from gapsbench.common.errors import InputError, choose
from gapsbench.common.yaml_models import (
    OR_JUST_ONE,
    Real,
    Text,
    YamlModel,
    one,
    one_or_more,
    within,
)
from gapsbench.inputs import user_curves
from gapsbench.inputs.workload import Workload
from gapsbench.results.schema import Claim, ClaimPoint, Timing
from gapsbench.studies.study_keys import OneOperation, OneVariant, Variants, cpu_sizes

# A published speed-up is matched by a gain between three quarters and four thirds of its own.
_GAIN_TOLERANCE = 4 / 3

_Bound = Annotated[Real, within(0, math.inf)]
_Timing = Annotated[Timing, one(lambda text: choose("timing", text, ["kernel", "end_to_end"]))]
_Workload = Annotated[Workload, one(Workload.parse)]


def _size(written: object) -> int:
    sizes = cpu_sizes(written)
    if len(sizes) > 1:
        raise InputError("give one size.")
    return sizes[0]


_Size = Annotated[int, BeforeValidator(_size)]


def _scaled(ratio: float, factor: float) -> float:
    """Scales a speed-up's gain up or down, as `factor` says. A slowdown counts by its inverse."""
    return 1 + (ratio - 1) * factor if ratio >= 1 else 1 / _scaled(1 / ratio, 1 / factor)


class VariantRatio(YamlModel):
    of: OneVariant
    over: OneVariant


class WrittenClaim(YamlModel):
    text: Text
    source: Text = ""
    published: Text = ""
    reading: Text = ""
    not_testable: Text = ""
    operations: Annotated[list[str], one_or_more(user_curves.operation_name)] = []
    timing: _Timing = "kernel"
    batch: _Size = 1
    workload: _Workload = Workload()
    of: OneVariant = Variant("paper")
    over: Variants = []
    over_batch: _Size | None = None
    over_operation: OneOperation | None = None
    over_workload: _Workload | None = None
    over_cpu: bool = False
    kernel_share: bool = False
    beats: Annotated[list[VariantRatio], OR_JUST_ONE] = []
    about: Annotated[list[Annotated[Real, within(1e-6, 1e6)]], OR_JUST_ONE] = []
    at_least: _Bound | None = None
    at_most: _Bound | None = None

    @model_validator(mode="after")
    def _check_testable(self) -> "WrittenClaim":
        if self.not_testable and not self.operations:
            return self
        if not self.operations or "batch" not in self.model_fields_set:
            raise InputError("a claim needs `operations:` and `batch:`, or `not_testable:`.")
        if bool(self.about) == (self.at_least is not None or self.at_most is not None):
            raise InputError("a claim needs `at_least:` or `at_most:`, or else `about:`.")
        if self.at_most is not None and (self.at_least or 0) > self.at_most:
            raise InputError("`at_least:` is above `at_most:`.")
        if self.kernel_share == bool(self.over or self._changes_the_work()):
            raise InputError(
                "a claim needs either `kernel_share: true`, or what its throughput is divided by: "
                "`over:`, `over_batch:`, `over_operation:`, `over_workload:` or `over_cpu:`."
            )
        if self.kernel_share and (self.timing != "end_to_end" or self.beats or self.about):
            raise InputError(
                "`kernel_share:` needs `timing: end_to_end`, and no `beats:` or `about:`."
            )
        if self.kernel_share and max(self.at_least or 0, self.at_most or 0) > 1:
            raise InputError("a share lies between 0 and 1: write 70% as 0.7.")
        for workload, name in product(
            filter(None, [self.workload, self.over_workload]), self.operations
        ):
            if workload.restricted_to(name) != workload:
                raise InputError(f"{workload} does not change {name}: see `list workloads`.")
        return self

    def _changes_the_work(self) -> bool:
        """Whether the ratio's two cells differ in more than their variants."""
        other_batch = self.over_batch not in (None, self.batch)
        other_workload = self.over_workload not in (None, self.workload)
        return bool(other_batch or other_workload or self.over_operation or self.over_cpu)

    def why_no_ratio(self) -> str | None:
        """Names two variants that the claim compares, if they act the same on an operation."""
        pairs = [(ratio.of, ratio.over) for ratio in self.beats]
        if not self._changes_the_work():
            pairs += [(self.of, over) for over in self.over]
        for (of, over), name in product(pairs, self.operations):
            if of.effect_on(name) == over.effect_on(name):
                return f"{of} and {over} are the same to {name}: there is no ratio."
        return None

    def stored(self, of_a_cpu: bool) -> Claim:
        """The claim in the form that result files hold."""

        def point(variant: Variant) -> ClaimPoint:
            return ClaimPoint(variant=str(variant), batch=self.batch, workload=str(self.workload))

        over, *rivals = (
            ClaimPoint(
                operation=self.over_operation,
                variant=str(variant),
                batch=self.over_batch or self.batch,
                workload=str(self.over_workload or self.workload),
                on_cpu=self.over_cpu,
            )
            for variant in self.over or [self.of]
        )
        same = {"text", "source", "reading", "not_testable", "operations", "timing"}
        about = self.about
        return Claim(
            **self.model_dump(include=same),
            published=self.published or " to ".join(f"{ratio:g}" for ratio in about),
            at_least=_scaled(min(about), 1 / _GAIN_TOLERANCE) if about else self.at_least,
            at_most=_scaled(max(about), _GAIN_TOLERANCE) if about else self.at_most,
            of=point(self.of),
            over=None if self.kernel_share else over,
            rivals=rivals,
            beats=[(point(ratio.of), point(ratio.over)) for ratio in self.beats],
            of_a_cpu=of_a_cpu,
        )
