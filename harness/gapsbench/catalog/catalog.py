"""Loads the declarations in variants/ and baselines/libraries.yaml, whose comments explain them."""

import os
from functools import cache
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import BeforeValidator

from gapsbench.catalog import user_code
from gapsbench.catalog.curves import LIMB_COUNTS, USERS_FILES, curves, name_in
from gapsbench.common import paths
from gapsbench.common.errors import InputError, choose
from gapsbench.common.files import read_own_yaml
from gapsbench.common.number_parsing import whole_number
from gapsbench.common.yaml_models import OR_JUST_ONE, Text, YamlModel, one, one_or_more, validate
from gapsbench.host.toolchain import BACKENDS, Card, parse_architecture

Value = int | str
Settings = dict[str, Value]  # A value for each of some switches.

DEFAULT_CURVE = "sm9"  # The names of its operations, families and value types have no prefix.

_Declaration = TypeVar("_Declaration", bound=YamlModel)
_TYPES_OF_A_CURVE = ("scalar", "fq", "g1", "g2", "gt")  # How the names of such value types begin.


def on_curve(curve: str | None, name: str, separator: str = ".") -> str:
    """The name of a curve's own operation or family, such as bn254.g1.mul for g1.mul."""
    return name if curve in (None, DEFAULT_CURVE) else f"{curve}{separator}{name}"


def is_type_of_a_curve(type_name: str) -> bool:
    """Whether each curve has a value type of its own for this type of a `per_curve` entry."""
    return type_name.startswith(_TYPES_OF_A_CURVE)


def is_part(value: object) -> bool:
    """Whether a switch's value is the path of a user's header, which holds a part of a kernel."""
    return bool(user_code.HEADER.search(str(value).strip()))


def setting(name: object, value: object) -> tuple[str, Value]:
    """The switch and value that a user's name and value spell. The value may be a header's path."""
    switch = choose("switch", name, switches())
    if is_part(value):
        if not switches()[switch].concept:
            parts = ", ".join(key for key, declared in switches().items() if declared.concept)
            raise InputError(
                f"{switch} picks no algorithm, so it takes no file. These do: {parts}."
            )
        return switch, user_code.label_of(str(value))
    values = {str(known): known for known in switches()[switch].values}
    return switch, values[choose(f"value of {switch}", value, values)]


def _settings(written: object) -> Settings:
    if not isinstance(written, dict):
        raise InputError("this must be a mapping of switches to values, such as {warps: 16}.")
    return dict(setting(name, value) for name, value in written.items())


def _family_name(text: str) -> str:
    return choose("family", text, dict.fromkeys(op.family for op in operations().values()))


class Scoped(YamlModel):
    """A declaration that applies to some families and back ends. An empty list means all."""

    families: Annotated[list[str], one_or_more(_family_name)] = []
    backends: Annotated[list[str], one_or_more(lambda t: choose("back end", t, BACKENDS))] = []

    def applies(self, family: str, backend: str) -> bool:
        return family in (self.families or [family]) and backend in (self.backends or [backend])


class Conflict(YamlModel):
    """Values of several switches that do not compile together."""

    when: dict[str, list[Value]]
    because: str


class Switch(Scoped):
    summary: str
    values: list[Value]
    default: Value
    concept: str = ""
    source: str = ""
    needs: dict[str, list[Value]] = {}
    untuned: list[Value] = []
    conflicts: list[Conflict] = []
    end_to_end: bool = False


class Family(YamlModel):
    uses: list[str] = []


def _limb_count(text: str) -> int:
    return int(choose("number of limbs", text, [str(count) for count in LIMB_COUNTS]))


def _gigabytes(text: str) -> int:
    if (gigabytes := whole_number(text)) < 1:
        raise InputError("this must be a whole number of gigabytes, from 1 on.")
    return gigabytes


def _curve_or_file(text: str) -> str:
    if user_code.CURVE.search(text.strip()):
        return user_code.label_of(text)
    return choose("curve", text, [name for name in curves() if name not in USERS_FILES])


class Rule(Scoped):
    """Settings of a preset, which may be only for some pairing curves, or some cards."""

    curves: Annotated[list[str], one_or_more(_curve_or_file)] = []
    limbs: Annotated[list[int], one_or_more(_limb_count, 12)] = []
    architectures: Annotated[list[int], one_or_more(parse_architecture)] = []
    below_gb: Annotated[int | None, one(_gigabytes)] = None  # Only for cards with less memory.
    set: Annotated[Settings, BeforeValidator(_settings)]

    @classmethod
    def for_family(cls, qualified_family: str, backend: str, settings: Settings) -> "Rule":
        family, curve = split_family(qualified_family)
        if curve in USERS_FILES:
            curve = os.path.relpath(USERS_FILES[curve])
        named = [curve] if curve else []
        return cls(families=[family], backends=[backend], curves=named, set=settings)

    def applies_on(self, curve: tuple[str, int] | None) -> bool:
        """Whether the rule is for the curve of this name and limbs, or for a family without one."""
        if curve is None:
            return not (self.curves or self.limbs)
        name, limbs = curve
        names = [name_in(label) for label in self.curves]
        return name in (names or [name]) and limbs in (self.limbs or [limbs])

    def applies_to(self, card: Card | None) -> bool:
        """Whether the rule is for this card. One that asks for what is unknown is not."""
        if self.architectures and not (card and card.architecture in self.architectures):
            return False
        memory = card.memory_bytes if card else None
        return not self.below_gb or (memory is not None and memory < self.below_gb * 10**9)


class Preset(YamlModel):
    summary: Text = ""
    base: str | None = None
    tunable: Annotated[list[str], one_or_more(lambda t: choose("switch", t, switches()))] = []
    rules: Annotated[list[Rule], OR_JUST_ONE] = []


class Operation(YamlModel):
    family: str
    input: dict[str, str]
    output: dict[str, str]
    table: dict[str, str] = {}
    defaults: dict[str, str] = {}
    workloads: list[str] = []
    protocol: str | None = None
    chain: int = 1
    canonical: str | None = None
    plain_twin: bool = False
    library: str | None = None
    secret: list[str] = []
    internal: bool = False
    type: str = ""
    headers: list[str] = []
    workload_types: dict[str, str] = {}
    copies_only: bool = False
    per_curve: bool = False
    entry: str = ""  # The operation's name in operations.yaml, such as g1.mul for bn254.g1.mul.
    curve: str | None = None  # The pairing curve on which it computes, if any.
    file: str | None = None  # The Python file that declares a user's own operation.

    @property
    def qualified_family(self) -> str:
        """The family with the prefix of its curve, such as bn254.g1. A unit holds one of these."""
        return on_curve(self.curve, self.family)

    @property
    def curve_file(self) -> str | None:
        """The YAML file that declares the operation's curve, if that is a user's own."""
        return USERS_FILES.get(self.curve or "")

    def for_curve(self, curve: str) -> "Operation":
        """The operation that a `per_curve` entry declares for this curve."""

        def own(fields: dict[str, str]) -> dict[str, str]:
            return {
                field: on_curve(curve, name, "_") if is_type_of_a_curve(name) else name
                for field, name in fields.items()
            }

        fields = {"table": own(self.table), "input": own(self.input), "output": own(self.output)}
        canonical = self.canonical and on_curve(curve, self.canonical)
        return self.model_copy(update={"curve": curve, "canonical": canonical, **fields})

    @property
    def default_preset(self) -> str:
        """The preset with which the library runs the operation on a user's own data."""
        return "hardened" if self.secret else "best"

    def given_fields(self) -> dict[str, str]:
        """The fields that a user supplies, each with the name of its value type."""
        return {k: v for k, v in (self.table | self.input).items() if v != "derived_g"}


class Library(YamlModel):
    title: str
    files: list[str]
    header: str = ""
    wheel: str | None = None
    adapter: str
    families: dict[str, str] = {}
    curves: dict[str, str] = {}
    only_curve: str | None = None

    def has_curve_of(self, operation: Operation) -> bool:
        return self.only_curve is None or operation.curve in (None, self.only_curve)

    def adapter_of(self, operation: Operation) -> str:
        default = self.families.get(operation.family, self.adapter)
        return self.curves.get(operation.curve or "", default)


def _load(path: Path, model: type[_Declaration]) -> dict[str, _Declaration]:
    place, declared = f"{path.parent.name}/{path.name}", {}
    for name, entry in read_own_yaml(path).items():
        try:
            declared[name] = validate(model, entry)
        except InputError as error:
            raise InputError(f"{place}: {name}: {error}") from error
    return declared


@cache
def switches() -> dict[str, Switch]:
    return _load(paths.VARIANTS / "switches.yaml", Switch)


@cache
def families() -> dict[str, Family]:
    return _load(paths.VARIANTS / "families.yaml", Family)


def split_family(qualified: str) -> tuple[str, str | None]:
    """The family and the pairing curve of a qualified family: g1 and bn254 for bn254.g1."""
    curve, _, family = qualified.rpartition(".")
    return family, curve or (DEFAULT_CURVE if family in _families_of_default_curve() else None)


@cache
def _families_of_default_curve() -> set[str]:
    return {op.family for op in operations().values() if op.curve == DEFAULT_CURVE}


def parts_of(qualified_family: str) -> list[str]:
    """The family, and the families that it is built on. Their names have no curve's prefix."""
    family, _ = split_family(qualified_family)
    return [family, *families()[family].uses] if family in families() else [family]


@cache
def switches_read(family: str, backend: str) -> dict[str, Switch]:
    """The switches that a unit of this family sees on this back end."""
    parts = parts_of(family)
    return {k: s for k, s in switches().items() if any(s.applies(p, backend) for p in parts)}


@cache
def presets() -> dict[str, Preset]:
    return _load(paths.VARIANTS / "presets.yaml", Preset)


@cache
def entries() -> dict[str, Operation]:
    """The entries of operations.yaml, in which a `per_curve` one stands for every curve."""
    declared = _load(paths.VARIANTS / "operations.yaml", Operation)
    return {name: entry.model_copy(update={"entry": name}) for name, entry in declared.items()}


def operations_on(curve: str) -> dict[str, Operation]:
    """The operations that the `per_curve` entries declare for this curve."""
    return {on_curve(curve, k): op.for_curve(curve) for k, op in entries().items() if op.per_curve}


@cache
def operations() -> dict[str, Operation]:
    """Every operation: first one for each entry, and then those of each further curve."""
    found = dict(entries())
    for curve in curves():
        found |= operations_on(curve)
    return found


@cache
def libraries() -> dict[str, Library]:
    return _load(paths.BASELINES / "libraries.yaml", Library)


def measurable_operations() -> dict[str, Operation]:
    return {name: op for name, op in operations().items() if not (op.internal or op.file)}


def public_operations() -> dict[str, Operation]:
    """The operations that our kernels offer to users: not internal, nor of a library alone."""
    return {name: op for name, op in measurable_operations().items() if not op.library}
