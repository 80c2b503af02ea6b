// Declares the operations of the family `sign`, for gapsbench::Kernel.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/sm9.hpp"
#include "gapsbench/operations/sm9/sign.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

struct sm9_sign {
  struct Shared {
    Column master_public{};
  };
  struct Inputs {
    Column key{};
    Column message{};
    Column nonce{};
  };
  struct Outputs {
    OutputColumn h;
    OutputColumn s;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::sign, B>;
  template <class Config>
  using Type = sm9::Sign<Config, false>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm9.sign",
        {shared<types::g2_key>("master_public"),
         shared<DerivedG<types::g2_key>>("g")},
        {input<types::g1_user_key, B>("key"),
         input<types::message, B>("message"),
         input<types::nonce, B>("nonce")},
        {output<types::hash>("h"),
         output<types::point_received>("s")}};
  }
};

struct sm9_sign_fixed_key {
  struct Shared {
    Column key{};
    Column master_public{};
  };
  struct Inputs {
    Column message{};
    Column nonce{};
  };
  struct Outputs {
    OutputColumn h;
    OutputColumn s;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::sign, B>;
  template <class Config>
  using Type = sm9::Sign<Config, true>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm9.sign/fixed_key",
        {shared<types::g1_user_key>("key"),
         shared<types::g2_key>("master_public"),
         shared<DerivedG<types::g2_key>>("g")},
        {input<types::message, B>("message"),
         input<types::nonce, B>("nonce")},
        {output<types::hash>("h"),
         output<types::point_received>("s")}};
  }
};

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
