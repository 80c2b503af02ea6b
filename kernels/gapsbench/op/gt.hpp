// Declares the operations of the family `gt`, for gapsbench::Kernel.
// NAME_on<Curve> is an operation on any pairing curve, and NAME is SM9's.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/sm9.hpp"
#include "gapsbench/operations/variable_mul.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

template <class Curve>
struct gt_exp_on {
  struct Shared {};
  struct Inputs {
    Column base{};
    Column scalar{};
  };
  struct Outputs {
    OutputColumn value;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::gt, B, Curve>;
  template <class Config>
  using Type = VariableMul<Gt<Curve, Config>>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "gt.exp",
        {},
        {input<types::gt<Curve>, B>("base"),
         input<types::scalar<Curve>, B>("scalar")},
        {output<types::gt<Curve>>("value")}};
  }
};

using gt_exp = gt_exp_on<sm9::Curve>;

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
