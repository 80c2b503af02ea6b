"""The declarations: switches, presets, families and operations, and the outside libraries."""

from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from gapsbench.common import paths
from gapsbench.common.errors import InputError, choose

Value = int | str
Settings = dict[str, Value]


class Declaration(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Scoped(Declaration):
    """Applies to the families and back ends named; an empty list names all."""

    families: list[str] = []
    backends: list[str] = []

    def applies(self, family: str, backend: str) -> bool:
        return family in (self.families or [family]) and backend in (self.backends or [backend])


class Conflict(Declaration):
    """Values that do not compile together."""

    when: dict[str, list[Value]]
    because: str


class Switch(Scoped):
    summary: str
    values: list[Value]
    default: Value
    source: str = ""
    needs: dict[str, list[Value]] = {}
    untuned: list[Value] = []
    conflicts: list[Conflict] = []
    end_to_end: bool = False

    def is_read(self, family: str, backend: str) -> bool:
        return any(self.applies(name, backend) for name in parts_of(family))


class Family(Declaration):
    uses: list[str] = []


class Rule(Scoped):
    set: Settings


class Preset(Declaration):
    summary: str
    base: str | None = None
    rules: list[Rule] = []


class Operation(Declaration):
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
    internal: bool = False
    type: str = ""
    headers: list[str] = []
    workload_types: dict[str, str] = {}
    copies_only: bool = False

    def given_fields(self) -> dict[str, str]:
        """What a user supplies, with the kinds."""
        return {k: v for k, v in (self.table | self.input).items() if v != "derived_g"}


class Library(Declaration):
    title: str
    files: list[str]
    header: str = ""
    wheel: str | None = None
    adapter: str
    families: dict[str, str] = {}


_D = TypeVar("_D", bound=Declaration)


def _load(name: str, model: type[_D], folder: Path = paths.VARIANTS) -> dict[str, _D]:
    path = folder / name
    try:
        entries: dict[str, Any] = yaml.safe_load(path.read_bytes())
        return {key: model.model_validate(entry) for key, entry in entries.items()}
    except (yaml.YAMLError, ValidationError) as error:
        raise InputError(f"{folder.name}/{name}: {error}") from error


@cache
def switches() -> dict[str, Switch]:
    return _load("switches.yaml", Switch)


@cache
def families() -> dict[str, Family]:
    return _load("families.yaml", Family)


def parts_of(family: str) -> list[str]:
    return [family, *families().get(family, Family()).uses]


@cache
def presets() -> dict[str, Preset]:
    return _load("presets.yaml", Preset)


@cache
def operations() -> dict[str, Operation]:
    return _load("operations.yaml", Operation)


@cache
def libraries() -> dict[str, Library]:
    return _load("libraries.yaml", Library, paths.BASELINES)


def measurable_operations() -> dict[str, Operation]:
    return {name: op for name, op in operations().items() if not op.internal}


def public_operations() -> dict[str, Operation]:
    """Those of our kernels."""
    return {name: op for name, op in measurable_operations().items() if not op.library}


def operation_name(text: object) -> str:
    return choose("operation", text, public_operations())
