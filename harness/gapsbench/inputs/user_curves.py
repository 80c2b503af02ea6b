"""Loads a user's pairing curve from its YAML file (docs/guides/operations-and-curves.md).

The user names an operation on it as ./mine.yaml:pairing. In the catalog, that is mine.pairing.
"""

import os
import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

from gapsbench.catalog import catalog, user_code
from gapsbench.catalog.curves import USERS_FILES, Curve, curves, name_in
from gapsbench.common.errors import InputError, choose
from gapsbench.common.user_yaml import YamlFile
from gapsbench.common.yaml_models import validate
from gapsbench.inputs.value_types import VALUE_TYPES
from gapsbench.reference import curve_checks

FILE_AND_OPERATION = re.compile(r"(.*\.ya?ml)(?::(.*))?", re.IGNORECASE)

_checked = cache(curve_checks.checked)


def new_name(label: str) -> str:
    """The name of the curve in a file of this name, which nothing else may have."""
    name = name_in(label)
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
        raise InputError(
            f"{label} names its curve, so give it a name of at most 40 letters, digits and _, "
            "which begins with a letter."
        )
    is_prefix = any(other.startswith(f"{name}.") for other in catalog.operations())
    if name in curves() or is_prefix or any(f"{name}_{g}" in VALUE_TYPES for g in ("fq", "g1")):
        raise InputError(f"{label}: the name {name} is already in use. Rename the file.")
    return name


def _read(label: str) -> Curve:
    file = YamlFile(Path(label))
    written = validate(Curve, file.data, file)
    try:
        return _checked(written.model_copy(update={"title": written.title or name_in(label)}))
    except InputError as error:
        raise InputError(f"{label}: {error}") from error


def load(label: str) -> str:
    """Checks the file's curve, enters it under the file's name, and returns that name."""
    if (name := name_in(label)) in USERS_FILES:
        if _read(label) != curves()[name]:
            raise InputError(
                f"{label} differs from the curve {name} that this process has loaded from "
                f"{USERS_FILES[name]}. Rename the file, or start again."
            )
        return name
    name, curve = new_name(label), _read(label)
    curves()[name], USERS_FILES[name] = curve, os.path.abspath(label)
    catalog.operations().update(catalog.operations_on(name))
    return name


def operation_name(
    text: object,
    choices: Callable[[], Mapping[str, catalog.Operation]] = catalog.public_operations,
) -> str:
    """The operation that a user's text names. If it names a curve's file, that is loaded."""
    if not (match := FILE_AND_OPERATION.fullmatch(str(text).strip())):
        prefix, _, entry = str(text).partition(".")
        is_unknown = entry in catalog.entries() and str(text) not in choices()
        if is_unknown and os.path.isfile(f"{prefix}.yaml"):
            raise InputError(f"name your own curve by its file, as ./{prefix}.yaml:{entry}.")
        return choose("operation", text, choices())
    if not match[2]:
        raise InputError(f"name an operation on that curve, as in {match[1]}:pairing.")
    per_curve = [name for name, entry in catalog.entries().items() if entry.per_curve]
    entry = choose("operation on a curve", match[2], per_curve)
    return catalog.on_curve(load(user_code.label_of(match[1])), entry)


def written_name(name: str) -> str:
    """The text by which another process finds an operation."""
    operation = catalog.operations()[name]
    return f"{operation.curve_file}:{operation.entry}" if operation.curve_file else name
