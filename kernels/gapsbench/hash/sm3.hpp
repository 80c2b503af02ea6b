// Implements the SM3 hash (GB/T 32905-2016).
#pragma once

#include "gapsbench/hash/block_hash.hpp"

namespace gapsbench {

class Sm3Rounds {
 public:
  static constexpr U256 start{{0x7380166f, 0x4914b2b9, 0x172442d7, 0xda8a0600, 0xa96f30bc,
                               0x163138aa, 0xe38dee4d, 0xb0fb0e4e}};

  // The rounds are unrolled 16 at a time, so that the message schedule's 16 words stay in
  // registers.
  GB_INLINE static void compress(u32 (&state)[8], const u32 (&block)[16]) {
    u32 v[8];
    u32 w[16];
    repeat<8>([&](int i) GB_LAMBDA { v[i] = state[i]; });
    repeat<16>([&](int i) GB_LAMBDA { w[i] = block[i]; });
    repeat<16>([&](int j) GB_LAMBDA { round<true>(v, w, j, 0x79cc4519); });
    repeat<3, false>([&](int i) GB_LAMBDA {
      const u32 constant = rotate_left(0x7a879d8a, 16 * (i + 1));
      repeat<16>([&](int j) GB_LAMBDA { round<false>(v, w, j, constant); });
    });
    repeat<8>([&](int i) GB_LAMBDA { state[i] ^= v[i]; });
  }

 private:
  // Runs round j of a group of 16, and replaces the schedule's word W[j] by W[j + 16]. Early means
  // the first group.
  template <bool Early>
  GB_INLINE static void round(u32 (&v)[8], u32 (&w)[16], int j, u32 constant) {
    auto& [a, b, c, d, e, f, g, h] = v;
    const auto word = [&](int ahead) GB_LAMBDA { return w[(j + ahead) % 16]; };
    const u32 ss1 = rotate_left(rotate_left(a, 12) + e + rotate_left(constant, j), 7);
    const u32 ss2 = ss1 ^ rotate_left(a, 12);
    const u32 ff = Early ? a ^ b ^ c : (a & b) | (a & c) | (b & c);
    const u32 gg = Early ? e ^ f ^ g : (e & f) | (~e & g);
    const u32 tt1 = ff + d + ss2 + (word(0) ^ word(4));
    const u32 tt2 = gg + h + ss1 + word(0);
    d = c;
    c = rotate_left(b, 9);
    b = a;
    a = tt1;
    h = g;
    g = rotate_left(f, 19);
    f = e;
    e = tt2 ^ rotate_left(tt2, 9) ^ rotate_left(tt2, 17);
    const u32 x = word(0) ^ word(7) ^ rotate_left(word(13), 15);
    w[j] = x ^ rotate_left(x, 15) ^ rotate_left(x, 23) ^ rotate_left(word(3), 7) ^ word(10);
  }
};

using Sm3 = BlockHash<Sm3Rounds>;

}  // namespace gapsbench
