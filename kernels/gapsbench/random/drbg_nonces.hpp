// Draws an item's nonces from Hash_DRBG (Guess, section III-H), with the interface of nonces.hpp.
#pragma once

#include "gapsbench/random/hash_drbg.hpp"
#include "gapsbench/random/nonces.hpp"

namespace gapsbench {

// Each item has an instance of the generator to itself. The key is its entropy input, the batch's
// number is its nonce, and the item's number is its personalization string. The instance makes a
// single request, which goes on until a block is in range.
template <class Order>
class DrbgNonces {
 public:
  GB_INLINE DrbgNonces(const NonceKey& key, u32 item, ByteSpan given)
      : given_(key, item, given), is_given_(given.size != 0) {
    if (!is_given_)
      v_ = HashDrbg::initial_v(bytes_of(key.key), bytes_of(key.batch), bytes_of(item));
  }

  GB_INLINE bool next(U256& nonce) {
    if (is_given_) return given_.next(nonce);
    do {
      nonce = HashDrbg::block(v_, block_++);
    } while (!declassified(in_range<Order>(nonce)));
    return true;
  }

 private:
  Nonces<Order> given_;
  bool is_given_;
  HashDrbg::Seed v_{};
  u32 block_ = 0;
};

struct NonceSource::hash_drbg {
  template <class Order>
  using Stream = DrbgNonces<Order>;
};

}  // namespace gapsbench
