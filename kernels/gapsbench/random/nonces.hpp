// Draws an item's nonces uniformly from [1, order - 1], by rejection sampling from a ChaCha20
// stream of the item's own.
#pragma once

#include "gapsbench/config/switches.hpp"
#include "gapsbench/random/chacha20.hpp"

namespace gapsbench {

// The host must give each batch under one key a new number, or nonces would repeat.
struct NonceKey {
  U256 key;
  u64 batch;
};

template <class Order>
GB_INLINE bool in_range(const U256& k) {
  constexpr U256 order = Order::value;
  return both(!k.is_zero(), k < order);
}

template <class Order>
class Nonces {
 public:
  // `given` is empty, or holds a nonce of 32 big-endian bytes that is used in place of the stream.
  GB_INLINE Nonces(const NonceKey& key, u32 item, ByteSpan given)
      : key_(key), given_(given), item_(item) {}

  // Draws the next nonce. Returns false only with a given nonce: if that has the wrong size, is out
  // of range, or has been drawn before.
  GB_CALL bool next(U256& nonce) {
    if (given_.size != 0) {
      if (given_.size != sizeof nonce || block_++ != 0) return false;
      nonce = load_number(given_.data);
      return declassified(in_range<Order>(nonce));
    }
    const auto batch = UInt<2>::from(key_.batch);
    do {
      const U512 block = chacha20_block(key_.key, {{block_++, item_, batch[0], batch[1]}});
      const U256 first = block.slice<8>();
      nonce = select(in_range<Order>(first), first, block.slice<8, 8>());
    } while (!declassified(in_range<Order>(nonce)));  // This reveals only discarded values.
    return true;
  }

 private:
  NonceKey key_;
  ByteSpan given_;
  u32 item_;
  u32 block_ = 0;
};

// A value of the switch `nonce_source` names a class with the interface of Nonces.
template <class Policy, class Order>
concept NonceSourcePolicy = requires(NonceKey key, ByteSpan given, U256 nonce) {
  { typename Policy::template Stream<Order>(key, 0, given).next(nonce) } -> std::same_as<bool>;
};

struct NonceSource::chacha20 {
  template <class Order>
  using Stream = Nonces<Order>;
};

}  // namespace gapsbench
