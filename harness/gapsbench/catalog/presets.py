"""The presets of variants/presets.yaml, and the user's own: presets/NAME.yaml where they work."""

import itertools
import re
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import yaml
from pydantic import BeforeValidator, ValidationError

from gapsbench.catalog import catalog
from gapsbench.catalog.catalog import Preset, Rule, Settings, Value
from gapsbench.common.errors import InputError, choose
from gapsbench.common.files import write_new
from gapsbench.common.user_yaml import Yaml
from gapsbench.common.yaml_values import OR_JUST_ONE, Keys, Text, one_or_more, text_of
from gapsbench.host.toolchain import BACKENDS

FOLDER = Path("presets")


def path_of(name: str) -> Path:
    return FOLDER / f"{name}.yaml"


def _files() -> dict[str, list[Path]]:
    """The user's files, by the name that each gives. Editors and Macs leave hidden ones."""
    found: dict[str, list[Path]] = {}
    for path in sorted(FOLDER.glob("[!.]*")):
        if path.suffix.lower() in (".yaml", ".yml"):
            found.setdefault(path.stem.strip().lower(), []).append(path)
    return found


def _file(name: str) -> Path | None:
    """The user's one file of this name. It is refused if the name cannot mean that file."""
    if not (files := _files().get(name)):
        return None
    path, *others = files
    if others:
        raise InputError(f"{path} and {others[0]} are both the preset {name}. Rename one.")
    if name in catalog.presets():
        raise InputError(f"{path} has the name of a preset of gapsbench itself. Rename it.")
    if re.search(r"[+=@,]", name):
        raise InputError(f"a preset's name cannot hold +, =, @ or a comma. Rename {path}.")
    return path


def names() -> list[str]:
    return list(dict.fromkeys([*catalog.presets(), *_files()]))


def new_name(text: str) -> str:
    name = text.strip().lower()
    if not re.fullmatch(r"\w[\w.-]{0,39}", name):
        raise InputError(f"'{text[:50]}' is no name for a preset: use letters, digits, _ and -.")
    if name in catalog.presets():
        raise InputError(f"{name} is a preset of gapsbench itself. Give another --name.")
    if taken := _files().get(name):
        raise InputError(f"{taken[0]} exists. Remove it, or give another --name.")
    return name


def setting(name: object, value: object) -> tuple[str, Value]:
    switch = choose("switch", name, catalog.switches())
    values = {str(known): known for known in catalog.switches()[switch].values}
    return switch, values[choose(f"value of {switch}", value, values)]


def _family(text: str) -> str:
    families = dict.fromkeys(operation.family for operation in catalog.public_operations().values())
    return choose("family", text, families)


def _settings(written: object) -> Settings:
    if not isinstance(written, dict):
        raise InputError("this must be a mapping of switches to values, such as {warps: 16}.")
    return dict(setting(name, value) for name, value in written.items())


class _WrittenRule(Keys):
    families: Annotated[list[str], one_or_more(_family)] = []
    backends: Annotated[list[str], one_or_more(lambda t: choose("back end", t, BACKENDS))] = []
    set: Annotated[Settings, BeforeValidator(_settings)]


class _WrittenPreset(Keys):
    base: Annotated[
        str | None, BeforeValidator(text_of(lambda t: choose("preset", t, names())))
    ] = None
    rules: Annotated[list[_WrittenRule], OR_JUST_ONE] = []
    summary: Text = ""


def load(name: str) -> Preset:
    if not (path := _file(name)):
        return catalog.presets()[choose("preset", name, catalog.presets())]
    file = Yaml(path)
    try:
        return Preset.model_validate(_WrittenPreset.model_validate(file.data).model_dump())
    except ValidationError as error:
        first = error.errors()[0]
        message = str(first.get("ctx", {}).get("error", first["msg"]))
        keys = [key for key in first["loc"] if isinstance(key, str)][-1:]
        raise InputError(": ".join([file.place(first["loc"], message), *keys, message])) from error


def rules(name: str) -> list[Rule]:
    """Those of its bases, then its own."""
    found: dict[str, Preset] = {}
    step: str | None = name
    while step:
        if step in found:
            raise InputError(f"{_file(step)} is its own base.")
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
    """Writes NAME.yaml, or NAME_2.yaml if a file has taken the name since `new_name` gave it."""
    content = preset.model_dump(exclude_defaults=True)
    text = yaml.safe_dump(content, sort_keys=False, default_flow_style=None, width=100)
    FOLDER.mkdir(exist_ok=True)
    free = name
    for number in itertools.count(2):
        if free not in names():
            with suppress(FileExistsError):
                write_new(path_of(free), text)
                break
        free = f"{name}_{number}"
    return path_of(free)
