// Declares the operations of the family `field`, for gapsbench::Kernel.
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
struct fq_add_on {
  struct Shared {};
  struct Inputs {
    Column a{};
    Column b{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::field, B, Curve>;
  template <class Config>
  using Type = Chain<Config, Sum<Fq<Curve, Config>>, 2>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq.add",
        {},
        {input<types::fq<Curve>, B>("a"),
         input<types::fq<Curve>, B>("b")},
        {output<types::fq<Curve>>("c")}};
  }
};

using fq_add = fq_add_on<sm9::Curve>;

template <class Curve>
struct fq_mul_on {
  struct Shared {};
  struct Inputs {
    Column a{};
    Column b{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::field, B, Curve>;
  template <class Config>
  using Type = Chain<Config, Product<Fq<Curve, Config>>, 2>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq.mul",
        {},
        {input<types::fq<Curve>, B>("a"),
         input<types::fq<Curve>, B>("b")},
        {output<types::fq<Curve>>("c")}};
  }
};

using fq_mul = fq_mul_on<sm9::Curve>;

template <class Curve>
struct fq_sqr_on {
  struct Shared {};
  struct Inputs {
    Column a{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::field, B, Curve>;
  template <class Config>
  using Type = Chain<Config, Product<Fq<Curve, Config>>, 1>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq.sqr",
        {},
        {input<types::fq<Curve>, B>("a")},
        {output<types::fq<Curve>>("c")}};
  }
};

using fq_sqr = fq_sqr_on<sm9::Curve>;

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
