// Declares the operations of the family `pairing_fixed`, for gapsbench::Kernel.
// NAME_on<Curve> is an operation on any pairing curve, and NAME is SM9's.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/sm9.hpp"
#include "gapsbench/operations/pairing.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

template <class Curve>
struct miller_fixed_on {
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
  using DefaultConfig = presets::Best<presets::pairing_fixed, B, Curve>;
  template <class Config>
  using Type = FixedPairing<Curve, Config, false>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "miller_fixed",
        {shared<OrGenerator<types::g2<Curve>>>("g2")},
        {input<types::g1<Curve>, B>("g1")},
        {output<types::fq12<Curve>>("value")}};
  }
};

using miller_fixed = miller_fixed_on<sm9::Curve>;

template <class Curve>
struct pairing_fixed_on {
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
  using DefaultConfig = presets::Best<presets::pairing_fixed, B, Curve>;
  template <class Config>
  using Type = FixedPairing<Curve, Config, true>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "pairing_fixed",
        {shared<OrGenerator<types::g2<Curve>>>("g2")},
        {input<types::g1<Curve>, B>("g1")},
        {output<types::gt<Curve>>("value")}};
  }
};

using pairing_fixed = pairing_fixed_on<sm9::Curve>;

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
