// Declares the operations of the family `ec_mul`, for gapsbench::Kernel.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/p256.hpp"
#include "gapsbench/curve/sm2.hpp"
#include "gapsbench/operations/ec/mul.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

struct sm2_mul {
  struct Shared {};
  struct Inputs {
    Column point{};
    Column scalar{};
  };
  struct Outputs {
    OutputColumn point;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::ec_mul, B>;
  template <class Config>
  using Type = UnknownPointMul<sm2::Curve<Config>>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm2.mul",
        {},
        {input<types::sm2_point, B>("point"),
         input<types::sm2_scalar, B>("scalar")},
        {output<types::sm2_point>("point")}};
  }
};

struct p256_mul {
  struct Shared {};
  struct Inputs {
    Column point{};
    Column scalar{};
  };
  struct Outputs {
    OutputColumn point;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::ec_mul, B>;
  template <class Config>
  using Type = UnknownPointMul<p256::Curve<Config>>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "p256.mul",
        {},
        {input<types::p256_point, B>("point"),
         input<types::p256_scalar, B>("scalar")},
        {output<types::p256_point>("point")}};
  }
};

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
