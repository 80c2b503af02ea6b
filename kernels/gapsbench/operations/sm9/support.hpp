// Provides what SM9's schemes share: an item's nonces, the cache's clock, and the field for a
// user's key.
#pragma once

#include "gapsbench/launch/operation.hpp"
#include "gapsbench/operations/nonce_key.hpp"
#include "gapsbench/schemes/identity_cache.hpp"
#include "gapsbench/schemes/sm9_types.hpp"
#include "gapsbench/schemes/status.hpp"

namespace gapsbench::sm9 {

// Returns the item's nonces. `nonce_field` is the variable input that may hold a given nonce. Each
// call starts the item's stream afresh, so separate steps draw the same nonce.
template <class Op>
GB_INLINE Nonces<N> nonces_of(const Item<Op>& item, int nonce_field) {
  return {nonce_key_of(item.launch), item.index, item.variable_input(nonce_field)};
}

GB_INLINE CacheTime cache_time(const Launch& launch) {
  return {launch.cache_forgotten, launch.cache_now};
}

// A record's field for the user's key, which is empty unless Here. The key lies in each item, or
// with the workload `fixed_key` in the Base.
template <class Bytes, bool Here>
struct KeyField {
  Bytes key;
};

template <class Bytes>
struct KeyField<Bytes, false> {};

}  // namespace gapsbench::sm9
