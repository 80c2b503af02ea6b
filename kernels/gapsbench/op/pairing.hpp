// Declares the operations of the family `pairing`, for gapsbench::Kernel.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/sm9.hpp"
#include "gapsbench/operations/pairing.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

struct miller {
  struct Shared {};
  struct Inputs {
    Column g1{};
    Column g2{};
  };
  struct Outputs {
    OutputColumn value;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::pairing, B>;
  template <class Config>
  using Type = Pairing<sm9::Curve, Config, false>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "miller",
        {},
        {input<types::g1, B>("g1"),
         input<types::g2, B>("g2")},
        {output<types::fq12>("value")}};
  }
};

struct final_exp {
  struct Shared {};
  struct Inputs {
    Column value{};
  };
  struct Outputs {
    OutputColumn value;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::pairing, B>;
  template <class Config>
  using Type = FinalExpAlone<sm9::Curve, Config, true>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "final_exp",
        {},
        {input<types::fq12_unit, B>("value")},
        {output<types::gt>("value")}};
  }
};

struct hard_part {
  struct Shared {};
  struct Inputs {
    Column value{};
  };
  struct Outputs {
    OutputColumn value;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::pairing, B>;
  template <class Config>
  using Type = FinalExpAlone<sm9::Curve, Config, false>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "hard_part",
        {},
        {input<types::gt, B>("value")},
        {output<types::gt>("value")}};
  }
};

struct pairing {
  struct Shared {};
  struct Inputs {
    Column g1{};
    Column g2{};
  };
  struct Outputs {
    OutputColumn value;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::pairing, B>;
  template <class Config>
  using Type = Pairing<sm9::Curve, Config, true>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "pairing",
        {},
        {input<types::g1, B>("g1"),
         input<types::g2, B>("g2")},
        {output<types::gt>("value")}};
  }
};

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
