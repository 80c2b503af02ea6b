// Lays out the records of SM4's operations, in which an item is one 16-byte block.
#pragma once

#include "gapsbench/cipher/sm4.hpp"
#include "gapsbench/launch/operation.hpp"

namespace gapsbench::sm4 {

enum class Mode : std::uint8_t { encrypt, decrypt, counter };

class Block {
 public:
  GB_INLINE static Block encode(const Words& x) {
    Block block;
    repeat<4>([&](int i) GB_LAMBDA { block.bytes_[i] = swap_bytes(x.at[i]); });
    return block;
  }

  GB_INLINE Words decode() const {
    const Block loaded = *this;  // The copy makes this a single vector load.
    Words x;
    repeat<4>([&](int i) GB_LAMBDA { x.at[i] = swap_bytes(loaded.bytes_[i]); });
    return x;
  }

 private:
  alignas(16) u32 bytes_[4];
};

// Returns counter + blocks, modulo 2^128.
GB_INLINE Words counter_plus(const Words& counter, u32 blocks) {
  Words sum;
  u64 carry = blocks;
  repeat<4>([&](int i) GB_LAMBDA {
    carry += counter.at[3 - i];
    sum.at[3 - i] = static_cast<u32>(carry);
    carry >>= 32;
  });
  return sum;
}

struct Key {
  Block key;
};

struct KeyAndCounter {
  Block key, counter;
};

template <Mode M>
struct Records : Bulk {
  using Base = std::conditional_t<M == Mode::counter, KeyAndCounter, Key>;
  using Input = Block;
  using Output = Block;
};

}  // namespace gapsbench::sm4
