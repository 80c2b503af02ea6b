"""The presets of variants/presets.yaml, and the user's own: presets/NAME.yaml where they work."""

import re
import tempfile
from pathlib import Path

import yaml
from pydantic import ValidationError

from gapsbench.errors import InputError, choose
from gapsbench.files import write_whole
from gapsbench.harness import catalog
from gapsbench.harness.catalog import Preset, Rule, Settings, Value
from gapsbench.harness.toolchain import BACKENDS
from gapsbench.harness.yaml_text import Yaml

FOLDER = Path("presets")
_NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")


def path_of(name: str) -> Path:
    return FOLDER / f"{name}.yaml"


def names() -> list[str]:
    own = sorted(path.stem for path in FOLDER.glob("*.yaml") if _NAME.fullmatch(path.stem))
    return list(dict.fromkeys([*catalog.presets(), *own]))


def new_name(text: str) -> str:
    name = text.strip().lower()
    if not _NAME.fullmatch(name):
        raise InputError(f"'{text[:50]}' is no name for a preset: use letters, digits and _.")
    if name in catalog.presets():
        raise InputError(f"{name} is a preset of gapsbench itself. Give another --name.")
    if name in names():
        raise InputError(f"{path_of(name)} exists. Remove it, or give another --name.")
    return name


def setting(name: object, value: object) -> tuple[str, Value]:
    switch = choose("switch", name, catalog.switches())
    values = {str(known): known for known in catalog.switches()[switch].values}
    return switch, values[choose(f"value of {switch}", value, values)]


def _checked(rule: Rule) -> Rule:
    families = dict.fromkeys(operation.family for operation in catalog.public_operations().values())
    return Rule(
        families=[choose("family", name, families) for name in rule.families],
        backends=[choose("back end", name, BACKENDS) for name in rule.backends],
        set=dict(setting(name, value) for name, value in rule.set.items()),
    )


def load(name: str) -> Preset:
    if name in catalog.presets():
        return catalog.presets()[name]
    path = path_of(name)
    written = Yaml(path).data
    if not isinstance(written, dict):
        raise InputError(f"{path} needs the keys summary, base and rules.")
    try:
        preset = Preset.model_validate({"summary": ""} | written)
        base = preset.base and choose("preset", preset.base, names())
        return Preset(summary=preset.summary, base=base, rules=list(map(_checked, preset.rules)))
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{path}: {'.'.join(map(str, first['loc']))}: {first['msg']}.") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def rules(name: str) -> list[Rule]:
    """Those of its bases, then its own."""
    found: dict[str, Preset] = {}
    step: str | None = name
    while step:
        if step in found:
            raise InputError(f"{path_of(step)} is its own base.")
        found[step] = load(step)
        step = found[step].base
    return [rule for preset in reversed(found.values()) for rule in preset.rules]


def settings(name: str, family: str, backend: str) -> Settings:
    found = {key: switch.default for key, switch in catalog.switches().items()}
    for rule in rules(name):
        if rule.applies(family, backend):
            found.update(setting(key, value) for key, value in rule.set.items())
    return found


def require_writable() -> None:
    """Before a long search, not after it."""
    try:
        FOLDER.mkdir(exist_ok=True)
        tempfile.TemporaryFile(dir=FOLDER).close()
    except OSError as error:
        raise InputError(f"cannot write to {FOLDER.absolute()}: {error.strerror}.") from error


def save(name: str, preset: Preset) -> Path:
    content = preset.model_dump(exclude_defaults=True)
    text = yaml.safe_dump(content, sort_keys=False, default_flow_style=None, width=100)
    write_whole(path_of(name), text)
    return path_of(name)
