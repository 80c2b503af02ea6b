"""Spells switches and their values in C++, and declares a Config: the struct that holds them."""

import os

from gapsbench.catalog import catalog
from gapsbench.catalog.catalog import Settings, Value

USERS_POLICY = "user"  # The name of the policy in a user's header, as in Fq2Mul::user.

# The probe for a unit's types is compiled for the host, which a user's header may not suit.
_PART = """\
namespace gapsbench::{scope} {{ struct {name}; }}
#ifndef GAPSBENCH_TYPE_PROBE
#include "{path}"
static_assert(gapsbench::IsDefined<gapsbench::{scope}::{name}>,
              "your header must define the struct gapsbench::{scope}::{name}");
#endif"""

_KEYWORDS = """alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t
char16_t char32_t class co_await co_return co_yield compl concept const const_cast consteval
constexpr constinit continue decltype default delete do double dynamic_cast else enum explicit
export extern false float for friend goto if inline int long mutable namespace new noexcept not
not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires return
short signed sizeof static static_assert static_cast struct switch template this thread_local throw
true try typedef typeid typename union unsigned using virtual void volatile wchar_t while xor
xor_eq"""


def identifier(name: Value) -> str:
    """The name as C++ can spell it: a keyword gets a trailing underscore."""
    return f"{name}_" if name in _KEYWORDS.split() else str(name)


def camel_case(name: str) -> str:
    return name.title().replace("_", "")


def expression(switch: str, value: Value) -> str:
    """A value as a number, an enumerator such as Unroll::fq, or a policy such as Fq2Mul::lazy."""
    name = USERS_POLICY if catalog.is_part(value) else identifier(value)
    return str(value) if isinstance(value, int) else f"{camel_case(switch)}::{name}"


def member(switch: str, initializer: str) -> str:
    """The member of a Config that sets a switch."""
    kind = "using" if catalog.switches()[switch].concept else "static constexpr auto"
    return f"{kind} {identifier(switch)} = {initializer};"


def chosen_config(settings: Settings) -> str:
    """The struct `Chosen`, which has these settings and the defaults of all other switches.

    A user's header is included only here, so an edit to it rebuilds no other variant.
    """
    lines = ['#include "gapsbench/config/switches.hpp"']
    for switch, value in settings.items():
        if catalog.is_part(value):
            path = os.path.abspath(str(value))
            lines.append('#include "gapsbench/base/calls.hpp"')
            lines.append(_PART.format(scope=camel_case(switch), name=USERS_POLICY, path=path))
    lines += ["", "namespace gapsbench {", "// NOLINTNEXTLINE(misc-use-internal-linkage)"]
    lines.append("struct Chosen : Defaults<this_backend> {")
    lines += [f"  {member(name, expression(name, value))}" for name, value in settings.items()]
    return "\n".join([*lines, "};", "}  // namespace gapsbench"])
