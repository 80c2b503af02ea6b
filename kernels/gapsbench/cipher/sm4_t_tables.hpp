// Implements SM4's T-tables, which combine the S-box and the linear transformation in one lookup:
// table t holds L(S(v) << 8t). If fewer than four tables are stored, rotations replace the others.
#pragma once

#include "gapsbench/cipher/sm4.hpp"

namespace gapsbench::sm4 {

// Count tables, with Copies copies of each entry. With 32 copies, every lane reads a shared-memory
// bank of its own. Two tables then share a row of 256 bytes, so that one PRMT instruction makes an
// address from a byte and the lane's number.
template <int Count, int Copies>
class TTables {
  static constexpr u32 tables_per_row = Count > 1 ? 2 : 1;
  static constexpr u32 row_words = tables_per_row * Copies;

 public:
  static constexpr u32 words = 256 * Count * Copies;

  // Returns the value that belongs at index `word` of the tables' memory.
  GB_INLINE static constexpr u32 entry(u32 word, const u8* sbox) {
    const u32 row = word / row_words;
    const u32 table = row / 256 * tables_per_row + word / Copies % tables_per_row;
    return linear_transform(u32{sbox[row % 256]} << (8 * table));
  }

  // `copy` is the copy that this lane reads. The key schedule uses the plain S-box `bytes`, since
  // it has a different linear transformation.
  GB_INLINE TTables(const u32* tables, u32 copy, ByteSbox bytes)
      : tables_(tables), copy_bytes_(4 * copy), bytes_(bytes) {}

  GB_INLINE u32 substitute(u32 word) const { return bytes_.substitute(word); }

  GB_INLINE u32 round_function(u32 x, u32 word) const {
    repeat<4 / Count>([&](int turn) GB_LAMBDA {
      u32 sum = 0;
      repeat<Count>([&](int t) GB_LAMBDA { sum ^= look_up(t, word, Count * turn + t); });
      x ^= rotate_left(sum, 8 * Count * turn);
    });
    return x;
  }

 private:
  GB_INLINE u32 offset(u32 word, int byte) const {
#ifdef __CUDA_ARCH__
    if constexpr (row_words == 64) return __byte_perm(word, copy_bytes_, 0x5504 | byte << 4);
#endif
    return (word >> (8 * byte) & 0xff) * (4 * row_words) | copy_bytes_;
  }

  GB_INLINE u32 look_up(u32 table, u32 word, int byte) const {
    const u32 start = table / tables_per_row * 256 * row_words + table % tables_per_row * Copies;
    return *reinterpret_cast<const u32*>(reinterpret_cast<const u8*>(tables_ + start) +
                                         offset(word, byte));
  }

  const u32* tables_;
  u32 copy_bytes_;
  ByteSbox bytes_;
};

}  // namespace gapsbench::sm4
