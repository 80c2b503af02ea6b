// Implements GAPS's cache of one value per identity, in the memory of the device that computes. The
// cache has 2^21 entries in sets of 16, and each set evicts the entry whose last use is the most
// batches ago. Memory that is all zero is an empty cache.
//
// The items of one batch may use the cache concurrently, but two batches may not. An entry that a
// batch has read cannot be replaced during that batch, and an entry that a batch has written is
// found only from the next batch on. So no thread ever reads what another is writing.
#pragma once

#include "gapsbench/base/atomic.hpp"

namespace gapsbench {

// The cache's clock, which numbers batches from 1. `now` is the current batch. An entry that was
// last used in batch `forgotten` or earlier counts as absent.
struct CacheTime {
  u64 forgotten, now;
};

// Keys must be uniformly distributed.
template <class Value, int Sets = 1 << 17>
class IdentityCache {
  static constexpr int ways = 16;

 public:
  AtomicWord hits;  // This must come first: the executor reads it there.

  // If the cache holds the key, copies its value, marks the entry as used, and returns true.
  GB_CALL bool find(const U256& key, Value& value, const CacheTime& time) {
    const u32 set = key[0] % Sets;
    const u64 read_now = stamp(key, time.now);
    GB_ROLLED
    for (int way = 0; way < ways; ++way) {
      const u64 seen = stamps_[set][way].load();
      const bool same_fingerprint = (seen ^ read_now) >> fingerprint_shift == 0;
      if (!same_fingerprint || batch_of(seen) <= time.forgotten || seen == (read_now | written))
        continue;
      const u64 found = stamps_[set][way].compare_and_swap(seen, read_now);
      if ((found == seen || found == read_now) && entries_[set][way].key == key) {
        value = entries_[set][way].value;
        hits.increment();
        return true;
      }
    }
    return false;
  }

  // Adds an entry, unless this batch has used every entry of the set, or is already adding this
  // key.
  GB_CALL void insert(const U256& key, const Value& value, const CacheTime& time) {
    const u32 set = key[0] % Sets;
    const u64 written_now = stamp(key, time.now) | written;
    while (true) {
      int victim = 0;
      u64 oldest = written_now;
      GB_ROLLED
      for (int way = 0; way < ways; ++way) {
        const u64 seen = stamps_[set][way].load();
        if (seen == written_now) return;
        if (batch_of(seen) < batch_of(oldest) && batch_of(oldest) > time.forgotten) {
          victim = way;
          oldest = seen;
        }
      }
      if (oldest == written_now) return;
      if (stamps_[set][victim].compare_and_swap(oldest, written_now) == oldest) {
        entries_[set][victim] = {key, value};
        return;
      }
    }
  }

 private:
  // An entry's stamp holds, from the top: a 24-bit fingerprint of the key, the 39-bit number of the
  // batch that used it last, and whether that batch wrote it.
  static constexpr int fingerprint_shift = 40;
  static constexpr u64 written = 1;

  GB_INLINE static u64 stamp(const U256& key, u64 batch) {
    return u64{key[1]} << fingerprint_shift | batch << 1;
  }
  GB_INLINE static u64 batch_of(u64 stamp) {
    return (stamp & ((u64{1} << fingerprint_shift) - 1)) >> 1;
  }

  struct Entry {
    U256 key;
    Value value;
  };

  alignas(16) AtomicWord stamps_[Sets][ways];
  Entry entries_[Sets][ways];
};

}  // namespace gapsbench
