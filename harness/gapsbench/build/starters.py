"""Makes the files that `gapsbench new` writes. Most of them are examples/, as they stand."""

import difflib
import re
import textwrap
from pathlib import Path
from typing import NamedTuple

import jinja2

from gapsbench.build import curve_header
from gapsbench.build.cpp_switches import USERS_POLICY, camel_case, expression, identifier
from gapsbench.catalog import catalog, user_code
from gapsbench.catalog.curves import curves
from gapsbench.common import paths
from gapsbench.common.errors import InputError
from gapsbench.inputs import user_curves, user_operations
from gapsbench.inputs.record_layout import RecordLayout, kernel_layout
from gapsbench.inputs.value_types import VALUE_TYPES, Boolean, Choice, Numbers, Word

_INTERFACE = "gapsbench/whole_kernel.h"
_EXAMPLE_OPERATION = "poly_mac"
_WORDS = ("operation", "curve", "interface")

# The parts that have an example of their own, each with an operation that shows its effect.
_PARTS = {
    "fq2_mul": ("fq2_schoolbook.hpp", "fq2.mul"),
    "arith": ("parts/arith.hpp", "fq.mul"),
    "inverse": ("parts/inverse.hpp", "g1.mul_fixed"),
    "scalar_mul": ("parts/scalar_mul.hpp", "g1.mul"),
    "sparse_mul": ("parts/sparse_mul.hpp", "miller"),
    "final_exp": ("parts/final_exp.hpp", "final_exp"),
}

_OTHER_PART = """\
// A value of the switch `{switch}`. It starts as a copy of `{default}`, whose members you may hide.
// The concept {concept} says what it must provide.
#pragma once

#include "{header}"

struct gapsbench::{scope}::{name} : gapsbench::{base} {{}};
"""


class Starter(NamedTuple):
    files: dict[Path, str]
    command: list[str]  # The arguments of a command that judges the files.


def _example(name: str) -> str:
    return (paths.EXAMPLES / name).read_text(encoding="utf-8")


def _label(file: Path) -> str:
    return str(file) if str(file).startswith(("/", "../")) else f"./{file}"


def _require_suffix(file: Path, what: str, *suffixes: str) -> None:
    if file.suffix not in suffixes:
        raise InputError(
            f"the name of {what} must end in {' or '.join(suffixes)}, and {file} does not."
        )


def _part(switch: str, file: Path) -> Starter:
    declared = catalog.switches()[switch]
    if switch in _PARTS:
        example, operation = _PARTS[switch]
        text = _example(example)
    else:
        base = expression(switch, declared.default)
        definition = re.compile(rf"^struct {base}\b", re.MULTILINE)
        headers = sorted(paths.KERNELS.glob("gapsbench/**/*.hpp"))
        header = next(path for path in headers if definition.search(path.read_text("utf-8")))
        text = _OTHER_PART.format(
            switch=switch,
            default=declared.default,
            concept=declared.concept,
            header=header.relative_to(paths.KERNELS),
            scope=camel_case(switch),
            name=USERS_POLICY,
            base=base,
        )
        operations = catalog.public_operations().items()
        operation = next(
            name for name, op in operations if op.family in (declared.families or [op.family])
        )
    only_on = [f"--backend={backend}" for backend in declared.backends]
    sides = ["paper", f"paper+{switch}={_label(file)}"]
    return Starter({file: text}, ["compare", *sides, *only_on, "--op", operation])


def _members(layout: RecordLayout) -> list[str]:
    """The members of the C struct for a record, up to its byte strings."""
    widths, strings = layout.parts()
    members = []
    for field, width in widths.items():
        name, kind = identifier(field), layout.types.get(field)
        if isinstance(kind, Choice):
            values = ", ".join(f"{number} is {word}" for number, word in enumerate(kind.names))
            members.append(f"uint32_t {name};  // {values}.")
        elif isinstance(kind, Word | Boolean):
            members.append(f"uint32_t {name};")
        elif kind is None:
            members.append("uint32_t status;  // 1 if the item was computed.")
        else:
            members.append(f"uint8_t {name}[{width}];")
    members += [f"uint32_t {field}_length;" for field in strings]
    if padding := layout.head_bytes - sum(widths.values()) - 4 * len(strings):
        members.append(f"uint8_t zeros[{padding}];")
    if strings:
        sentence = f"Then come the bytes of {', '.join(strings)}, and zeros up to a multiple of 16."
        members += (f"// {line}" for line in textwrap.wrap(sentence, 94))
    return members


def _bounds(types: dict[str, str]) -> dict[int, list[str]]:
    """Each modulus, with the fields whose numbers lie below it."""
    bounds: dict[int, list[str]] = {}
    for field, name in types.items():
        if isinstance(kind := VALUE_TYPES[name], Numbers) and kind.modulus != 2**256:
            bounds.setdefault(kind.modulus, []).append(field)
    return bounds


def _whole_kernel(name: str, file: Path) -> str:
    operation, layout = catalog.operations()[name], kernel_layout(name)
    if name == "g1.mul":
        return _example(f"own_kernel{file.suffix}")
    if operation.plain_twin:
        raise InputError(f"a whole kernel cannot stand for {name}.")
    records = {"Shared": layout.base, "Input": layout.input, "Output": layout.output}
    curve = None
    if operation.curve and name != operation.entry:
        curve = curve_header.declaration(operation.curve), curve_header.cpp_type(operation.curve)
    template = jinja2.Template(
        _example("whole_kernel.jinja"), trim_blocks=True, keep_trailing_newline=True
    )
    text: str = template.render(
        name=name,
        operation=operation,
        curve=curve,
        number_bytes=curves()[operation.curve].number_bytes if operation.curve else 32,
        bounds=_bounds(operation.given_fields() | operation.output),
        on_gpu=file.suffix == ".cu",
        draws_nonce="nonce" in operation.input.values(),
        records={title: _members(record) for title, record in records.items() if record.types},
    )
    return text


def _operation(file: Path) -> Starter:
    _require_suffix(file, "an operation's file", ".py")
    name = user_operations.new_name(str(file))
    files = {
        file.with_suffix(suffix): _example(f"operation/{_EXAMPLE_OPERATION}{suffix}").replace(
            _EXAMPLE_OPERATION, name
        )
        for suffix in (".py", ".cu", ".cpp")
    }
    kernel = _label(file.with_suffix(".cpp"))
    return Starter(files, ["compare", kernel, kernel, "--op", _label(file)])


def _curve(file: Path) -> Starter:
    _require_suffix(file, "a curve's file", ".yaml", ".yml")
    user_curves.new_name(str(file))
    command = ["compare", "paper", "best", "--op", f"{_label(file)}:pairing"]
    return Starter({file: _example("bls12_377.yaml")}, command)


def _curve_header(written: str, file: Path) -> Starter:
    _require_suffix(file, "a curve's header", ".hpp", ".cuh", ".h")
    name = user_curves.load(user_code.label_of(written))
    origin = f"`gapsbench new` wrote this file from {Path(written).name}."
    return Starter({file: curve_header.header(name, origin)}, [])


def starter(what: str, file: Path) -> Starter:
    """The files for a switch, an operation, a curve's file, or one of the _WORDS."""
    parts = [name for name, switch in catalog.switches().items() if switch.concept]
    if user_code.CURVE.search(what):
        return _curve_header(what, file)
    if not (what.lower().endswith(".py") or user_curves.FILE_AND_OPERATION.fullmatch(what)):
        names = [*_WORDS, *parts, *catalog.public_operations()]
        if (what := what.strip().lower()) not in names:
            (nearest,) = difflib.get_close_matches(what, names, n=1, cutoff=0)
            raise InputError(
                f"`new` takes an operation, a switch that picks an algorithm, or the word "
                f"`operation` or `curve`, and not '{what}'. Did you mean '{nearest}'?"
            )
    if what == "operation":
        return _operation(file)
    if what == "curve":
        return _curve(file)
    if what == "interface":
        return Starter({file: (paths.KERNELS / _INTERFACE).read_text(encoding="utf-8")}, [])
    # `final_exp` and `miller` are both switches and operations, so the file's name decides.
    if what in parts and (user_code.HEADER.search(file.name) or what not in catalog.operations()):
        _require_suffix(file, "a part's file", ".hpp", ".cuh", ".h")
        return _part(what, file)
    _require_suffix(file, "a whole kernel's file", ".cu", ".cpp")
    name = user_operations.name_of(what)
    first = _label(file) if catalog.operations()[name].file else "best"
    return Starter(
        {file: _whole_kernel(name, file)}, ["compare", first, _label(file), "--op", what]
    )
