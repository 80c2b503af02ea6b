// Derives the constants of Montgomery form, with R = 2^256, from the modulus at compile time.
#pragma once

#include "gapsbench/base/uint.hpp"

namespace gapsbench {

// Modulus::value must be an odd U256 with its top bit set.
template <class Modulus>
struct Montgomery {
  static constexpr U256 modulus = Modulus::value;
  static_assert(modulus.bit(0) == 1 && modulus.bit(255) == 1);

  static constexpr U256 one = -modulus;  // R mod m, since m < R < 2m

  // -1/m mod 2^64. Each Newton step doubles the number of correct bits.
  static constexpr u64 minus_inverse = [] {
    const u64 low = u64{modulus[1]} << 32 | modulus[0];
    u64 inverse = 1;
    for (int i = 0; i < 6; ++i) inverse *= 2 - low * inverse;
    return -inverse;
  }();

  // Returns a b / R mod m. This function and those below are slow, and serve to derive constants.
  static constexpr U256 multiply(const U256& a, const U256& b) {
    UInt<9> t{};
    for (const u32 y : b.limb) {
      const u32 factor = (t.limb[0] + a.limb[0] * y) * static_cast<u32>(minus_inverse);
      u64 product = 0;
      u64 reduced = 0;
      for (int j = 0; j < 8; ++j) {
        product = (product >> 32) + u64{a.limb[j]} * y + t.limb[j];
        reduced = (reduced >> 32) + u64{modulus.limb[j]} * factor + static_cast<u32>(product);
        if (j > 0) t.limb[j - 1] = static_cast<u32>(reduced);
      }
      const u64 top = (product >> 32) + (reduced >> 32) + t.limb[8];
      t.limb[7] = static_cast<u32>(top);
      t.limb[8] = static_cast<u32>(top >> 32);
    }
    return t < modulus.slice<9>() ? t.slice<8>() : t.slice<8>() - modulus;
  }

  // R^2 mod m, which is R in Montgomery form. Squaring 2 eight times gives R.
  static constexpr U256 r_squared = [] {
    U256 r = one + one < modulus ? one + one : one + one - modulus;
    for (int i = 0; i < 8; ++i) r = multiply(r, r);
    return r;
  }();

  // Converts a value below m into Montgomery form.
  static constexpr U256 from(const U256& value) { return multiply(value, r_squared); }

  // The base and the result are in Montgomery form.
  static constexpr U256 power(const U256& base, const U256& exponent) {
    U256 r = one;
    for (int i = exponent.bit_length() - 1; i >= 0; --i) {
      r = multiply(r, r);
      if (exponent.bit(i) != 0) r = multiply(r, base);
    }
    return r;
  }
};

}  // namespace gapsbench
