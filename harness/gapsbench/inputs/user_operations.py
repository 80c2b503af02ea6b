"""Loads a user's operation from its Python file (docs/guides/operations-and-curves.md)."""

import difflib
import os
import random
import re
import runpy
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from gapsbench.catalog import catalog, user_code
from gapsbench.common.errors import InputError, choose
from gapsbench.inputs import user_curves
from gapsbench.inputs.value_types import VALUE_TYPES, FixedBytes, Numbers
from gapsbench.reference.nonces import Values
from gapsbench.reference.operations import SCHEMES

_MAX_FIELD_BYTES = 2**16


@dataclass(frozen=True)
class UserOperation:
    random_input: Callable[[random.Random], Values] | None
    edge_cases: list[Values]


LOADED: dict[str, UserOperation] = {}


@contextmanager
def _running(label: str) -> Iterator[None]:
    """Reports an exception of the user's code with its line."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == os.path.abspath(label)]
        place = f"{label}, line {lines[-1]}" if lines else label
        raise InputError(f"{place}: {type(error).__name__}: {error}") from error


def _types(label: str, key: str, declared: object) -> dict[str, str]:
    """The name of each field's value type. A number of bytes gets a type of its own."""
    if not (isinstance(declared, dict) and declared):
        raise InputError(f'{label} must define its fields, as in {key} = {{"a": "fq", "b": 48}}.')
    types = {}
    for field, kind in declared.items():
        if not re.fullmatch(r"[A-Za-z]\w*", str(field), re.ASCII) or field == "status":
            raise InputError(f"{label}: a field cannot be called {field!r}.")
        if not isinstance(kind, int):
            named = [name for name, known in VALUE_TYPES.items() if isinstance(known, Numbers)]
            types[field] = choose(f"type of '{field}'", kind, named)
        elif 1 <= kind <= _MAX_FIELD_BYTES:
            types[field] = f"{kind} bytes"
            VALUE_TYPES[types[field]] = FixedBytes(kind)
        else:
            raise InputError(f"{label}: '{field}' must have 1 to {_MAX_FIELD_BYTES:,} bytes.")
    return types


def _checked(label: str, what: str, types: Mapping[str, str], values: object) -> Values:
    sizes = {field: getattr(VALUE_TYPES[kind], "size", 0) for field, kind in types.items()}
    is_bytes = isinstance(values, dict) and all(isinstance(v, bytes) for v in values.values())
    if not (
        isinstance(values, dict) and is_bytes and sizes == {k: len(v) for k, v in values.items()}
    ):
        wanted = ", ".join(f"'{field}' as {size} bytes" for field, size in sizes.items())
        raise InputError(f"{label}: {what} must be a dict with {wanted}, not {values!r:.80}.")
    return values


def _call(
    label: str,
    function: Callable[..., object],
    types: Mapping[str, str],
    /,
    *arguments: object,
    **fields: object,
) -> Values:
    with _running(label):
        result = function(*arguments, **fields)
    return _checked(label, f"the result of {function.__name__}", types, result)


def new_name(label: str) -> str:
    """The name of the operation in a file of this name, which no other operation may have."""
    name = os.path.splitext(os.path.basename(label))[0]
    if not re.fullmatch(r"[A-Za-z][\w.]*", name, re.ASCII):
        raise InputError(
            f"{label} names its operation, so give it a name of letters, digits and _."
        )
    if name in catalog.operations():
        raise InputError(f"{label}: there is already an operation {name}. Rename the file.")
    return name


def load(label: str) -> str:
    """Runs the file, enters its operation under the file's name, and returns that name."""
    for name in LOADED:
        if catalog.operations()[name].file == os.path.abspath(label):
            return name
    name = new_name(label)
    with _running(label):
        module: dict[str, Any] = runpy.run_path(os.path.abspath(label))
    inputs, outputs = (_types(label, key, module.get(key)) for key in ("inputs", "outputs"))
    if not callable(module.get("reference")):
        raise InputError(f"{label} must define reference({', '.join(inputs)}).")
    for optional in {"edge_cases", "random_input"} - module.keys():
        if near := difflib.get_close_matches(optional, module, n=1, cutoff=0.88):
            raise InputError(f"{label} defines {near[0]}. Did you mean {optional}?")
    edge_cases = [_checked(label, "an edge case", inputs, c) for c in module.get("edge_cases", [])]
    draw = module.get("random_input")
    LOADED[name] = UserOperation(draw and partial(_call, label, draw, inputs), edge_cases)
    SCHEMES[name] = partial(_call, label, module["reference"], outputs)
    catalog.operations()[name] = catalog.Operation(
        family="users", input=inputs, output=outputs, file=os.path.abspath(label)
    )
    return name


def name_of(
    text: object, others: Callable[[], Mapping[str, catalog.Operation]] = catalog.public_operations
) -> str:
    """The operation that a user's text names: a Python file's, or by default a public one."""
    if str(text).strip().lower().endswith(".py"):
        return load(user_code.label_of(str(text)))
    if str(text) in LOADED:
        return str(text)
    if os.path.isfile(f"{text}.py") and str(text) not in catalog.operations():
        raise InputError(f"name your own operation by its file, as ./{text}.py.")
    return user_curves.operation_name(text, others)
