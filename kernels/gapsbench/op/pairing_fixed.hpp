// Declares the operations of the family `pairing_fixed`, for gapsbench::Kernel.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/sm9.hpp"
#include "gapsbench/operations/pairing.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

struct miller_fixed {
  struct Shared {
    Column g2{};
  };
  struct Inputs {
    Column g1{};
  };
  struct Outputs {
    OutputColumn value;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::pairing_fixed, B>;
  template <class Config>
  using Type = FixedPairing<sm9::Curve, Config, false>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "miller_fixed",
        {shared<OrGenerator<types::g2>>("g2")},
        {input<types::g1, B>("g1")},
        {output<types::fq12>("value")}};
  }
};

struct pairing_fixed {
  struct Shared {
    Column g2{};
  };
  struct Inputs {
    Column g1{};
  };
  struct Outputs {
    OutputColumn value;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::pairing_fixed, B>;
  template <class Config>
  using Type = FixedPairing<sm9::Curve, Config, true>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "pairing_fixed",
        {shared<OrGenerator<types::g2>>("g2")},
        {input<types::g1, B>("g1")},
        {output<types::gt>("value")}};
  }
};

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
