"""The keys that derive a study's variants from a base: ladder, leave_one_out, each and grid."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, model_validator

from gapsbench.catalog import catalog
from gapsbench.catalog.catalog import Value
from gapsbench.catalog.variant import (
    Changes,
    Variant,
    format_changes,
    parse_change,
    parse_changes,
    split_terms,
)
from gapsbench.common.errors import InputError, choose
from gapsbench.common.number_parsing import split_list
from gapsbench.common.yaml_models import YamlModel
from gapsbench.host.toolchain import BACKENDS
from gapsbench.results.schema import Arm
from gapsbench.studies.study_keys import OneVariant, Operations

_KEYS = ("ladder", "leave_one_out", "each", "grid")
_MAX_GRID = 256
_MAX_STEPS = 256


def _steps(written: object) -> list[Changes]:
    entries = written if isinstance(written, list) else [written]
    if any(isinstance(entry, list | dict) for entry in entries):
        raise InputError("give a list of steps, such as [arith=ptx, unroll=fq].")
    items = split_list(entries)
    if len(items) > _MAX_STEPS:
        raise InputError(f"it has {len(items):,} steps, and the limit is {_MAX_STEPS}.")
    return [parse_changes(split_terms(item.lstrip("+")), f"the step '{item}'") for item in items]


def _axes(written: object) -> dict[str, list[Value]]:
    """Reads a list of switches, or a mapping from each switch to some of its values or to `all`."""
    chosen = written if isinstance(written, dict) else dict.fromkeys(split_list(written), "all")
    axes = {}
    for name, some in chosen.items():
        switch = choose("switch", name, catalog.switches())
        if not some:
            raise InputError(f"give {switch} at least one value.")
        values = split_list(some)
        if [value.lower() for value in values] == ["all"]:
            axes[switch] = catalog.switches()[switch].values
        else:
            axes[switch] = list(dict.fromkeys(parse_change(switch, value)[1] for value in values))
    return axes


_Steps = Annotated[list[Changes], BeforeValidator(_steps)]
_Axes = Annotated[dict[str, list[Value]], BeforeValidator(_axes)]


class _Arm(NamedTuple):
    """One row of an ablation's table: a variant, and the variant that its speed-up is over."""

    section: str
    label: str
    variant: Variant
    over: Variant | None = None

    def stored(self) -> Arm:
        over = str(self.over) if self.over else None
        return Arm(section=self.section, label=self.label, variant=str(self.variant), over=over)


class Ablation(YamlModel):
    """The part of a study that derives variants from `base` (docs/reference/study-keys.md)."""

    operations: Operations = []
    base: OneVariant = Variant("paper")
    ladder: _Steps = []
    leave_one_out: _Steps = []
    each: _Axes = {}
    grid: _Axes = {}

    @property
    def ablation_key(self) -> str | None:
        """Which of the four keys the study has, if any."""
        return next((key for key in _KEYS if getattr(self, key)), None)

    @model_validator(mode="after")
    def _check_keys(self) -> "Ablation":
        if len(given := [key for key in _KEYS if getattr(self, key)]) > 1:
            raise InputError(f"a study has `{given[0]}:` or `{given[1]}:`, not both.")
        if not given and "base" in self.model_fields_set:
            raise InputError(f"`base:` needs one of {', '.join(f'`{key}:`' for key in _KEYS)}.")
        self.base.require_our_kernels("`base:`")
        if given and not self.operations:
            raise InputError(f"`{given[0]}:` needs `operations:`.")
        if self.grid and (size := self.variant_count()) > _MAX_GRID:
            raise InputError(f"this grid has {size:,} variants, and the limit is {_MAX_GRID}.")
        return self

    def variant_count(self) -> int:
        """Counts the variants as written, without the slow search for those that change nothing."""
        if self.grid:
            return math.prod(map(len, self.grid.values()))
        return 1 + len(self.ladder or self.leave_one_out) + sum(map(len, self.each.values()))

    def arms(self) -> list[Arm]:
        return [arm.stored() for arm in self._arms_and_remarks[0]]

    def caveats(self, backend: str) -> list[str]:
        """Says what a grid leaves out, and which varied switches this back end does not read."""
        arms, remarks = self._arms_and_remarks
        varied = {switch for arm in arms for switch, _ in arm.variant.changes}
        declared = catalog.switches().items()
        unread = [k for k, s in declared if k in varied and backend not in (s.backends or BACKENDS)]
        if unread:
            return [*remarks, f"The {backend} back end does not read {', '.join(unread)}."]
        return remarks

    def variants_of(self, operation: str) -> list[Variant]:
        """The variants that act differently on this operation. A ladder keeps all of its steps."""
        distinct: dict[str, Variant] = {}
        for arm in self._arms_and_remarks[0]:
            key = arm.variant if self.ladder else arm.variant.effect_on(operation)
            distinct.setdefault(repr(key), arm.variant)
        return list(distinct.values())

    @cached_property
    def _arms_and_remarks(self) -> tuple[list[_Arm], list[str]]:
        if self.grid:
            return self._grid()
        if self.ladder:
            return list(self._ladder()), []
        return list(self._leave_one_out() if self.leave_one_out else self._each()), []

    def _has_effect(self, switch: str, variant: Variant) -> bool:
        return any(switch in found for name in self.operations for found in variant.effect_on(name))

    def _differs(self, a: Variant, b: Variant) -> bool:
        return any(a.effect_on(name) != b.effect_on(name) for name in self.operations)

    def _why_no_effect(self, switch: str) -> str:
        families = (catalog.operations()[name].family for name in self.operations)
        if not any(switch in catalog.switches_read(*pair) for pair in product(families, BACKENDS)):
            return f"none of the operations reads {switch}"
        declared = catalog.switches()[switch].needs
        needs = (f"{k}={' or '.join(map(str, values))}" for k, values in declared.items())
        return f"{switch} has an effect only with {' and '.join(needs)}"

    def _require_effect(self, step: Changes, before: Variant) -> None:
        after, text = before.changed(step), format_changes(step)
        for switch, _ in step:
            if not self._has_effect(switch, after):
                raise InputError(f"{text} changes nothing: {self._why_no_effect(switch)}.")
        if not self._differs(before, after):
            raise InputError(f"{text} changes nothing: {before} has it already.")

    def _against_base(self, section: str, steps: list[Changes]) -> list[_Arm]:
        """The base, labelled with the steps that it has already, and an arm for each other step."""
        label, arms = str(self.base), []
        for step in steps:
            if self._differs(self.base, variant := self.base.changed(step)):
                arms.append(_Arm(section, format_changes(step), variant, self.base))
            else:
                label += f" ({format_changes(step)})"
        return [_Arm(section, label, self.base), *arms]

    def _ladder(self) -> Iterator[_Arm]:
        variant = self.base
        yield _Arm("ladder", str(variant), variant)
        for step in self.ladder:
            self._require_effect(step, variant)
            yield _Arm("ladder", f"and {format_changes(step)}", variant.changed(step), variant)
            variant = variant.changed(step)

    def _leave_one_out(self) -> Iterator[_Arm]:
        steps = self.leave_one_out
        switches = [switch for step in steps for switch, _ in step]
        if twice := next((switch for switch in switches if switches.count(switch) > 1), None):
            raise InputError(f"`leave_one_out:` sets {twice} twice, so one would undo the other.")
        whole = self.base.changed(sum(steps, ()))
        yield _Arm("leave_one_out", "all steps", whole)
        for step in steps:
            rest = self.base.changed(sum((other for other in steps if other != step), ()))
            self._require_effect(step, rest)
            yield _Arm("leave_one_out", f"without {format_changes(step)}", rest, whole)

    def _each(self) -> Iterator[_Arm]:
        for switch, values in self.each.items():
            arms = self._against_base(switch, [((switch, value),) for value in values])
            if len(arms) == 1:
                self._require_effect(((switch, values[0]),), self.base)
            yield from arms

    def _grid(self) -> tuple[list[_Arm], list[str]]:
        """A switch is dropped from each combination in which it has no effect."""
        kept: list[Changes] = []
        dropped: list[str] = []
        for values in product(*self.grid.values()):
            changes = tuple(zip(self.grid, values, strict=True))
            variant = self.base.changed(changes)
            ineffective = [switch for switch in self.grid if not self._has_effect(switch, variant)]
            kept.append(tuple(change for change in changes if change[0] not in ineffective))
            dropped += ineffective
        for switch in self.grid:
            if dropped.count(switch) == len(kept):
                raise InputError(f"{switch} changes nothing: {self._why_no_effect(switch)}.")
        if len(arms := self._against_base("grid", list(dict.fromkeys(kept)))) == 1:
            raise InputError(f"the grid changes nothing: {self.base} has all of it already.")
        reasons = map(self._why_no_effect, dict.fromkeys(dropped))
        return arms, [f"The grid leaves out some variants: {reason}." for reason in reasons]
