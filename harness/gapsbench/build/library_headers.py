"""Writes the headers of kernels/ that follow from variants/. Run it after a change there.

The headers are committed, so that the C++ library needs no Python. A test keeps them current.
"""

import textwrap
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from gapsbench.build import curve_header, operation_headers
from gapsbench.build.cpp_switches import camel_case, expression, identifier, member
from gapsbench.catalog import catalog, presets
from gapsbench.catalog.catalog import Settings
from gapsbench.catalog.curves import LIMB_COUNTS, curves
from gapsbench.common import paths
from gapsbench.common.files import write_atomically
from gapsbench.host.toolchain import BACKENDS

_HEADER = """\
// {purpose}
// {origin}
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
{declarations}

namespace presets {{

// A preset has settings of its own for each family of operations. Those of `any` serve for calls in
// a kernel of your own: they put no barrier into the code.
enum Family : std::uint8_t {{
{families}
}};

// A preset may also tell the pairing curves apart. Any other curve counts by its number of limbs.
enum CurveKind : std::uint8_t {{ {kinds} }};

template <class Curve>
inline constexpr CurveKind kind_of =
    Curve::family == decltype(Curve::family)::bn ? on_8_limbs : on_12_limbs;
{specializations}

template <auto Value, auto... Listed>
inline constexpr bool among = ((Value == Listed) || ...);

{presets}

}}  // namespace presets"""

_PRESET = """\
// {summary}
template <Family F = any, Backend B = this_backend, class Curve = {curve}::Curve>
struct {name};"""

_ORIGIN = "`python -m gapsbench.build.library_headers` writes this file from variants/."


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
        origin=_ORIGIN,
        includes="#include <cstdint>",
        namespace="gapsbench",
        body=body,
    )


def _families() -> list[str]:
    return list(dict.fromkeys(op.family for op in catalog.public_operations().values()))


def _curve_kinds() -> dict[str, tuple[str, int]]:
    """Each CurveKind, with the name and the limbs of a curve that stands for it."""
    named = {f"on_{name}": (name, curve.limbs) for name, curve in curves().items()}
    return named | {f"on_{limbs}_limbs": ("another", limbs) for limbs in LIMB_COUNTS}


def _settings_by_family(preset: str, backend: str, curve: tuple[str, int]) -> dict[str, Settings]:
    """What the harness builds for each family. `any` has what most of a switch's readers have."""
    found = {}
    for family in _families():
        own_curve = curve if catalog.split_family(family)[1] else None
        settings = presets.settings_on(preset, family, backend, own_curve)
        found[family] = {name: settings[name] for name in catalog.switches_read(family, backend)}
    general = {}
    for name in catalog.switches():
        if values := [own[name] for own in found.values() if name in own]:
            general[name] = max(values, key=values.count)
    return {"any": general | {"lockstep": "off"}} | found


def _choice(switch: catalog.Switch, subject: str, expressions: dict[str, str]) -> str:
    """A C++ expression that picks one of the expressions by the enumerator `subject`."""
    cases: dict[str, list[str]] = defaultdict(list)
    for enumerator, text in expressions.items():
        cases[text].append(enumerator)
    choice, *others = sorted(cases, key=lambda text: -len(cases[text]))
    for text in others:
        form = "std::conditional_t<{}, {}, {}>" if switch.concept else "{} ? {} : {}"
        test = f"among<{subject}, {', '.join(cases[text])}>"
        choice = form.format(test, f"({text})" if "?" in text else text, choice)
    return choice


def _members(preset: str, backend: str) -> Iterator[str]:
    """The members in which some family, on some curve, differs from the defaults."""
    by_kind = {k: _settings_by_family(preset, backend, c) for k, c in _curve_kinds().items()}
    for name, switch in catalog.switches().items():
        choices = {}
        for kind, by_family in by_kind.items():
            values = {f: own.get(name, switch.default) for f, own in by_family.items()}
            choices[kind] = _choice(switch, "F", {f: expression(name, values[f]) for f in values})
        choice = _choice(switch, "kind_of<Curve>", choices)
        if choice != expression(name, switch.default):
            yield _wrapped(member(name, choice), "  ")


def _preset(name: str) -> str:
    summary, struct = catalog.presets()[name].summary, camel_case(name)
    parts = [_PRESET.format(summary=summary, name=struct, curve=catalog.DEFAULT_CURVE)]
    for backend in BACKENDS:
        head = f"struct {struct}<F, Backend::{backend}, Curve> : Defaults<Backend::{backend}> {{"
        lines = ["template <Family F, class Curve>", head, *_members(name, backend), "};"]
        parts.append("\n".join(lines))
    return "\n\n".join(parts)


def presets_header() -> str:
    body = _PRESETS.format(
        declarations="\n".join(f"namespace {name} {{ struct Curve; }}" for name in curves()),
        families=textwrap.indent(textwrap.fill(", ".join(["any", *_families()]), 98), "  "),
        kinds=", ".join(_curve_kinds()),
        specializations="\n".join(
            f"template <>\ninline constexpr CurveKind kind_of<{name}::Curve> = on_{name};"
            for name in curves()
        ),
        presets="\n\n".join(map(_preset, catalog.presets())),
    )
    return _HEADER.format(
        purpose="Defines a Config for each preset, family, back end and pairing curve.",
        origin=_ORIGIN,
        includes='#include <type_traits>\n\n#include "gapsbench/config/switches.hpp"',
        namespace="gapsbench",
        unchecked="readability-avoid-nested-conditional-operator,modernize-avoid-c-style-cast,"
        "bugprone-forward-declaration-namespace",
        body=body,
    )


def headers() -> dict[Path, str]:
    """The text that each generated header should have."""
    folder = paths.KERNELS / "gapsbench"
    texts = {
        folder / "config" / "switches.hpp": switches_header(),
        folder / "config" / "presets.hpp": presets_header(),
    }
    for name in curves():
        texts[folder / "curve" / f"{name}.hpp"] = curve_header.header(name, _ORIGIN)
    return texts | operation_headers.headers()


if __name__ == "__main__":
    for path, text in headers().items():
        write_atomically(path, text)
