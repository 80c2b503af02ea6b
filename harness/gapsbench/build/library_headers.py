"""Writes the headers of kernels/ that follow from variants/. Run it after a change there.

The headers are committed, so that the C++ library needs no Python. A test keeps them current.
"""

import textwrap
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from gapsbench.build import operation_headers
from gapsbench.build.cpp_switches import camel_case, expression, identifier, member
from gapsbench.catalog import catalog
from gapsbench.catalog.catalog import Settings, Value
from gapsbench.catalog.variant import Variant
from gapsbench.common import paths
from gapsbench.common.files import write_atomically
from gapsbench.host.toolchain import BACKENDS

_HEADER = """\
// {purpose}
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

{includes}

// clang-format off
// NOLINTBEGIN({unchecked})
namespace {namespace} {{

{body}

}}  // namespace {namespace}
// NOLINTEND({unchecked})
// clang-format on
"""

_SWITCHES = """\
enum class Backend : std::uint8_t {{ cpu, cuda }};

// The back end that this file is compiled for.
#ifdef __CUDACC__
constexpr Backend this_backend = Backend::cuda;
#else
constexpr Backend this_backend = Backend::cpu;
#endif

// The values of the switches. A policy is defined beside the concept that it satisfies.
{values}

// A Config is a struct with a member for every switch. This one has their defaults.
template <Backend B>
struct Defaults {{
  static constexpr Backend backend = B;
{defaults}
}};

// Each of these changes one switch of a Config, as in WithWarps<presets::Best<>, 16>.
{setters}"""

_PRESETS = """\
// A preset has settings of its own for each family of operations. Those of `any` serve for calls in
// a kernel of your own: they put no barrier into the code.
enum Family : std::uint8_t {{
{families}
}};

template <Family F, Family... Listed>
inline constexpr bool among = ((F == Listed) || ...);

{presets}"""

_PRESET = """\
// {summary}
template <Family F = any, Backend B = this_backend>
struct {name};"""


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(text, 100, initial_indent=indent, subsequent_indent=f"{indent}    ")


def _values(name: str, switch: catalog.Switch) -> str:
    names = [identifier(value) for value in switch.values]
    if switch.concept:
        types = " ".join(f"struct {value};" for value in names)
        return f"// Satisfy {switch.concept}:\n" + _wrapped(
            f"namespace {camel_case(name)} {{ {types} }}"
        )
    return f"enum class {camel_case(name)} : std::uint8_t {{ {', '.join(names)} }};"


def _setter(name: str, switch: catalog.Switch) -> str:
    kind = (
        "class"
        if switch.concept
        else "int"
        if isinstance(switch.default, int)
        else camel_case(name)
    )
    return (
        f"template <class Config, {kind} Value>\n"
        f"struct With{camel_case(name)} : Config {{ {member(name, 'Value')} }};"
    )


def switches_header() -> str:
    declared = catalog.switches().items()
    body = _SWITCHES.format(
        values="\n".join(_values(k, s) for k, s in declared if isinstance(s.default, str)),
        defaults="\n".join(f"  {member(k, expression(k, s.default))}" for k, s in declared),
        setters="\n".join(_setter(k, s) for k, s in declared),
    )
    purpose = "Declares the switches, their values and their defaults."
    return _HEADER.format(
        unchecked="bugprone-forward-declaration-namespace",
        purpose=purpose,
        includes="#include <cstdint>",
        namespace="gapsbench",
        body=body,
    )


def _families() -> list[str]:
    return list(dict.fromkeys(op.family for op in catalog.public_operations().values()))


def _settings_by_family(preset: str, backend: str) -> dict[str, Settings]:
    """What the harness builds for each family. `any` has what most of a switch's readers have."""
    found = {family: Variant(preset).settings(family, backend) for family in _families()}
    general = {}
    for name in catalog.switches():
        if values := [own[name] for own in found.values() if name in own]:
            general[name] = max(values, key=values.count)
    return {"any": general | {"lockstep": "off"}} | found


def _members(preset: str, backend: str) -> Iterator[str]:
    """The members in which some family differs from the defaults."""
    settings = _settings_by_family(preset, backend)
    for name, switch in catalog.switches().items():
        families: dict[Value, list[str]] = defaultdict(list)
        for family, own in settings.items():
            families[own.get(name, switch.default)].append(family)
        usual, *others = sorted(families, key=lambda value: -len(families[value]))
        choice = expression(name, usual)
        for value in others:
            test, own_choice = f"among<F, {', '.join(families[value])}>", expression(name, value)
            form = "std::conditional_t<{}, {}, {}>" if switch.concept else "{} ? {} : {}"
            choice = form.format(test, own_choice, choice)
        if others or usual != switch.default:
            yield _wrapped(member(name, choice), "  ")


def _preset(name: str) -> str:
    parts = [_PRESET.format(summary=catalog.presets()[name].summary, name=camel_case(name))]
    for backend in BACKENDS:
        head = f"struct {camel_case(name)}<F, Backend::{backend}> : Defaults<Backend::{backend}> {{"
        parts.append("\n".join(["template <Family F>", head, *_members(name, backend), "};"]))
    return "\n\n".join(parts)


def _presets_header() -> str:
    body = _PRESETS.format(
        families=textwrap.indent(textwrap.fill(", ".join(["any", *_families()]), 98), "  "),
        presets="\n\n".join(map(_preset, catalog.presets())),
    )
    return _HEADER.format(
        purpose="Defines a Config for each preset, family and back end.",
        includes='#include <type_traits>\n\n#include "gapsbench/config/switches.hpp"',
        namespace="gapsbench::presets",
        unchecked="readability-avoid-nested-conditional-operator,modernize-avoid-c-style-cast",
        body=body,
    )


def headers() -> dict[Path, str]:
    """The text that each generated header should have."""
    folder = paths.KERNELS / "gapsbench" / "config"
    configs = {
        folder / "switches.hpp": switches_header(),
        folder / "presets.hpp": _presets_header(),
    }
    return configs | operation_headers.headers()


if __name__ == "__main__":
    for path, text in headers().items():
        write_atomically(path, text)
