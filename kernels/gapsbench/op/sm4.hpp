// Declares the operations of the family `sm4`, for gapsbench::Kernel.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/operations/symmetric/sm4.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

struct sm4_ecb {
  struct Shared {
    Column key{};
  };
  struct Inputs {
    Column data{};
  };
  struct Outputs {
    OutputColumn data;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::sm4, B>;
  template <class Config>
  using Type = sm4::OneKey<Config, sm4::Mode::encrypt>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm4.ecb",
        {shared<types::block>("key")},
        {input<types::blocks, B>("data")},
        {output<types::blocks>("data")}};
  }
};

struct sm4_ecb_key_per_block {
  struct Shared {};
  struct Inputs {
    Column key{};
    Column data{};
  };
  struct Outputs {
    OutputColumn data;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::sm4, B>;
  template <class Config>
  using Type = sm4::KeyPerBlock<Config, sm4::Mode::encrypt>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm4.ecb/key_per_block",
        {},
        {input<types::block, B>("key"),
         input<types::block, B>("data")},
        {output<types::block>("data")}};
  }
};

struct sm4_ecb_decrypt {
  struct Shared {
    Column key{};
  };
  struct Inputs {
    Column data{};
  };
  struct Outputs {
    OutputColumn data;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::sm4, B>;
  template <class Config>
  using Type = sm4::OneKey<Config, sm4::Mode::decrypt>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm4.ecb_decrypt",
        {shared<types::block>("key")},
        {input<types::blocks, B>("data")},
        {output<types::blocks>("data")}};
  }
};

struct sm4_ecb_decrypt_key_per_block {
  struct Shared {};
  struct Inputs {
    Column key{};
    Column data{};
  };
  struct Outputs {
    OutputColumn data;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::sm4, B>;
  template <class Config>
  using Type = sm4::KeyPerBlock<Config, sm4::Mode::decrypt>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm4.ecb_decrypt/key_per_block",
        {},
        {input<types::block, B>("key"),
         input<types::block, B>("data")},
        {output<types::block>("data")}};
  }
};

struct sm4_ctr {
  struct Shared {
    Column key{};
    Column counter{};
  };
  struct Inputs {
    Column data{};
  };
  struct Outputs {
    OutputColumn data;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::sm4, B>;
  template <class Config>
  using Type = sm4::OneKey<Config, sm4::Mode::counter>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm4.ctr",
        {shared<types::block>("key"),
         shared<types::counter>("counter")},
        {input<types::stream, B>("data")},
        {output<types::stream>("data")}};
  }
};

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
