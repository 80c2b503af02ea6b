// Declares the operations of the family `tower`, for gapsbench::Kernel.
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
struct fq2_add_on {
  struct Shared {};
  struct Inputs {
    Column a{};
    Column b{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::tower, B, Curve>;
  template <class Config>
  using Type = Chain<Config, Sum<Fq2<Curve, Config>>, 2>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq2.add",
        {},
        {input<types::fq2<Curve>, B>("a"),
         input<types::fq2<Curve>, B>("b")},
        {output<types::fq2<Curve>>("c")}};
  }
};

using fq2_add = fq2_add_on<sm9::Curve>;

template <class Curve>
struct fq2_mul_on {
  struct Shared {};
  struct Inputs {
    Column a{};
    Column b{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::tower, B, Curve>;
  template <class Config>
  using Type = Chain<Config, Product<Fq2<Curve, Config>>, 2>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq2.mul",
        {},
        {input<types::fq2<Curve>, B>("a"),
         input<types::fq2<Curve>, B>("b")},
        {output<types::fq2<Curve>>("c")}};
  }
};

using fq2_mul = fq2_mul_on<sm9::Curve>;

template <class Curve>
struct fq2_sqr_on {
  struct Shared {};
  struct Inputs {
    Column a{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::tower, B, Curve>;
  template <class Config>
  using Type = Chain<Config, Product<Fq2<Curve, Config>>, 1>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq2.sqr",
        {},
        {input<types::fq2<Curve>, B>("a")},
        {output<types::fq2<Curve>>("c")}};
  }
};

using fq2_sqr = fq2_sqr_on<sm9::Curve>;

template <class Curve>
struct fq6_add_on {
  struct Shared {};
  struct Inputs {
    Column a{};
    Column b{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::tower, B, Curve>;
  template <class Config>
  using Type = Chain<Config, Sum<Fq6<Curve, Config>>, 2>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq6.add",
        {},
        {input<types::fq6<Curve>, B>("a"),
         input<types::fq6<Curve>, B>("b")},
        {output<types::fq6<Curve>>("c")}};
  }
};

using fq6_add = fq6_add_on<sm9::Curve>;

template <class Curve>
struct fq6_mul_on {
  struct Shared {};
  struct Inputs {
    Column a{};
    Column b{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::tower, B, Curve>;
  template <class Config>
  using Type = Chain<Config, Product<Fq6<Curve, Config>>, 2>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq6.mul",
        {},
        {input<types::fq6<Curve>, B>("a"),
         input<types::fq6<Curve>, B>("b")},
        {output<types::fq6<Curve>>("c")}};
  }
};

using fq6_mul = fq6_mul_on<sm9::Curve>;

template <class Curve>
struct fq6_sqr_on {
  struct Shared {};
  struct Inputs {
    Column a{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::tower, B, Curve>;
  template <class Config>
  using Type = Chain<Config, Product<Fq6<Curve, Config>>, 1>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq6.sqr",
        {},
        {input<types::fq6<Curve>, B>("a")},
        {output<types::fq6<Curve>>("c")}};
  }
};

using fq6_sqr = fq6_sqr_on<sm9::Curve>;

template <class Curve>
struct fq12_add_on {
  struct Shared {};
  struct Inputs {
    Column a{};
    Column b{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::tower, B, Curve>;
  template <class Config>
  using Type = Chain<Config, Sum<Fq12<Curve, Config>>, 2>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq12.add",
        {},
        {input<types::fq12<Curve>, B>("a"),
         input<types::fq12<Curve>, B>("b")},
        {output<types::fq12<Curve>>("c")}};
  }
};

using fq12_add = fq12_add_on<sm9::Curve>;

template <class Curve>
struct fq12_mul_on {
  struct Shared {};
  struct Inputs {
    Column a{};
    Column b{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::tower, B, Curve>;
  template <class Config>
  using Type = Chain<Config, Product<Fq12<Curve, Config>>, 2>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq12.mul",
        {},
        {input<types::fq12<Curve>, B>("a"),
         input<types::fq12<Curve>, B>("b")},
        {output<types::fq12<Curve>>("c")}};
  }
};

using fq12_mul = fq12_mul_on<sm9::Curve>;

template <class Curve>
struct fq12_sqr_on {
  struct Shared {};
  struct Inputs {
    Column a{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::tower, B, Curve>;
  template <class Config>
  using Type = Chain<Config, Product<Fq12<Curve, Config>>, 1>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq12.sqr",
        {},
        {input<types::fq12<Curve>, B>("a")},
        {output<types::fq12<Curve>>("c")}};
  }
};

using fq12_sqr = fq12_sqr_on<sm9::Curve>;

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
