// Implements the SHA-256 hash (FIPS 180-4).
#pragma once

#include "gapsbench/hash/block_hash.hpp"

namespace gapsbench {

constexpr u64 next_prime(u64 n) {
  for (u64 divisor = 0; divisor != 1;) {
    divisor = n++;
    while (n % divisor != 0) --divisor;
  }
  return n;
}

// The first 32 bits of the fractional parts of the Degree-th roots of the first Count primes.
template <int Count, int Degree>
inline constexpr UInt<Count> root_fractions = [] {
  UInt<Count> fractions{};
  u64 prime = 1;
  for (u32& fraction : fractions.limb) {
    prime = next_prime(prime);
    u64 root = 0;
    for (u64 bit = u64{1} << 36; bit != 0; bit /= 2) {
      unsigned __int128 power = 1;
      for (int i = 0; i < Degree; ++i) power *= root | bit;
      if (power >> (32 * Degree) < prime) root |= bit;
    }
    fraction = static_cast<u32>(root);
  }
  return fractions;
}();

class Sha256Rounds {
 public:
  static constexpr U256 start = root_fractions<8, 2>;

  // The rounds are unrolled 16 at a time, so that the message schedule's 16 words stay in
  // registers.
  GB_INLINE static void compress(u32 (&state)[8], const u32 (&block)[16]) {
    static constexpr UInt<64> constants = root_fractions<64, 3>;
    u32 v[8];
    u32 w[16];
    repeat<8>([&](int i) GB_LAMBDA { v[i] = state[i]; });
    repeat<16>([&](int i) GB_LAMBDA { w[i] = block[i]; });
    repeat<4, false>([&](int i) GB_LAMBDA {
      repeat<16>([&](int j) GB_LAMBDA { round(v, w, j, constants[16 * i + j]); });
    });
    repeat<8>([&](int i) GB_LAMBDA { state[i] += v[i]; });
  }

 private:
  GB_INLINE static u32 right(u32 x, int bits) { return rotate_left(x, 32 - bits); }

  // Runs round j of a group of 16, and replaces the schedule's word W[j] by W[j + 16].
  GB_INLINE static void round(u32 (&v)[8], u32 (&w)[16], int j, u32 constant) {
    auto& [a, b, c, d, e, f, g, h] = v;
    const u32 t1 =
        h + (right(e, 6) ^ right(e, 11) ^ right(e, 25)) + ((e & f) ^ (~e & g)) + constant + w[j];
    const u32 t2 = (right(a, 2) ^ right(a, 13) ^ right(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    h = g;
    g = f;
    f = e;
    e = d + t1;
    d = c;
    c = b;
    b = a;
    a = t1 + t2;
    const u32 x = w[(j + 1) % 16];
    const u32 y = w[(j + 14) % 16];
    w[j] += (right(x, 7) ^ right(x, 18) ^ x >> 3) + w[(j + 9) % 16] +
            (right(y, 17) ^ right(y, 19) ^ y >> 10);
  }
};

using Sha256 = BlockHash<Sha256Rounds>;

}  // namespace gapsbench
