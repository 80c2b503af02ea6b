// Declares the operations of the family `field`, for gapsbench::Kernel.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/sm9.hpp"
#include "gapsbench/operations/chains.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

struct fq_add {
  struct Shared {};
  struct Inputs {
    Column a{};
    Column b{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::field, B>;
  template <class Config>
  using Type = Chain<Config, Sum<Fq<sm9::Curve, Config>>, 2>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq.add",
        {},
        {input<types::fq, B>("a"),
         input<types::fq, B>("b")},
        {output<types::fq>("c")}};
  }
};

struct fq_mul {
  struct Shared {};
  struct Inputs {
    Column a{};
    Column b{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::field, B>;
  template <class Config>
  using Type = Chain<Config, Product<Fq<sm9::Curve, Config>>, 2>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq.mul",
        {},
        {input<types::fq, B>("a"),
         input<types::fq, B>("b")},
        {output<types::fq>("c")}};
  }
};

struct fq_sqr {
  struct Shared {};
  struct Inputs {
    Column a{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::field, B>;
  template <class Config>
  using Type = Chain<Config, Product<Fq<sm9::Curve, Config>>, 1>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq.sqr",
        {},
        {input<types::fq, B>("a")},
        {output<types::fq>("c")}};
  }
};

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
