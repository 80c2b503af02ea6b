"""The key `claims` of a study, which states a paper's claims as ratios (docs/ablations.md)."""

import math
from itertools import product
from typing import Annotated

from pydantic import model_validator

from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.common.errors import InputError, choose
from gapsbench.common.number_parsing import MAX_BATCH
from gapsbench.common.yaml_models import (
    OR_JUST_ONE,
    Real,
    Text,
    Whole,
    YamlModel,
    one,
    one_or_more,
    within,
)
from gapsbench.results.schema import Claim, ClaimPoint, Timing
from gapsbench.studies.study_keys import OneOperation, OneVariant

_Size = Annotated[Whole, within(1, MAX_BATCH)]
_Bound = Annotated[Real, within(0, math.inf)]
_Timing = Annotated[Timing, one(lambda text: choose("timing", text, ["kernel", "end_to_end"]))]


class VariantRatio(YamlModel):
    of: OneVariant
    over: OneVariant


class WrittenClaim(YamlModel):
    text: Text
    source: Text = ""
    published: Text = ""
    operations: Annotated[list[str], one_or_more(catalog.operation_name)]
    timing: _Timing = "kernel"
    batch: _Size
    of: OneVariant = Variant("paper")
    over: OneVariant | None = None
    over_batch: _Size | None = None
    over_operation: OneOperation | None = None
    kernel_share: bool = False
    beats: Annotated[list[VariantRatio], OR_JUST_ONE] = []
    at_least: _Bound | None = None
    at_most: _Bound | None = None

    @model_validator(mode="after")
    def _check_testable(self) -> "WrittenClaim":
        if self.at_least is None and self.at_most is None:
            raise InputError("a claim needs `at_least:` or `at_most:`.")
        if self.at_most is not None and (self.at_least or 0) > self.at_most:
            raise InputError("`at_least:` is above `at_most:`.")
        if self.kernel_share == bool(self.over or self.over_batch or self.over_operation):
            raise InputError(
                "a claim needs either `kernel_share: true`, or what its throughput is divided by: "
                "`over:`, `over_batch:` or `over_operation:`."
            )
        if self.kernel_share and (self.timing != "end_to_end" or self.beats):
            raise InputError("`kernel_share:` needs `timing: end_to_end`, and no `beats:`.")
        if self.kernel_share and max(self.at_least or 0, self.at_most or 0) > 1:
            raise InputError("a share lies between 0 and 1: write 70% as 0.7.")
        return self

    def why_no_ratio(self) -> str | None:
        """Names two variants that the claim compares, if they act the same on an operation."""
        pairs = [(ratio.of, ratio.over) for ratio in self.beats]
        same_size = (self.over_batch or self.batch) == self.batch
        if same_size and not self.kernel_share and not self.over_operation:
            pairs.append((self.of, self.over or self.of))
        for (of, over), name in product(pairs, self.operations):
            if of.effect_on(name) == over.effect_on(name):
                return f"{of} and {over} are the same to {name}: there is no ratio."
        return None

    def stored(self) -> Claim:
        """The claim in the form that result files hold."""

        def point(variant: Variant) -> ClaimPoint:
            return ClaimPoint(variant=str(variant), batch=self.batch)

        over = ClaimPoint(
            operation=self.over_operation,
            variant=str(self.over or self.of),
            batch=self.over_batch or self.batch,
        )
        same = {"text", "source", "published", "operations", "timing", "at_least", "at_most"}
        return Claim(
            **self.model_dump(include=same),
            of=point(self.of),
            over=None if self.kernel_share else over,
            beats=[(point(ratio.of), point(ratio.over)) for ratio in self.beats],
        )
