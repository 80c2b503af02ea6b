"""The keys that make a study's variants from a base: ladder, leave_one_out, each and grid."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, model_validator

from gapsbench.catalog import catalog
from gapsbench.catalog.catalog import Value
from gapsbench.catalog.variant import Changes, Variant, format_changes, parse_changes, setting
from gapsbench.common.errors import InputError, choose
from gapsbench.common.number_parsing import split_list
from gapsbench.common.yaml_values import Keys
from gapsbench.host.toolchain import BACKENDS
from gapsbench.results.schema import Arm
from gapsbench.studies.study_keys import OneVariant, Operations

_KEYS = ("ladder", "leave_one_out", "each", "grid")
_MAX_GRID = 256
_MAX_STEPS = 256


def _steps(written: object) -> list[object]:
    def step(text: str) -> Changes:
        return parse_changes(text.strip().lstrip("+").split("+"), f"the step '{text}'")

    entries = written if isinstance(written, list) else [written]
    if any(isinstance(entry, list | dict) for entry in entries):
        raise InputError("give a list of steps, such as [arith=ptx, unroll=fq].")
    items = split_list(entries)
    if len(items) > _MAX_STEPS:
        raise InputError(f"it has {len(items):,} steps, and the limit is {_MAX_STEPS}.")
    return [step(item) for item in items]


def _axes(written: object) -> dict[str, list[Value]]:
    """Switches with all their values, or a mapping from each to some of them or to `all`."""
    chosen = written if isinstance(written, dict) else dict.fromkeys(split_list(written), "all")
    axes = {}
    for name, some in chosen.items():
        switch = choose("switch", name, catalog.switches())
        if not some:
            raise InputError(f"give {switch} at least one value.")
        if [value.lower() for value in split_list(some)] == ["all"]:
            some = catalog.switches()[switch].values
        axes[switch] = list(dict.fromkeys(setting(switch, value)[1] for value in split_list(some)))
    return axes


Steps = Annotated[list[Changes], BeforeValidator(_steps)]
Axes = Annotated[dict[str, list[Value]], BeforeValidator(_axes)]


class _Arm(NamedTuple):
    section: str
    label: str
    variant: Variant
    over: Variant | None = None


class Combinations(Keys):
    operations: Operations = []
    base: OneVariant = Variant("paper")
    ladder: Steps = []
    leave_one_out: Steps = []
    each: Axes = {}
    grid: Axes = {}

    @property
    def combination(self) -> str | None:
        return next((key for key in _KEYS if getattr(self, key)), None)

    @model_validator(mode="after")
    def _combines_with_sense(self) -> "Combinations":
        if len(given := [key for key in _KEYS if getattr(self, key)]) > 1:
            raise InputError(f"a study has `{given[0]}:` or `{given[1]}:`, not both.")
        if not given and "base" in self.model_fields_set:
            raise InputError(f"`base:` needs one of {', '.join(f'`{key}:`' for key in _KEYS)}.")
        if given and not self.operations:
            raise InputError(f"`{given[0]}:` needs `operations:`.")
        if self.grid and (size := self.most_variants()) > _MAX_GRID:
            raise InputError(f"this grid has {size:,} variants, and the limit is {_MAX_GRID}.")
        return self

    def most_variants(self) -> int:
        """Counts them as written, without the slow search for those that change nothing."""
        if self.grid:
            return math.prod(map(len, self.grid.values()))
        return 1 + len(self.ladder or self.leave_one_out) + sum(map(len, self.each.values()))

    def arms(self) -> list[Arm]:
        return [
            Arm(
                section=section, label=label, variant=str(variant), over=str(over) if over else None
            )
            for section, label, variant, over in self._made[0]
        ]

    def caveats(self, backend: str) -> list[str]:
        """What a grid leaves out, and which of the varied switches this back end does not read."""
        varied = {switch for arm in self._made[0] for switch, _ in arm.variant.changes}
        declared = catalog.switches().items()
        unread = [k for k, s in declared if k in varied and backend not in (s.backends or BACKENDS)]
        said = f"The {backend} back end does not read {', '.join(unread)}."
        return [*self._made[1], said] if unread else self._made[1]

    def variants_of(self, operation: str) -> list[Variant]:
        """But for a ladder, without those that are the same as an earlier one to this operation."""
        distinct: dict[str, Variant] = {}
        for arm in self._made[0]:
            key = arm.variant if self.ladder else arm.variant.effect(operation)
            distinct.setdefault(repr(key), arm.variant)
        return list(distinct.values())

    @cached_property
    def _made(self) -> tuple[list[_Arm], list[str]]:
        if self.grid:
            return self._grid()
        return [*self._ladder(), *self._leave_one_out(), *self._each()], []

    def _acts(self, switch: str, variant: Variant) -> bool:
        return any(switch in found for name in self.operations for found in variant.effect(name))

    def _differs(self, a: Variant, b: Variant) -> bool:
        return any(a.effect(name) != b.effect(name) for name in self.operations)

    def _why_idle(self, switch: str) -> str:
        declared = catalog.switches()[switch]
        families = (catalog.operations()[name].family for name in self.operations)
        if not any(declared.is_read(*pair) for pair in product(families, BACKENDS)):
            return f"none of the operations reads {switch}"
        needs = (f"{k}={' or '.join(map(str, values))}" for k, values in declared.needs.items())
        return f"{switch} has an effect only with {' and '.join(needs)}"

    def _require_effect(self, step: Changes, before: Variant) -> None:
        after, why = before.changed(step), None
        if idle := next((switch for switch, _ in step if not self._acts(switch, after)), None):
            why = self._why_idle(idle)
        elif not self._differs(before, after):
            why = f"{before} has it already"
        if why:
            raise InputError(f"{format_changes(step)} changes nothing: {why}.")

    def _ladder(self) -> Iterator[_Arm]:
        variant = self.base
        yield from [_Arm("ladder", str(variant), variant)] if self.ladder else []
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
        yield from [_Arm("leave_one_out", "all steps", whole)] if steps else []
        for step in steps:
            rest = self.base.changed(sum((other for other in steps if other != step), ()))
            self._require_effect(step, rest)
            yield _Arm("leave_one_out", f"without {format_changes(step)}", rest, whole)

    def _each(self) -> Iterator[_Arm]:
        for switch, values in self.each.items():
            steps: list[Changes] = [((switch, value),) for value in values]
            others = [step for step in steps if self._differs(self.base, self.base.changed(step))]
            self._require_effect((others or steps)[0], self.base)
            own = "".join(f" ({format_changes(step)})" for step in steps if step not in others)
            yield _Arm(switch, f"{self.base}{own}", self.base)
            for step in others:
                yield _Arm(switch, format_changes(step), self.base.changed(step), self.base)

    def _grid(self) -> tuple[list[_Arm], list[str]]:
        """Where a switch has no effect, it is dropped, so that its values give one variant."""
        kept: dict[Changes, None] = {}
        refused: dict[str, None] = {}
        for values in product(*self.grid.values()):
            changes = tuple(zip(self.grid, values, strict=True))
            idle = [s for s in self.grid if not self._acts(s, self.base.changed(changes))]
            acting = tuple(change for change in changes if change[0] not in idle)
            kept[acting] = None
            for switch in idle:
                refused[f"The grid leaves out some variants: {self._why_idle(switch)}."] = None
        for switch in self.grid:
            if all(switch not in dict(changes) for changes in kept):
                raise InputError(f"{switch} changes nothing: {self._why_idle(switch)}.")
        others = [c for c in kept if self._differs(self.base, self.base.changed(c))]
        if not others:
            raise InputError(f"the grid changes nothing: {self.base} has all of it already.")
        own = "".join(f" ({format_changes(changes)})" for changes in kept if changes not in others)
        arms = [_Arm("grid", format_changes(c), self.base.changed(c), self.base) for c in others]
        return [_Arm("grid", f"{self.base}{own}", self.base), *arms], list(refused)
