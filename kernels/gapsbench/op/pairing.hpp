// Declares the operations of the family `pairing`, for gapsbench::Kernel.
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
struct miller_on {
  struct Shared {};
  struct Inputs {
    Column g1{};
    Column g2{};
  };
  struct Outputs {
    OutputColumn value;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::pairing, B, Curve>;
  template <class Config>
  using Type = Pairing<Curve, Config, false>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "miller",
        {},
        {input<types::g1<Curve>, B>("g1"),
         input<types::g2<Curve>, B>("g2")},
        {output<types::fq12<Curve>>("value")}};
  }
};

using miller = miller_on<sm9::Curve>;

template <class Curve>
struct final_exp_on {
  struct Shared {};
  struct Inputs {
    Column value{};
  };
  struct Outputs {
    OutputColumn value;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::pairing, B, Curve>;
  template <class Config>
  using Type = FinalExpAlone<Curve, Config, true>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "final_exp",
        {},
        {input<types::fq12_unit<Curve>, B>("value")},
        {output<types::gt<Curve>>("value")}};
  }
};

using final_exp = final_exp_on<sm9::Curve>;

template <class Curve>
struct hard_part_on {
  struct Shared {};
  struct Inputs {
    Column value{};
  };
  struct Outputs {
    OutputColumn value;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::pairing, B, Curve>;
  template <class Config>
  using Type = FinalExpAlone<Curve, Config, false>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "hard_part",
        {},
        {input<types::gt<Curve>, B>("value")},
        {output<types::gt<Curve>>("value")}};
  }
};

using hard_part = hard_part_on<sm9::Curve>;

template <class Curve>
struct pairing_on {
  struct Shared {};
  struct Inputs {
    Column g1{};
    Column g2{};
  };
  struct Outputs {
    OutputColumn value;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::pairing, B, Curve>;
  template <class Config>
  using Type = Pairing<Curve, Config, true>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "pairing",
        {},
        {input<types::g1<Curve>, B>("g1"),
         input<types::g2<Curve>, B>("g2")},
        {output<types::gt<Curve>>("value")}};
  }
};

using pairing = pairing_on<sm9::Curve>;

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
