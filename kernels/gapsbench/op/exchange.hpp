// Declares the operations of the family `exchange`, for gapsbench::Kernel.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/sm9.hpp"
#include "gapsbench/operations/sm9/exchange.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

struct sm9_exch_key {
  struct Shared {
    Column master_public{};
  };
  struct Inputs {
    Column role{};
    Column key{};
    Column id{};
    Column nonce{};
    Column point{};
    Column peer_id{};
    Column peer_point{};
    Column peer_confirmation{};
    Column key_bytes{};
  };
  struct Outputs {
    OutputColumn key;
    OutputColumn confirmation;
    OutputColumn peer_confirmation;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::exchange, B>;
  template <class Config>
  using Type = sm9::ExchangeKey<Config, false>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm9.exch_key",
        {shared<types::g1_key>("master_public"),
         shared<DerivedG<types::g1_key>>("g")},
        {input<types::role, B>("role"),
         input<types::g2_user_key, B>("key"),
         input<types::identity, B>("id"),
         input<types::secret, B>("nonce"),
         input<types::g1_key, B>("point"),
         input<types::identity, B>("peer_id"),
         input<types::point_received, B>("peer_point"),
         input<types::confirmation, B>("peer_confirmation"),
         input<types::length, B>("key_bytes")},
        {output<types::message>("key"),
         output<types::hash>("confirmation"),
         output<types::hash>("peer_confirmation")}};
  }
};

struct sm9_exch_key_fixed_key {
  struct Shared {
    Column key{};
    Column master_public{};
  };
  struct Inputs {
    Column role{};
    Column id{};
    Column nonce{};
    Column point{};
    Column peer_id{};
    Column peer_point{};
    Column peer_confirmation{};
    Column key_bytes{};
  };
  struct Outputs {
    OutputColumn key;
    OutputColumn confirmation;
    OutputColumn peer_confirmation;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::exchange, B>;
  template <class Config>
  using Type = sm9::ExchangeKey<Config, true>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm9.exch_key/fixed_key",
        {shared<types::g2_user_key>("key"),
         shared<types::g1_key>("master_public"),
         shared<DerivedG<types::g1_key>>("g")},
        {input<types::role, B>("role"),
         input<types::identity, B>("id"),
         input<types::secret, B>("nonce"),
         input<types::g1_key, B>("point"),
         input<types::identity, B>("peer_id"),
         input<types::point_received, B>("peer_point"),
         input<types::confirmation, B>("peer_confirmation"),
         input<types::length, B>("key_bytes")},
        {output<types::message>("key"),
         output<types::hash>("confirmation"),
         output<types::hash>("peer_confirmation")}};
  }
};

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
