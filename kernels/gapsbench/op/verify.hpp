// Declares the operations of the family `verify`, for gapsbench::Kernel.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/sm9.hpp"
#include "gapsbench/operations/sm9/verify.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

struct sm9_verify {
  struct Shared {
    Column master_public{};
    Column hid = 1;
  };
  struct Inputs {
    Column id{};
    Column message{};
    Column h{};
    Column s{};
  };
  struct Outputs {
    OutputColumn valid;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::verify, B>;
  template <class Config>
  using Type = sm9::Verify<Config>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm9.verify",
        {shared<types::g2_key>("master_public"),
         shared<DerivedG<types::g2_key>>("g"),
         shared<types::hid>("hid")},
        {input<types::identity, B>("id"),
         input<types::message, B>("message"),
         input<types::secret, B>("h"),
         input<types::point_received, B>("s")},
        {output<types::verdict>("valid")}};
  }
};

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
