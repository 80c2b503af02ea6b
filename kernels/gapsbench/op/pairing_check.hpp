// Declares the operations of the family `pairing_check`, for gapsbench::Kernel.
// NAME_on<Curve> is an operation on any pairing curve, and NAME is SM9's.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/sm9.hpp"
#include "gapsbench/operations/pairing_check.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

template <class Curve>
struct pairing_check_on {
  struct Shared {};
  struct Inputs {
    Column g1{};
    Column g2{};
  };
  struct Outputs {
    OutputColumn valid;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::pairing_check, B, Curve>;
  template <class Config>
  using Type = PairingCheck<Curve, Config, false>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "pairing_check",
        {},
        {input<types::g1_list<Curve>, B>("g1"),
         input<types::g2_list<Curve>, B>("g2")},
        {output<types::verdict>("valid")}};
  }
};

using pairing_check = pairing_check_on<sm9::Curve>;

template <class Curve>
struct pairing_check_fixed_on {
  struct Shared {
    Column fixed_g2{};
  };
  struct Inputs {
    Column g1{};
    Column g2 = std::string_view("");
  };
  struct Outputs {
    OutputColumn valid;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::pairing_check, B, Curve>;
  template <class Config>
  using Type = PairingCheck<Curve, Config, true>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "pairing_check_fixed",
        {shared<types::g2_shared_list<Curve>>("fixed_g2")},
        {input<types::g1_list<Curve>, B>("g1"),
         input<types::g2_list<Curve>, B>("g2")},
        {output<types::verdict>("valid")}};
  }
};

using pairing_check_fixed = pairing_check_fixed_on<sm9::Curve>;

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
