// Declares the operations of the family `hash`, for gapsbench::Kernel.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/operations/symmetric/sm3.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

struct sm3_hash {
  struct Shared {};
  struct Inputs {
    Column message{};
  };
  struct Outputs {
    OutputColumn digest;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::hash, B>;
  template <class Config>
  using Type = Sm3Hash<Config>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm3.hash",
        {},
        {input<types::message, B>("message")},
        {output<types::hash>("digest")}};
  }
};

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
