// The SM3 hash (GB/T 32905-2016), for messages below 4 GiB. A copy continues on its own.
#pragma once

#include "base/text.hpp"

namespace gapsbench {

class Sm3 {
 public:
  GB_CALL void update(Text text) {
    u32 i = 0;
    GB_ROLLED
    for (; i + 4 <= text.size; i += 4) push(load_big_endian(text.data + i), 4);
    GB_ROLLED
    for (; i < text.size; ++i) push(text.data[i], 1);
  }

  // The low `bytes` bytes of `value`, big-endian.
  GB_CALL void update_number(u32 value, int bytes) { push(value, bytes); }

  // The digest as a big-endian number. This ends the hash.
  GB_CALL U256 finish() {
    const u32 length = length_;
    const int missing = 4 - static_cast<int>(length % 4);
    push(0x80U << (8 * missing - 8), missing);
    GB_ROLLED
    while (length_ % 64 != 56) push(0, 4);
    block_[14] = length >> 29;
    block_[15] = length << 3;
    compress();
    U256 digest;
    repeat<8>([&](int i) GB_LAMBDA { digest[7 - i] = state_[i]; });
    return digest;
  }

 private:
  GB_INLINE void push(u32 value, int bytes) {
    const u64 joined = u64{recent_} << (8 * bytes) | value;
    const int beyond = static_cast<int>(length_ % 4) + bytes - 4;  // Bytes past the word's end.
    const u32 word = length_ / 4 % 16;
    recent_ = static_cast<u32>(joined);
    length_ += bytes;
    if (beyond >= 0) {
      block_[word] = static_cast<u32>(joined >> (8 * beyond));
      if (word == 15) compress();
    }
  }

  // 16 rounds are unrolled: then the message schedule's 16 words stay in registers.
  GB_CALL void compress() {
    u32 v[8];
    u32 w[16];
    repeat<8>([&](int i) GB_LAMBDA { v[i] = state_[i]; });
    repeat<16>([&](int i) GB_LAMBDA { w[i] = block_[i]; });
    repeat<16>([&](int j) GB_LAMBDA { round<true>(v, w, j, 0x79cc4519); });
    repeat<3, false>([&](int i) GB_LAMBDA {
      const u32 constant = rotate_left(0x7a879d8a, 16 * (i + 1));
      repeat<16>([&](int j) GB_LAMBDA { round<false>(v, w, j, constant); });
    });
    repeat<8>([&](int i) GB_LAMBDA { state_[i] ^= v[i]; });
  }

  // Round j of 16, which also replaces W[j] by W[j + 16].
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

  u32 state_[8] = {0x7380166f, 0x4914b2b9, 0x172442d7, 0xda8a0600,
                   0xa96f30bc, 0x163138aa, 0xe38dee4d, 0xb0fb0e4e};
  u32 block_[16] = {};
  u32 recent_ = 0;  // The last four bytes.
  u32 length_ = 0;
};

}  // namespace gapsbench
