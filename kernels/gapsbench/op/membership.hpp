// Declares the operations of the family `membership`, for gapsbench::Kernel.
// NAME_on<Curve> is an operation on any pairing curve, and NAME is SM9's.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/sm9.hpp"
#include "gapsbench/operations/membership.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

template <class Curve>
struct g1_is_member_on {
  struct Shared {};
  struct Inputs {
    Column point{};
  };
  struct Outputs {
    OutputColumn valid;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::membership, B, Curve>;
  template <class Config>
  using Type = Membership<G1<Curve, Config>>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "g1.is_member",
        {},
        {input<types::g1_untrusted<Curve>, B>("point")},
        {output<types::verdict>("valid")}};
  }
};

using g1_is_member = g1_is_member_on<sm9::Curve>;

template <class Curve>
struct g2_is_member_on {
  struct Shared {};
  struct Inputs {
    Column point{};
  };
  struct Outputs {
    OutputColumn valid;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::membership, B, Curve>;
  template <class Config>
  using Type = Membership<G2<Curve, Config>>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "g2.is_member",
        {},
        {input<types::g2_untrusted<Curve>, B>("point")},
        {output<types::verdict>("valid")}};
  }
};

using g2_is_member = g2_is_member_on<sm9::Curve>;

template <class Curve>
struct gt_is_member_on {
  struct Shared {};
  struct Inputs {
    Column value{};
  };
  struct Outputs {
    OutputColumn valid;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::membership, B, Curve>;
  template <class Config>
  using Type = Membership<Gt<Curve, Config>>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "gt.is_member",
        {},
        {input<types::gt_untrusted<Curve>, B>("value")},
        {output<types::verdict>("valid")}};
  }
};

using gt_is_member = gt_is_member_on<sm9::Curve>;

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
