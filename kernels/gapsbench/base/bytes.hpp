// Converts between a 256-bit integer and the 32 big-endian bytes in which every number enters and
// leaves a kernel.
#pragma once

#include "gapsbench/base/uint.hpp"

namespace gapsbench {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "limbs are read as little-endian words");

GB_INLINE u32 swap_bytes(u32 x) {
#ifdef __CUDA_ARCH__
  return __byte_perm(x, 0, 0x0123);
#else
  return __builtin_bswap32(x);
#endif
}

class Bytes32 {
 public:
  GB_INLINE static Bytes32 encode(const U256& value) {
    Bytes32 bytes;
    bytes.words_ = reversed(value);
    return bytes;
  }

  GB_INLINE U256 decode() const { return reversed(words_); }

 private:
  // Reverses the order of all 32 bytes. x is passed by value, so that the GPU moves it as two
  // 16-byte vectors.
  GB_INLINE static U256 reversed(U256 x) {
    U256 r;
    repeat<8>([&](int i) GB_LAMBDA { r[i] = swap_bytes(x[7 - i]); });
    return r;
  }

  U256 words_;
};

}  // namespace gapsbench
