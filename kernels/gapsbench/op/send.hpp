// Declares the operations of the family `send`, for gapsbench::Kernel.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/sm9.hpp"
#include "gapsbench/operations/sm9/send.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

struct sm9_encap {
  struct Shared {
    Column master_public{};
    Column hid = 3;
  };
  struct Inputs {
    Column id{};
    Column nonce{};
    Column key_bytes{};
  };
  struct Outputs {
    OutputColumn key;
    OutputColumn ciphertext;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::send, B>;
  template <class Config>
  using Type = sm9::Send<Config, sm9::Encapsulation>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm9.encap",
        {shared<types::g1_key>("master_public"),
         shared<DerivedG<types::g1_key>>("g"),
         shared<types::hid>("hid")},
        {input<types::identity, B>("id"),
         input<types::nonce, B>("nonce"),
         input<types::length, B>("key_bytes")},
        {output<types::message>("key"),
         output<types::point_received>("ciphertext")}};
  }
};

struct sm9_encrypt {
  struct Shared {
    Column master_public{};
    Column hid = 3;
  };
  struct Inputs {
    Column id{};
    Column nonce{};
    Column message{};
    Column cipher = 0;
  };
  struct Outputs {
    OutputColumn ciphertext;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::send, B>;
  template <class Config>
  using Type = sm9::Send<Config, sm9::Encryption>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm9.encrypt",
        {shared<types::g1_key>("master_public"),
         shared<DerivedG<types::g1_key>>("g"),
         shared<types::hid>("hid")},
        {input<types::identity, B>("id"),
         input<types::nonce, B>("nonce"),
         input<types::message, B>("message"),
         input<types::cipher, B>("cipher")},
        {output<types::ciphertext>("ciphertext")}};
  }
};

struct sm9_exch_message {
  struct Shared {
    Column master_public{};
    Column hid = 2;
  };
  struct Inputs {
    Column peer_id{};
    Column nonce{};
  };
  struct Outputs {
    OutputColumn nonce;
    OutputColumn point;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::send, B>;
  template <class Config>
  using Type = sm9::ExchangeMessage<Config>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm9.exch_message",
        {shared<types::g1_key>("master_public"),
         shared<types::hid>("hid")},
        {input<types::identity, B>("peer_id"),
         input<types::nonce, B>("nonce")},
        {output<types::secret>("nonce"),
         output<types::point_received>("point")}};
  }
};

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
