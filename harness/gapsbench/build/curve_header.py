"""Generates the C++ that declares a pairing curve, from its parameters."""

from operator import mul

from gapsbench.build.cpp_switches import identifier
from gapsbench.catalog.curves import USERS_FILES, Curve, curves
from gapsbench.reference import double_and_add
from gapsbench.reference.tower import Tower

_HEADER = """\
// Declares the pairing curve {title}. See docs/guides/operations-and-curves.md.
// {origin}
#pragma once

{definition}
"""

_DEFINITION = """\
#include "gapsbench/curve/pairing_groups.hpp"

// clang-format off
namespace {namespace} {{

struct Curve {{
  static constexpr CurveFamily family = CurveFamily::{curve.family};
  static constexpr i128 t = {sign}i128{{{magnitude:#x}}};
  static constexpr int b = {curve.b};
  static constexpr int u_squared = {curve.u_squared};
  static constexpr int xi_minus_u = {curve.xi_minus_u};
  static constexpr Twist twist = Twist::{curve.twist};
  static constexpr GtOrder gt_order = GtOrder::{curve.gt_order};
  static constexpr std::string_view g1[] = {{
{g1}
  }};
  static constexpr std::string_view g2[] = {{
{g2}
  }};
  // xi^((q - 1) / 6), which would take a compiler seconds to derive.
  static constexpr std::string_view gamma[] = {{
{gamma}
  }};
}};

template <class Config>
using G1 = gapsbench::G1<Curve, Config>;
template <class Config>
using G2 = gapsbench::G2<Curve, Config>;
template <class Config>
using Gt = gapsbench::Gt<Curve, Config>;

}}  // namespace {namespace}
// clang-format on"""


def _namespace(name: str) -> str:
    """A user's curve lies apart, since its name may be one that the kernels already use."""
    return f"gapsbench::user::{identifier(name)}" if name in USERS_FILES else f"gapsbench::{name}"


def cpp_type(name: str) -> str:
    return f"{_namespace(name)}::Curve"


def _gamma(curve: Curve) -> tuple[str, str]:
    """The factor by which the Frobenius map multiplies w: its coefficients of u and 1, in hex."""
    tower = Tower(curve)
    one, xi = tower.element(2, 1), tower.element(2, 0, 1)
    digits = double_and_add.multiply(mul, one, xi, (curve.q - 1) // 6).encode().hex()
    return digits[: len(digits) // 2], digits[len(digits) // 2 :]


def _definition(name: str) -> str:
    def listed(numbers: tuple[str, ...]) -> str:
        return "\n".join(f'      "{number}",' for number in numbers)

    curve = curves()[name]
    return _DEFINITION.format(
        namespace=_namespace(name),
        curve=curve,
        sign="-" if curve.t < 0 else "",
        magnitude=abs(curve.t),
        g1=listed(curve.g1),
        g2=listed(curve.g2),
        gamma=listed(_gamma(curve)),
    )


def header(name: str, origin: str) -> str:
    """The text of the curve's header. The sentence `origin` tells where it comes from."""
    title = " ".join(curves()[name].title.split())
    return _HEADER.format(title=title, origin=origin, definition=_definition(name))


def declaration(name: str) -> str:
    """The lines with which a source file gets the curve. A user's curve is written out in full."""
    return _definition(name) if name in USERS_FILES else f'#include "gapsbench/curve/{name}.hpp"'
