// Declares the operations of the family `point`, for gapsbench::Kernel.
// NAME_on<Curve> is an operation on any pairing curve, and NAME is SM9's.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/sm9.hpp"
#include "gapsbench/operations/chains.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

template <class Curve>
struct g1_add_on {
  struct Shared {};
  struct Inputs {
    Column a{};
    Column b{};
  };
  struct Outputs {
    OutputColumn point;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::point, B, Curve>;
  template <class Config>
  using Type = Chain<Config, PointLink<G1<Curve, Config>>, 2>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "g1.add",
        {},
        {input<types::g1<Curve>, B>("a"),
         input<types::g1<Curve>, B>("b")},
        {output<types::g1<Curve>>("point")}};
  }
};

using g1_add = g1_add_on<sm9::Curve>;

template <class Curve>
struct g1_dbl_on {
  struct Shared {};
  struct Inputs {
    Column point{};
  };
  struct Outputs {
    OutputColumn point;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::point, B, Curve>;
  template <class Config>
  using Type = Chain<Config, PointLink<G1<Curve, Config>>, 1>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "g1.dbl",
        {},
        {input<types::g1<Curve>, B>("point")},
        {output<types::g1<Curve>>("point")}};
  }
};

using g1_dbl = g1_dbl_on<sm9::Curve>;

template <class Curve>
struct g2_add_on {
  struct Shared {};
  struct Inputs {
    Column a{};
    Column b{};
  };
  struct Outputs {
    OutputColumn point;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::point, B, Curve>;
  template <class Config>
  using Type = Chain<Config, PointLink<G2<Curve, Config>>, 2>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "g2.add",
        {},
        {input<types::g2<Curve>, B>("a"),
         input<types::g2<Curve>, B>("b")},
        {output<types::g2<Curve>>("point")}};
  }
};

using g2_add = g2_add_on<sm9::Curve>;

template <class Curve>
struct g2_dbl_on {
  struct Shared {};
  struct Inputs {
    Column point{};
  };
  struct Outputs {
    OutputColumn point;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::point, B, Curve>;
  template <class Config>
  using Type = Chain<Config, PointLink<G2<Curve, Config>>, 1>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "g2.dbl",
        {},
        {input<types::g2<Curve>, B>("point")},
        {output<types::g2<Curve>>("point")}};
  }
};

using g2_dbl = g2_dbl_on<sm9::Curve>;

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
