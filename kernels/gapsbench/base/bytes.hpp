// Converts between an integer and the big-endian bytes in which every number enters and leaves a
// kernel.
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

// The 4 N bytes of a number of N limbs.
template <int N>
class BigEndian {
 public:
  GB_INLINE static BigEndian encode(const UInt<N>& value) {
    BigEndian bytes;
    bytes.words_ = reversed(value);
    return bytes;
  }

  GB_INLINE UInt<N> decode() const { return reversed(words_); }

 private:
  // Reverses the order of all bytes. x is passed by value, so that the GPU moves it in vectors of
  // 16 bytes.
  GB_INLINE static UInt<N> reversed(UInt<N> x) {
    UInt<N> r;
    repeat<N>([&](int i) GB_LAMBDA { r[i] = swap_bytes(x[N - 1 - i]); });
    return r;
  }

  UInt<N> words_;
};

using Bytes32 = BigEndian<8>;

}  // namespace gapsbench
