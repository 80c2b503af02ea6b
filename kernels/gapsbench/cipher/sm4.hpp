// Implements the SM4 block cipher (GB/T 32907-2016).
//
// The parameter SboxForm says how the S-box is evaluated. It has substitute(word), which is the
// standard's tau, and one of:
//
//   round_function(x, word)  returns x ^ L(tau(word))
//   substitute_all(words)    applies tau to an array of words in place
#pragma once

#include "gapsbench/base/byte_span.hpp"

namespace gapsbench {
namespace sm4 {

inline constexpr u32 block_bytes = 16;

// The affine map A x + C that comes before and after the S-box's inversion.
constexpr u8 affine(u32 x) {
  const u32 shifted = x ^ x << 1 ^ x << 3 ^ x << 6 ^ x << 7;
  return static_cast<u8>(shifted ^ shifted >> 8 ^ 0xd3);
}

// Multiplies by x in the S-box's field.
constexpr u32 times_x(u32 a) { return a << 1 ^ (a >> 7) * 0x1f5; }

// The S-box, computed as S(x) = A (A x + C)^-1 + C in
// GF(2)[x] / (x^8 + x^7 + x^6 + x^5 + x^4 + x^2 + 1), where A is a circulant matrix.
struct SboxTable {
  u8 at[256] = {};

  constexpr SboxTable() {
    u32 power[255] = {1};  // The powers of x, which generates the field's units.
    u32 inverse[256] = {};
    for (int i = 1; i < 255; ++i) power[i] = times_x(power[i - 1]);
    for (int i = 0; i < 255; ++i) inverse[power[i]] = power[(255 - i) % 255];
    for (u32 x = 0; x < 256; ++x) at[x] = affine(inverse[affine(x)]);
  }
};

inline constexpr SboxTable sbox_table;

// The standard's linear transformation L.
GB_INLINE constexpr u32 linear_transform(u32 b) {
  return b ^ rotate_left(b, 2) ^ rotate_left(b, 10) ^ rotate_left(b, 18) ^ rotate_left(b, 24);
}

// An SboxForm that reads the S-box as 256 bytes, at addresses that depend on the key.
struct ByteSbox {
  const u8* at;

  // The S-box in a GPU's global memory, or in a CPU's ordinary memory.
  GB_INLINE static ByteSbox global() {
    static constexpr SboxTable copy = sbox_table;
    return {copy.at};
  }

  GB_INLINE u32 substitute(u32 word) const {
    u32 r = 0;
    repeat<4>([&](int i) GB_LAMBDA { r |= u32{at[word >> (8 * i) & 0xff]} << (8 * i); });
    return r;
  }

  GB_INLINE u32 round_function(u32 x, u32 word) const {
    return x ^ linear_transform(substitute(word));
  }
};

// A block or a key, as the standard's four 32-bit words.
struct Words {
  u32 at[4];

  GB_INLINE void shift_in(u32 next) { *this = {{at[1], at[2], at[3], next}}; }
  GB_INLINE u32 xor_of_last_three() const { return at[1] ^ at[2] ^ at[3]; }
};

struct RoundKeys {
  u32 at[32];
};

template <bool Unrolled, class SboxForm>
GB_INLINE void expand_key(RoundKeys& keys, const Words& key, const SboxForm& sbox) {
  Words k{{0xa3b1bac6, 0x56aa3350, 0x677d9197, 0xb27022dc}};
  repeat<4>([&](int i) GB_LAMBDA { k.at[i] ^= key.at[i]; });
  repeat<32, Unrolled>([&](int i) GB_LAMBDA {
    u32 constant = 0;
    repeat<4>([&](int j) GB_LAMBDA { constant = constant << 8 | ((4 * i + j) * 7 & 0xff); });
    const u32 b = sbox.substitute(k.xor_of_last_three() ^ constant);
    k.shift_in(k.at[0] ^ b ^ rotate_left(b, 13) ^ rotate_left(b, 23));
    keys.at[i] = k.at[3];
  });
}

template <class SboxForm>
concept SubstitutesAll = requires(SboxForm sbox, u32 (&words)[1]) { sbox.substitute_all(words); };

// Encrypts or decrypts Ways blocks in place. Their rounds are interleaved, so that one block's work
// hides the latency of another's lookups.
template <bool Unrolled, int Ways, class SboxForm>
GB_INLINE void crypt(Words (&blocks)[Ways], const RoundKeys& keys, bool decrypt,
                     const SboxForm& sbox) {
  const int first = decrypt ? 31 : 0;
  repeat<32, Unrolled>([&](int i) GB_LAMBDA {
    const auto input = [&](int way) GB_LAMBDA {
      return blocks[way].xor_of_last_three() ^ keys.at[i ^ first];
    };
    if constexpr (SubstitutesAll<SboxForm>) {
      u32 words[Ways];
      repeat<Ways>([&](int way) GB_LAMBDA { words[way] = input(way); });
      sbox.substitute_all(words);
      repeat<Ways>([&](int way) GB_LAMBDA {
        blocks[way].shift_in(blocks[way].at[0] ^ linear_transform(words[way]));
      });
    } else {
      repeat<Ways>([&](int way) GB_LAMBDA {
        blocks[way].shift_in(sbox.round_function(blocks[way].at[0], input(way)));
      });
    }
  });
  repeat<Ways>([&](int way) GB_LAMBDA {
    const Words x = blocks[way];
    blocks[way] = {{x.at[3], x.at[2], x.at[1], x.at[0]}};
  });
}

}  // namespace sm4

// SM4 with compact code, for a few blocks of any alignment.
template <class SboxForm>
class Sm4 {
 public:
  GB_CALL void set_key(const u8* key) {
    sm4::expand_key<false>(keys_, load(key), SboxForm::global());
  }

  // These encrypt or decrypt one block in place.
  GB_INLINE void encrypt(u8* block) const { crypt(block, false); }
  GB_INLINE void decrypt(u8* block) const { crypt(block, true); }

 private:
  GB_INLINE static sm4::Words load(const u8* bytes) {
    sm4::Words x;
    repeat<4>([&](int i) GB_LAMBDA { x.at[i] = load_big_endian(&bytes[std::size_t{4} * i]); });
    return x;
  }

  GB_CALL void crypt(u8* block, bool decrypt) const {
    sm4::Words x[] = {load(block)};
    sm4::crypt<false>(x, keys_, decrypt, SboxForm::global());
    repeat<4>([&](int i) GB_LAMBDA { store_big_endian(&block[std::size_t{4} * i], x[0].at[i]); });
  }

  sm4::RoundKeys keys_;
};

}  // namespace gapsbench
