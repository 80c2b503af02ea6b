// Defines a view of bytes of any length and alignment, and big-endian loads and stores.
#pragma once

#include "gapsbench/base/uint.hpp"

namespace gapsbench {

using u8 = std::uint8_t;

struct ByteSpan {
  const u8* data;
  u32 size;

  // The bytes from `first` on. `first` must not exceed the size.
  GB_INLINE ByteSpan subspan(u32 first) const {
    GB_EXPECT(first <= size);
    return {data + first, size - first};
  }
};

template <class T>
GB_INLINE ByteSpan bytes_of(const T& value) {
  return {reinterpret_cast<const u8*>(&value), sizeof value};
}

GB_INLINE u32 load_big_endian(const u8* p) {
  return u32{p[0]} << 24 | u32{p[1]} << 16 | u32{p[2]} << 8 | p[3];
}

GB_INLINE void store_big_endian(u8* p, u32 word) {
  repeat<4>([&](int i) GB_LAMBDA { p[i] = static_cast<u8>(word >> (24 - 8 * i)); });
}

// Reads a number from 32 big-endian bytes.
GB_INLINE U256 load_number(const u8* p) {
  U256 number;
  repeat<8>([&](int i) GB_LAMBDA { number[7 - i] = load_big_endian(&p[std::size_t{4} * i]); });
  return number;
}

GB_INLINE constexpr u32 rotate_left(u32 x, int bits) {
  return x << (bits & 31) | x >> (-bits & 31);
}

}  // namespace gapsbench
