// Declares the operations of the family `gt_fixed`, for gapsbench::Kernel.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/sm9.hpp"
#include "gapsbench/operations/fixed_mul.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

struct gt_exp_fixed {
  struct Shared {
    Column base{};
  };
  struct Inputs {
    Column scalar{};
  };
  struct Outputs {
    OutputColumn value;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::gt_fixed, B>;
  template <class Config>
  using Type = FixedMul<Gt<sm9::Curve, Config>>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "gt.exp_fixed",
        {shared<OrGenerator<types::gt>>("base")},
        {input<types::scalar, B>("scalar")},
        {output<types::gt>("value")}};
  }
};

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
