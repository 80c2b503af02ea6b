"""Generates the C++ that declares each operation's fields, from variants/operations.yaml.

That is the headers of kernels/gapsbench/op/, which `library_headers` writes, and the source of the
shared library behind `gapsbench.kernel`.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from gapsbench.build import curve_header
from gapsbench.catalog import catalog
from gapsbench.catalog.catalog import Operation
from gapsbench.common import paths
from gapsbench.inputs.record_layout import defaults_of, fields_of, has_generator_as_default
from gapsbench.inputs.value_types import VALUE_TYPES, Word

WORKLOADS = ("fixed_key", "key_per_block")  # Those that move a field into or out of the base.

# The type of a signature's numbers, which lie in [1, N - 1], for each protocol.
_SIGNATURE_NUMBERS = {
    "signature": "secret",
    "sm2": "sm2_secret",
    "ecdsa_sm2": "sm2_secret",
    "ecdsa_p256": "p256_secret",
}
_MEMBER_NAMES = {"public": "public_key"}  # For the fields whose names are keywords of C++.

_HEADER = """\
// Declares the operations of the family `{family}`, for gapsbench::Kernel.{remark}
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

{includes}

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {{

{operations}

}}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
"""

_ON_ANY_CURVE = "\n// NAME_on<Curve> is an operation on any pairing curve, and NAME is SM9's."

_OPERATION = """\
{template}struct {struct} {{
{columns}

  template <Backend B>
  using DefaultConfig = presets::{preset}<presets::{family}, B{curve}>;
  template <class Config>
  using Type = {type};

  template <Backend B>
  static constexpr batch::Schema schema() {{
    using namespace batch;
    return {schema};
  }}
}};"""

_LIBRARY = """\
// Generated from variants/operations.yaml.
#include "library/c_interface.cpp"
{declaration}

std::span<const gapsbench::batch::Schema> gapsbench::library_schemas() {{
  using namespace batch;
  using Curve = {curve};
  constexpr Backend B = this_backend;
  static constexpr Schema all[] = {{
{schemas}
  }};
  return all;
}}
"""


def _forms() -> Iterator[tuple[str, Operation, str | None]]:
    """Each public entry with its name, without a workload and then with each of its own."""
    for name, operation in catalog.public_operations().items():
        if name != operation.entry:
            continue
        yield name, operation, None
        yield from ((name, operation, w) for w in WORKLOADS if w in operation.workloads)


def _fields(name: str, workload: str | None) -> tuple[dict[str, str], dict[str, str]]:
    return fields_of(name, workload == "fixed_key", workload == "key_per_block")


def _plain_type(operation: Operation, type_name: str) -> str:
    is_template = operation.per_curve and catalog.is_type_of_a_curve(type_name)
    return f"types::{type_name}<Curve>" if is_template else f"types::{type_name}"


def _cpp_type(operation: Operation, field: str, type_name: str, workload: str | None) -> str:
    """The type in batch/value_types.hpp, which may be stricter than the value type."""
    if type_name == "derived_g":
        return f"DerivedG<types::{operation.table['master_public']}>"
    if has_generator_as_default(operation, field):
        return f"OrGenerator<{_plain_type(operation, type_name)}>"
    if type_name == "hash":
        return f"types::{_SIGNATURE_NUMBERS[str(operation.protocol)]}"
    if workload == "key_per_block":
        return "types::block"
    return "types::counter" if field == "counter" else _plain_type(operation, type_name)


def _schema(name: str, operation: Operation, workload: str | None, curve: str | None = None) -> str:
    def listed(role: str, fields: dict[str, str], more: str = "") -> str:
        made = []
        for field, type_name in fields.items():
            plain = role == "output" and workload != "key_per_block"
            cpp = _plain_type(operation, type_name)
            if not plain:
                cpp = _cpp_type(operation, field, type_name, workload)
            made.append(f'{role}<{cpp}{more}>("{field}")')
        return "{" + ",\n         ".join(made) + "}"

    shared, own = _fields(name, workload)
    kernel = catalog.on_curve(curve, f"{name}/{workload}" if workload else name)
    lists = (
        listed("shared", shared),
        listed("input", own, ", B"),
        listed("output", operation.output),
    )
    return "{" + ",\n        ".join(["\n        " + f'"{kernel}"', *lists]).rstrip(" ") + "}"


def _member(name: str, operation: Operation, field: str, type_name: str) -> str:
    member = _MEMBER_NAMES.get(field, field)
    if field not in operation.defaults:
        return f"{member}{{}}"
    value = defaults_of(name)[field]
    if isinstance(VALUE_TYPES[type_name], Word):
        return f"{member} = {int.from_bytes(value, 'little')}"
    return f'{member} = std::string_view("{value.decode("ascii")}")'


def _operation(name: str, operation: Operation, workload: str | None) -> str:
    def struct(title: str, column: str, members: list[str]) -> str:
        lines = "".join(f"\n    {column} {member};" for member in members)
        return f"  struct {title} {{{lines}\n  }};" if members else f"  struct {title} {{}};"

    shared, own = (
        [_member(name, operation, k, v) for k, v in fields.items() if v != "derived_g"]
        for fields in _fields(name, workload)
    )
    columns = [
        struct("Shared", "Column", shared),
        struct("Inputs", "Column", own),
        struct("Outputs", "OutputColumn", list(operation.output)),
    ]
    title = "_".join(filter(None, [name.replace(".", "_"), workload]))
    text = _OPERATION.format(
        template="template <class Curve>\n" if operation.per_curve else "",
        struct=f"{title}_on" if operation.per_curve else title,
        columns="\n".join(columns),
        preset=operation.default_preset.title(),
        family=operation.family,
        curve=", Curve" if operation.per_curve else "",
        type=operation.workload_types[workload] if workload else operation.type,
        schema=_schema(name, operation, workload),
    )
    if operation.per_curve:
        text += f"\n\nusing {title} = {title}_on<{catalog.DEFAULT_CURVE}::Curve>;"
    return text


def headers() -> dict[Path, str]:
    """The text of each family's header. A family whose code lies in the harness has none."""
    includes: dict[str, set[str]] = defaultdict(set)
    operations: dict[str, list[str]] = defaultdict(list)
    for name, operation, workload in _forms():
        includes[operation.family] |= {h for h in operation.headers if h.startswith("gapsbench/")}
        if operation.curve:
            includes[operation.family].add(f"gapsbench/curve/{operation.curve}.hpp")
        operations[operation.family].append(_operation(name, operation, workload))
    per_curve = {entry.family for entry in catalog.entries().values() if entry.per_curve}
    return {
        paths.KERNELS / "gapsbench" / "op" / f"{family}.hpp": _HEADER.format(
            family=family,
            remark=_ON_ANY_CURVE if family in per_curve else "",
            includes="\n".join(
                f'#include "{header}"' for header in sorted({"gapsbench/batch/kernel.hpp", *own})
            ),
            operations="\n\n".join(operations[family]),
        )
        for family, own in includes.items()
        if own
    }


def library_source(curve: str) -> str:
    """The source of a curve's shared library, which knows its operations' fields but has no kernel.

    That of SM9's curve also knows all operations that are on no pairing curve.
    """
    forms = [form for form in _forms() if form[1].per_curve or curve == catalog.DEFAULT_CURVE]
    return _LIBRARY.format(
        declaration=curve_header.declaration(curve),
        curve=curve_header.cpp_type(curve),
        schemas="\n".join(f"{_schema(*form, curve)}," for form in forms),
    )
