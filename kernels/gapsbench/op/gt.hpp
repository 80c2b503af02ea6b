// Declares the operations of the family `gt`, for gapsbench::Kernel.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/sm9.hpp"
#include "gapsbench/operations/variable_mul.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

struct gt_exp {
  struct Shared {};
  struct Inputs {
    Column base{};
    Column scalar{};
  };
  struct Outputs {
    OutputColumn value;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::gt, B>;
  template <class Config>
  using Type = VariableMul<Gt<sm9::Curve, Config>>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "gt.exp",
        {},
        {input<types::gt, B>("base"),
         input<types::scalar, B>("scalar")},
        {output<types::gt>("value")}};
  }
};

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
