// Implements Hash_DRBG with SHA-256 (NIST SP 800-90A Rev. 1, section 10.1.1). The caller decides
// when to reseed.
#pragma once

#include "gapsbench/hash/sha256.hpp"

namespace gapsbench {

class HashDrbg {
 public:
  using Seed = UInt<14>;  // Only the low 440 bits are ever read.

  GB_INLINE HashDrbg(ByteSpan entropy, ByteSpan nonce, ByteSpan personalization) {
    set(initial_v(entropy, nonce, personalization));
  }

  GB_INLINE void reseed(ByteSpan entropy, ByteSpan additional) {
    set(hash_df([&](Sha256& hash) GB_LAMBDA {
      update_with_v(hash, 1);
      hash.update(entropy);
      hash.update(additional);
    }));
  }

  // Generates `blocks` blocks of 256 bits, and calls take(i, block) for each.
  template <class Take>
  GB_INLINE void generate(u32 blocks, ByteSpan additional, const Take& take) {
    if (additional.size != 0) v_ = v_ + hash_of_v(2, additional);
    GB_ROLLED
    for (u32 i = 0; i < blocks; ++i) take(i, block(v_, i));
    v_ = v_ + hash_of_v(3, {}) + c_ + Seed::from(++requests_);
  }

  // Returns the standard's V for a new instance. From V alone, block() gives the output of the
  // first request, which does not need C.
  GB_INLINE static Seed initial_v(ByteSpan entropy, ByteSpan nonce, ByteSpan personalization) {
    return hash_df([&](Sha256& hash) GB_LAMBDA {
      hash.update(entropy);
      hash.update(nonce);
      hash.update(personalization);
    });
  }

  // Returns one block of the output of the standard's Hashgen.
  GB_INLINE static U256 block(const Seed& v, u32 index) {
    Sha256 hash;
    update(hash, v + Seed::from(index));
    return hash.finish();
  }

 private:
  static constexpr int seed_bytes = 55;

  // The standard's Hash_df, which takes the first 440 bits of two digests. feed(hash) appends the
  // input.
  template <class Feed>
  GB_INLINE static Seed hash_df(const Feed& feed) {
    U512 both{};
    repeat<2, false>([&](int i) GB_LAMBDA {
      Sha256 hash;
      hash.update_number(i + 1, 1);
      hash.update_number(8 * seed_bytes, 4);
      feed(hash);
      const U256 digest = hash.finish();
      repeat<8>([&](int j) GB_LAMBDA {
        both[8 + j] = both[j];
        both[j] = digest[j];
      });
    });
    Seed seed;
    repeat<14>([&](int i)
                   GB_LAMBDA { seed[i] = both[i + 2] >> 8 | (i < 13 ? both[i + 3] << 24 : 0); });
    return seed;
  }

  GB_INLINE static void update(Sha256& hash, const Seed& seed) {
    hash.update_number(seed[13] & 0xff'ffff, 3);
    hash.update_number(seed.slice<13>());
  }

  GB_INLINE void update_with_v(Sha256& hash, u32 prefix) const {
    hash.update_number(prefix, 1);
    update(hash, v_);
  }

  GB_INLINE Seed hash_of_v(u32 prefix, ByteSpan more) const {
    Sha256 hash;
    update_with_v(hash, prefix);
    hash.update(more);
    return hash.finish().slice<14>();
  }

  GB_INLINE void set(const Seed& v) {
    v_ = v;
    c_ = hash_df([&](Sha256& hash) GB_LAMBDA { update_with_v(hash, 0); });
    requests_ = 0;
  }

  Seed v_, c_;
  u64 requests_ = 0;
};

}  // namespace gapsbench
