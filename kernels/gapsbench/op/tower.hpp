// Declares the operations of the family `tower`, for gapsbench::Kernel.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/sm9.hpp"
#include "gapsbench/operations/chains.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

struct fq2_add {
  struct Shared {};
  struct Inputs {
    Column a{};
    Column b{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::tower, B>;
  template <class Config>
  using Type = Chain<Config, Sum<Fq2<sm9::Curve, Config>>, 2>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq2.add",
        {},
        {input<types::fq2, B>("a"),
         input<types::fq2, B>("b")},
        {output<types::fq2>("c")}};
  }
};

struct fq2_mul {
  struct Shared {};
  struct Inputs {
    Column a{};
    Column b{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::tower, B>;
  template <class Config>
  using Type = Chain<Config, Product<Fq2<sm9::Curve, Config>>, 2>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq2.mul",
        {},
        {input<types::fq2, B>("a"),
         input<types::fq2, B>("b")},
        {output<types::fq2>("c")}};
  }
};

struct fq2_sqr {
  struct Shared {};
  struct Inputs {
    Column a{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::tower, B>;
  template <class Config>
  using Type = Chain<Config, Product<Fq2<sm9::Curve, Config>>, 1>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq2.sqr",
        {},
        {input<types::fq2, B>("a")},
        {output<types::fq2>("c")}};
  }
};

struct fq6_add {
  struct Shared {};
  struct Inputs {
    Column a{};
    Column b{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::tower, B>;
  template <class Config>
  using Type = Chain<Config, Sum<Fq6<sm9::Curve, Config>>, 2>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq6.add",
        {},
        {input<types::fq6, B>("a"),
         input<types::fq6, B>("b")},
        {output<types::fq6>("c")}};
  }
};

struct fq6_mul {
  struct Shared {};
  struct Inputs {
    Column a{};
    Column b{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::tower, B>;
  template <class Config>
  using Type = Chain<Config, Product<Fq6<sm9::Curve, Config>>, 2>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq6.mul",
        {},
        {input<types::fq6, B>("a"),
         input<types::fq6, B>("b")},
        {output<types::fq6>("c")}};
  }
};

struct fq6_sqr {
  struct Shared {};
  struct Inputs {
    Column a{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::tower, B>;
  template <class Config>
  using Type = Chain<Config, Product<Fq6<sm9::Curve, Config>>, 1>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq6.sqr",
        {},
        {input<types::fq6, B>("a")},
        {output<types::fq6>("c")}};
  }
};

struct fq12_add {
  struct Shared {};
  struct Inputs {
    Column a{};
    Column b{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::tower, B>;
  template <class Config>
  using Type = Chain<Config, Sum<Fq12<sm9::Curve, Config>>, 2>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq12.add",
        {},
        {input<types::fq12, B>("a"),
         input<types::fq12, B>("b")},
        {output<types::fq12>("c")}};
  }
};

struct fq12_mul {
  struct Shared {};
  struct Inputs {
    Column a{};
    Column b{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::tower, B>;
  template <class Config>
  using Type = Chain<Config, Product<Fq12<sm9::Curve, Config>>, 2>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq12.mul",
        {},
        {input<types::fq12, B>("a"),
         input<types::fq12, B>("b")},
        {output<types::fq12>("c")}};
  }
};

struct fq12_sqr {
  struct Shared {};
  struct Inputs {
    Column a{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::tower, B>;
  template <class Config>
  using Type = Chain<Config, Product<Fq12<sm9::Curve, Config>>, 1>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "fq12.sqr",
        {},
        {input<types::fq12, B>("a")},
        {output<types::fq12>("c")}};
  }
};

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
