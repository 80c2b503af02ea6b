// The SM4 block cipher (GB/T 32907-2016). Its S-box lookups depend on the key.
#pragma once

#include "base/text.hpp"

namespace gapsbench {

// S(x) = A (A x + C)^-1 + C in GF(2)[x] / (x^8 + x^7 + x^6 + x^5 + x^4 + x^2 + 1), A circulant.
struct Sm4Sbox {
  u8 at[256] = {};

  constexpr Sm4Sbox() {
    u32 power[255] = {1};  // Of x, which generates the field's units.
    u32 inverse[256] = {};
    for (int i = 1; i < 255; ++i) power[i] = power[i - 1] << 1 ^ (power[i - 1] >> 7) * 0x1f5;
    for (int i = 0; i < 255; ++i) inverse[power[i]] = power[(255 - i) % 255];
    for (u32 x = 0; x < 256; ++x) at[x] = affine(inverse[affine(x)]);
  }

 private:
  static constexpr u8 affine(u32 x) {
    const u32 shifted = x ^ x << 1 ^ x << 3 ^ x << 6 ^ x << 7;
    return static_cast<u8>(shifted ^ shifted >> 8 ^ 0xd3);
  }
};

inline constexpr Sm4Sbox sm4_sbox;

class Sm4 {
 public:
  static constexpr u32 block_bytes = 16;

  GB_CALL void set_key(const u8* key) {
    u32 k[4] = {0xa3b1bac6, 0x56aa3350, 0x677d9197, 0xb27022dc};
    repeat<4>([&](int i) GB_LAMBDA { k[i] ^= load_big_endian(&key[std::size_t{4} * i]); });
    repeat<32, false>([&](int i) GB_LAMBDA {
      u32 constant = 0;
      repeat<4>([&](int j) GB_LAMBDA { constant = constant << 8 | ((4 * i + j) * 7 & 0xff); });
      const u32 b = substitute(k[1] ^ k[2] ^ k[3] ^ constant);
      shift_in(k, b ^ rotate_left(b, 13) ^ rotate_left(b, 23));
      round_key_[i] = k[3];
    });
  }

  // One block, in place.
  GB_INLINE void encrypt(u8* block) const { rounds(block, 0); }
  GB_INLINE void decrypt(u8* block) const { rounds(block, 31); }

 private:
  GB_CALL void rounds(u8* block, int first) const {
    u32 x[4];
    repeat<4>([&](int i) GB_LAMBDA { x[i] = load_big_endian(&block[std::size_t{4} * i]); });
    repeat<32, false>([&](int i) GB_LAMBDA {
      const u32 b = substitute(x[1] ^ x[2] ^ x[3] ^ round_key_[i ^ first]);
      shift_in(
          x, b ^ rotate_left(b, 2) ^ rotate_left(b, 10) ^ rotate_left(b, 18) ^ rotate_left(b, 24));
    });
    repeat<4>([&](int i) GB_LAMBDA { store_big_endian(&block[std::size_t{4} * i], x[3 - i]); });
  }

  GB_INLINE static void shift_in(u32 (&x)[4], u32 mixed) {
    const u32 next = x[0] ^ mixed;
    repeat<3>([&](int i) GB_LAMBDA { x[i] = x[i + 1]; });
    x[3] = next;
  }

  GB_INLINE static u32 substitute(u32 word) {
    static constexpr Sm4Sbox sbox = sm4_sbox;
    u32 r = 0;
    repeat<4>([&](int i) GB_LAMBDA { r |= u32{sbox.at[word >> (8 * i) & 0xff]} << (8 * i); });
    return r;
  }

  u32 round_key_[32];
};

}  // namespace gapsbench
