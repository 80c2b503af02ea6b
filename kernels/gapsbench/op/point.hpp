// Declares the operations of the family `point`, for gapsbench::Kernel.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/sm9.hpp"
#include "gapsbench/operations/chains.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

struct g1_add {
  struct Shared {};
  struct Inputs {
    Column a{};
    Column b{};
  };
  struct Outputs {
    OutputColumn point;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::point, B>;
  template <class Config>
  using Type = Chain<Config, PointLink<G1<sm9::Curve, Config>>, 2>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "g1.add",
        {},
        {input<types::g1, B>("a"),
         input<types::g1, B>("b")},
        {output<types::g1>("point")}};
  }
};

struct g1_dbl {
  struct Shared {};
  struct Inputs {
    Column point{};
  };
  struct Outputs {
    OutputColumn point;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::point, B>;
  template <class Config>
  using Type = Chain<Config, PointLink<G1<sm9::Curve, Config>>, 1>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "g1.dbl",
        {},
        {input<types::g1, B>("point")},
        {output<types::g1>("point")}};
  }
};

struct g2_add {
  struct Shared {};
  struct Inputs {
    Column a{};
    Column b{};
  };
  struct Outputs {
    OutputColumn point;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::point, B>;
  template <class Config>
  using Type = Chain<Config, PointLink<G2<sm9::Curve, Config>>, 2>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "g2.add",
        {},
        {input<types::g2, B>("a"),
         input<types::g2, B>("b")},
        {output<types::g2>("point")}};
  }
};

struct g2_dbl {
  struct Shared {};
  struct Inputs {
    Column point{};
  };
  struct Outputs {
    OutputColumn point;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::point, B>;
  template <class Config>
  using Type = Chain<Config, PointLink<G2<sm9::Curve, Config>>, 1>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "g2.dbl",
        {},
        {input<types::g2, B>("point")},
        {output<types::g2>("point")}};
  }
};

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
