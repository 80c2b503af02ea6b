"""Generates the C++ header of a pairing curve from its parameters."""

from gapsbench.catalog.curves import Curve

_HEADER = """\
// Declares the pairing curve {title}. docs/curves.md explains the parameters.
// {origin}
#pragma once

#include "gapsbench/curve/pairing_groups.hpp"

// clang-format off
namespace gapsbench::{name} {{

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
}};

template <class Config>
using G1 = gapsbench::G1<Curve, Config>;
template <class Config>
using G2 = gapsbench::G2<Curve, Config>;
template <class Config>
using Gt = gapsbench::Gt<Curve, Config>;

}}  // namespace gapsbench::{name}
// clang-format on
"""


def curve_header(name: str, curve: Curve, origin: str) -> str:
    """The header's text. The sentence `origin` tells its reader where it comes from."""

    def listed(numbers: tuple[str, ...]) -> str:
        return "\n".join(f'      "{number}",' for number in numbers)

    return _HEADER.format(
        name=name,
        title=curve.title,
        origin=origin,
        curve=curve,
        sign="-" if curve.t < 0 else "",
        magnitude=abs(curve.t),
        g1=listed(curve.g1),
        g2=listed(curve.g2),
    )
