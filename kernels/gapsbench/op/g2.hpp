// Declares the operations of the family `g2`, for gapsbench::Kernel.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/sm9.hpp"
#include "gapsbench/operations/variable_mul.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

struct g2_mul {
  struct Shared {};
  struct Inputs {
    Column point{};
    Column scalar{};
  };
  struct Outputs {
    OutputColumn point;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::g2, B>;
  template <class Config>
  using Type = VariableMul<G2<sm9::Curve, Config>>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "g2.mul",
        {},
        {input<types::g2, B>("point"),
         input<types::scalar, B>("scalar")},
        {output<types::g2>("point")}};
  }
};

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
