// Declares the operations of the family `g2_fixed`, for gapsbench::Kernel.
// NAME_on<Curve> is an operation on any pairing curve, and NAME is SM9's.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/sm9.hpp"
#include "gapsbench/operations/fixed_mul.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

template <class Curve>
struct g2_mul_fixed_on {
  struct Shared {
    Column point{};
  };
  struct Inputs {
    Column scalar{};
  };
  struct Outputs {
    OutputColumn point;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::g2_fixed, B, Curve>;
  template <class Config>
  using Type = FixedMul<G2<Curve, Config>>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "g2.mul_fixed",
        {shared<OrGenerator<types::g2<Curve>>>("point")},
        {input<types::scalar<Curve>, B>("scalar")},
        {output<types::g2<Curve>>("point")}};
  }
};

using g2_mul_fixed = g2_mul_fixed_on<sm9::Curve>;

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
