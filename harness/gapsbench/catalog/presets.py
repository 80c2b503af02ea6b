"""Finds, reads and saves presets: the built-in ones, and the user's own presets/NAME.yaml."""

import itertools
import re
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import yaml

from gapsbench.catalog import catalog, user_code
from gapsbench.catalog.catalog import Preset, Rule, Settings
from gapsbench.catalog.curves import curves
from gapsbench.common.errors import InputError, choose
from gapsbench.common.files import write_new
from gapsbench.common.user_yaml import YamlFile
from gapsbench.common.yaml_models import one, validate
from gapsbench.host.toolchain import Card

FOLDER = Path("presets")  # In the folder where the user runs the command.


def path_of(name: str) -> Path:
    return FOLDER / f"{name}.yaml"


def _files() -> dict[str, list[Path]]:
    """The user's files by preset name, without the hidden ones that editors and Macs leave."""
    found: dict[str, list[Path]] = {}
    for path in sorted(FOLDER.glob("[!.]*")):
        if path.suffix.lower() in (".yaml", ".yml"):
            found.setdefault(path.stem.strip().lower(), []).append(path)
    return found


def _file(name: str) -> Path | None:
    """The user's file for this preset, if any. A name that is ambiguous or unusable is refused."""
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
    """Checks that a preset can be saved under this name, and returns it in lower case."""
    name = text.strip().lower()
    if not re.fullmatch(r"\w[\w.-]{0,39}", name):
        raise InputError(f"'{text[:50]}' is no name for a preset: use letters, digits, _ and -.")
    if name in catalog.presets():
        raise InputError(f"{name} is a preset of gapsbench itself. Give another --name.")
    if taken := _files().get(name):
        raise InputError(f"{taken[0]} exists. Remove it, or give another --name.")
    return name


class _UserPreset(Preset):
    base: Annotated[str | None, one(lambda text: choose("preset", text, names()))] = None


def load(name: str) -> Preset:
    if not (path := _file(name)):
        return catalog.presets()[choose("preset", name, catalog.presets())]
    file = YamlFile(path)
    with user_code.relative_to(Path()):  # A preset's paths start where presets/ lies.
        return validate(_UserPreset, file.data, file)


def _lineage(name: str) -> list[Preset]:
    """A preset, its base, the base of that, and so on."""
    found: dict[str, Preset] = {}
    current: str | None = name
    while current:
        if current in found:
            raise InputError(f"{_file(current)} is its own base.")
        found[current] = load(current)
        current = found[current].base
    return list(found.values())


def rules(name: str) -> list[Rule]:
    """The rules of a preset in the order in which they apply: those of its base come first."""
    return [rule for preset in reversed(_lineage(name)) for rule in preset.rules]


def tunable(name: str) -> list[str]:
    """The switches that `tune` varies by default: all, unless the preset or a base lists some."""
    return next((p.tunable for p in _lineage(name) if p.tunable), list(catalog.switches()))


def settings(name: str, qualified_family: str, backend: str, card: Card | None = None) -> Settings:
    """The value that a preset gives every switch, for one family of one curve and one back end."""
    family, curve = catalog.split_family(qualified_family)
    named = (curve, curves()[curve].limbs) if curve else None
    return settings_on(name, family, backend, named, card)


def settings_on(
    name: str, family: str, backend: str, curve: tuple[str, int] | None, card: Card | None = None
) -> Settings:
    """As `settings`, on a curve of which only the name and the number of limbs are known."""
    found = {key: switch.default for key, switch in catalog.switches().items()}
    for rule in rules(name):
        if rule.applies(family, backend) and rule.applies_on(curve) and rule.applies_to(card):
            found |= rule.set
    return found


def require_writable() -> None:
    """Raises if no preset could be saved, so that `tune` can fail before its long search."""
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
