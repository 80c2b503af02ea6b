// Declares the operations of the family `receive`, for gapsbench::Kernel.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/sm9.hpp"
#include "gapsbench/operations/sm9/receive.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

struct sm9_decap {
  struct Shared {};
  struct Inputs {
    Column key{};
    Column id{};
    Column ciphertext{};
    Column key_bytes{};
  };
  struct Outputs {
    OutputColumn key;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::receive, B>;
  template <class Config>
  using Type = sm9::Decapsulate<Config, false>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm9.decap",
        {},
        {input<types::g2_user_key, B>("key"),
         input<types::identity, B>("id"),
         input<types::point_received, B>("ciphertext"),
         input<types::length, B>("key_bytes")},
        {output<types::message>("key")}};
  }
};

struct sm9_decap_fixed_key {
  struct Shared {
    Column key{};
  };
  struct Inputs {
    Column id{};
    Column ciphertext{};
    Column key_bytes{};
  };
  struct Outputs {
    OutputColumn key;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::receive, B>;
  template <class Config>
  using Type = sm9::Decapsulate<Config, true>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm9.decap/fixed_key",
        {shared<types::g2_user_key>("key")},
        {input<types::identity, B>("id"),
         input<types::point_received, B>("ciphertext"),
         input<types::length, B>("key_bytes")},
        {output<types::message>("key")}};
  }
};

struct sm9_decrypt {
  struct Shared {};
  struct Inputs {
    Column key{};
    Column ciphertext{};
    Column id{};
    Column cipher = 0;
  };
  struct Outputs {
    OutputColumn message;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::receive, B>;
  template <class Config>
  using Type = sm9::Decrypt<Config, false>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm9.decrypt",
        {},
        {input<types::g2_user_key, B>("key"),
         input<types::ciphertext, B>("ciphertext"),
         input<types::identity, B>("id"),
         input<types::cipher, B>("cipher")},
        {output<types::message>("message")}};
  }
};

struct sm9_decrypt_fixed_key {
  struct Shared {
    Column key{};
  };
  struct Inputs {
    Column ciphertext{};
    Column id{};
    Column cipher = 0;
  };
  struct Outputs {
    OutputColumn message;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::receive, B>;
  template <class Config>
  using Type = sm9::Decrypt<Config, true>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm9.decrypt/fixed_key",
        {shared<types::g2_user_key>("key")},
        {input<types::ciphertext, B>("ciphertext"),
         input<types::identity, B>("id"),
         input<types::cipher, B>("cipher")},
        {output<types::message>("message")}};
  }
};

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
