// Defines SM9's master set-up and key generation, whose resulting points lie in G.
#pragma once

#include "gapsbench/operations/sm9/support.hpp"
#include "gapsbench/schemes/sm9_keys.hpp"

namespace gapsbench::sm9 {

template <class G>
struct Setup : Scheme {
  using Config = typename G::Config;
  using Table = KeyGenerationCenter<G>;
  using Scratch = typename Table::Scratch;

  struct alignas(16) Input {
    u32 length[1];  // master_key
  };

  struct Output {
    Bytes32 master_key;
    typename G::Entry::Bytes master_public;
    Status status;
  };

  GB_INLINE static void fill(Table& table, const Base& /*base*/, int job) { table.fill(job); }

  GB_INLINE static void step(Index<0> /*only*/, const Item<Setup>& item) {
    U256 secret;
    item.out.status = nonces_of(item, 0).next(secret) ? Status::ok : Status::bad_nonce;
    if (item.out.status != Status::ok) return;
    item.out.master_key = Bytes32::encode(secret);
    item.out.master_public = item.table().public_point(secret, item.scratch);
  }
};

template <class G>
struct KeyGeneration : Scheme {
  using Config = typename G::Config;
  using Table = KeyGenerationCenter<G>;
  using Scratch = typename Table::Scratch;

  struct Base {
    Bytes32 master_key;
    u32 hid;
  };

  struct alignas(16) Input {
    u32 length[1];  // id
  };

  struct Output {
    typename G::Entry::Bytes key;
    Status status;
  };

  GB_INLINE static void fill(Table& table, const Base& /*base*/, int job) { table.fill(job); }

  GB_INLINE static void step(Index<0> /*only*/, const Item<KeyGeneration>& item) {
    const auto& [master_key, hid] = item.base();
    item.out.status = item.table().user_key(item.out.key, master_key.decode(),
                                            item.variable_input(0), hid, item.scratch);
  }
};

}  // namespace gapsbench::sm9
