// Declares the operations of the family `ec_fixed`, for gapsbench::Kernel.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/p256.hpp"
#include "gapsbench/curve/sm2.hpp"
#include "gapsbench/operations/ec/mul.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

struct sm2_mul_fixed {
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
  using DefaultConfig = presets::Hardened<presets::ec_fixed, B>;
  template <class Config>
  using Type = FixedPointMul<sm2::Curve<Config>>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm2.mul_fixed",
        {shared<OrGenerator<types::sm2_point>>("point")},
        {input<types::sm2_scalar, B>("scalar")},
        {output<types::sm2_point>("point")}};
  }
};

struct p256_mul_fixed {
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
  using DefaultConfig = presets::Hardened<presets::ec_fixed, B>;
  template <class Config>
  using Type = FixedPointMul<p256::Curve<Config>>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "p256.mul_fixed",
        {shared<OrGenerator<types::p256_point>>("point")},
        {input<types::p256_scalar, B>("scalar")},
        {output<types::p256_point>("point")}};
  }
};

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
