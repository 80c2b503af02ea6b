// Computes SM4's S-box by a Boolean circuit, so that no address depends on the key or the data.
//
// The circuit is bitsliced: word j holds bit j of up to 32 bytes. The S-box's inversion is done in
// the isomorphic field GF(16)[y] / (y^2 + y + z^3), where GF(16) = GF(2)[z] / (z^4 + z + 1). There
//
//   1 / (a y + b) = (a y + a + b) / (z^3 a^2 + a b + b^2).
#pragma once

#include "gapsbench/cipher/sm4.hpp"

namespace gapsbench::sm4 {

// Converts between the S-box's field and the tower field, at compile time. A byte of the tower
// field has b in its low four bits and a in its high four, each with the coefficient of 1 lowest.
class TowerBasis {
 public:
  constexpr TowerBasis() {
    u32 z = 2;
    while ((times(times(z, z), times(z, z)) ^ z) != 1) ++z;
    basis_[0] = 1;
    for (int i = 1; i < 4; ++i) basis_[i] = times(basis_[i - 1], z);
    u32 y = 2;
    while ((times(y, y) ^ y) != basis_[3]) ++y;
    for (int i = 0; i < 4; ++i) basis_[4 + i] = times(basis_[i], y);
  }

  constexpr u32 from_tower(u32 bits) const {
    u32 sum = 0;
    for (int i = 0; i < 8; ++i) sum ^= (bits >> i & 1) * basis_[i];
    return sum;
  }

  constexpr u32 to_tower(u32 element) const {
    u32 bits = 0;
    while (from_tower(bits) != element) ++bits;
    return bits;
  }

 private:
  static constexpr u32 times(u32 a, u32 b) {
    u32 product = 0;
    for (; b != 0; b >>= 1, a = times_x(a)) product ^= (b & 1) * a;
    return product;
  }

  u32 basis_[8] = {};
};

class CircuitSbox {
 public:
  GB_INLINE static CircuitSbox global() { return {}; }

  GB_INLINE static u32 substitute(u32 word) {
    u32 words[] = {word};
    substitute_all(words);
    return words[0];
  }

  // Eight words fill the slices, and cost little more than one.
  template <int Count>
  GB_INLINE static void substitute_all(u32 (&words)[Count]) {
    static_assert(Count <= 8);
    Byte x{};
    repeat<Count>([&](int i) GB_LAMBDA { x[i] = words[i]; });
    x = transposed(mapped<false>(inverse(mapped<true>(transposed(x)))));
    repeat<Count>([&](int i) GB_LAMBDA { words[i] = x[i]; });
  }

 private:
  using Byte = UInt<8>;
  using Nibble = UInt<4>;

  // Swaps bit i of each byte of word j with bit j of the same byte of word i.
  GB_INLINE static Byte transposed(Byte x) {
    repeat<3>([&](int level) GB_LAMBDA {
      const int distance = 1 << level;
      const u32 mask = ~0U / ((1U << distance) + 1);  // 0x55555555, 0x33333333 or 0x0f0f0f0f.
      repeat<4>([&](int pair) GB_LAMBDA {
        const int i = pair / distance * 2 * distance + pair % distance;
        const u32 low = x[i];
        const u32 high = x[i + distance];
        x[i] = (low & mask) | (high << distance & ~mask);
        x[i + distance] = (low >> distance & mask) | (high & ~mask);
      });
    });
    return x;
  }

  // The S-box's first affine map followed by the change into the tower field, or else the change
  // back followed by the second affine map. Entry i is what bit i adds, and entry 8 is the
  // constant.
  template <bool IntoTower>
  static constexpr UInt<9> affine_map = [] {
    const TowerBasis basis;
    const auto image = [&](u32 x) {
      return IntoTower ? basis.to_tower(affine(x)) : affine(basis.from_tower(x));
    };
    UInt<9> map{};
    map[8] = image(0);
    for (int i = 0; i < 8; ++i) map[i] = image(1U << i) ^ map[8];
    return map;
  }();

  template <bool IntoTower>
  GB_INLINE static Byte mapped(const Byte& x) {
    constexpr UInt<9> map = affine_map<IntoTower>;
    Byte r;
    repeat<8>([&](int bit) GB_LAMBDA {
      r[bit] = -(map[8] >> bit & 1);
      repeat<8>([&](int i) GB_LAMBDA { r[bit] ^= x[i] & -(map[i] >> bit & 1); });
    });
    return r;
  }

  // Multiplies in GF(16), where z^4 = z + 1.
  GB_INLINE static Nibble times(const Nibble& a, const Nibble& b) {
    u32 c[7] = {};
    repeat<16>([&](int k) GB_LAMBDA { c[k / 4 + k % 4] ^= a[k / 4] & b[k % 4]; });
    return {{c[0] ^ c[4], c[1] ^ c[4] ^ c[5], c[2] ^ c[5] ^ c[6], c[3] ^ c[6]}};
  }

  GB_INLINE static Nibble squared(const Nibble& a) {
    return {{a[0] ^ a[2], a[2], a[1] ^ a[3], a[3]}};
  }

  GB_INLINE static Byte inverse(const Byte& x) {
    const Nibble b = x.slice<4>();
    const Nibble a = x.slice<4, 4>();
    const Nibble z_cubed{{0, 0, 0, ~0U}};
    const Nibble norm = times(z_cubed, squared(a)) ^ times(a ^ b, b);
    const Nibble square = squared(norm);
    const Nibble scale = times(square, squared(squared(times(square, norm))));  // norm^14
    const Nibble low = times(a ^ b, scale);
    const Nibble high = times(a, scale);
    return {{low[0], low[1], low[2], low[3], high[0], high[1], high[2], high[3]}};
  }
};

}  // namespace gapsbench::sm4
