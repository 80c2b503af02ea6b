// Implements SM9's hash functions H1 and H2, which map onto [1, N - 1] (GM/T 0044.2-2016).
#pragma once

#include "gapsbench/hash/kdf.hpp"
#include "gapsbench/schemes/sm9_types.hpp"

namespace gapsbench::sm9 {

// Returns (wide mod (N - 1)) + 1. Barrett's estimate of the quotient, from the top 96 bits, is at
// most one too small.
GB_INLINE U256 reduce_to_range(const UInt<10>& wide) {
  constexpr UInt<9> modulus = (N::value - U256::from(1)).slice<9>();
  constexpr U256 reciprocal = [] {
    UInt<12> power{};
    power[11] = 1;
    return divide(power, (N::value - U256::from(1)).slice<12>()).quotient.slice<8>();
  }();
  const auto quotient = (wide.slice<8, 7>() * reciprocal).slice<9, 4>();
  const UInt<9> rest = wide.slice<9>() - quotient * modulus;
  return select(rest < modulus, rest, rest - modulus).slice<8>() + U256::from(1);
}

// Maps the first 320 bits of KDF(prefix || first || second) onto [1, N - 1].
GB_CALL inline U256 hash_to_range(u32 prefix, ByteSpan first, ByteSpan second) {
  Kdf kdf;
  kdf.z.update_number(prefix, 1);
  kdf.z.update(first);
  kdf.z.update(second);
  const U256 high = kdf.block(1);
  UInt<10> wide = kdf.block(2).slice<10, 6>();
  repeat<8>([&](int i) GB_LAMBDA { wide[2 + i] = high[i]; });
  return reduce_to_range(wide);
}

// The standard's H1(id || hid).
GB_INLINE U256 hash_identity(ByteSpan id, u8 hid) { return hash_to_range(1, id, bytes_of(hid)); }

// The standard's H2(message || w).
template <class F12>
GB_INLINE U256 hash_message(ByteSpan message, const F12& w) {
  const typename F12::Bytes bytes = w.encode();
  return hash_to_range(2, message, bytes_of(bytes));
}

}  // namespace gapsbench::sm9
