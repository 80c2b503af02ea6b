// Derives the constants of Montgomery form from the modulus at compile time. For a modulus of N
// limbs, R is 2^(32 N).
#pragma once

#include <bit>

#include "gapsbench/base/uint.hpp"

namespace gapsbench {

// Modulus::value is an odd UInt with an even number of limbs.
template <class Modulus>
inline constexpr int limb_count = sizeof(Modulus::value) / sizeof(u32);

// The bits of a number's limbs that the modulus leaves unused. They let sums go unreduced.
template <class Modulus>
inline constexpr int spare_bits = 32 * limb_count<Modulus> - Modulus::value.bit_length();

// An integer with as many limbs as the modulus, and one with enough limbs for a product of two.
template <class Modulus>
using Narrow = UInt<limb_count<Modulus>>;
template <class Modulus>
using Double = UInt<2 * limb_count<Modulus>>;

// The functions here are slow, and serve to derive constants. They take and return numbers below
// the modulus m.
template <class Modulus>
struct Montgomery {
  static constexpr int n = limb_count<Modulus>;
  using Number = UInt<n>;

  static constexpr Number modulus = Modulus::value;
  static_assert(modulus.bit(0) == 1 && n % 2 == 0);

  static constexpr Number one = divide(-modulus, modulus).remainder;  // R mod m

  // -1/m mod 2^64. Each Newton step doubles the number of correct bits.
  static constexpr u64 minus_inverse = [] {
    const u64 low = u64{modulus[1]} << 32 | modulus[0];
    u64 inverse = 1;
    for (int i = 0; i < 6; ++i) inverse *= 2 - low * inverse;
    return -inverse;
  }();

  static constexpr Number subtract(const Number& a, const Number& b) {
    return a < b ? a - b + modulus : a - b;
  }

  static constexpr Number add(const Number& a, const Number& b) { return subtract(a, modulus - b); }

  // Returns a b / R mod m. It computes on 64-bit words, since the compiler's time goes by steps.
  static constexpr Number multiply(const Number& a, const Number& b) {
    constexpr int count = n / 2;
    const auto x = std::bit_cast<Words>(a);
    const auto ys = std::bit_cast<Words>(b);
    const auto m = std::bit_cast<Words>(modulus);
    Words t{};
    u128 top = 0;
    for (const u64 y : ys.word) {
      const u64 factor = (t.word[0] + x.word[0] * y) * minus_inverse;
      u128 product = 0;
      u128 reduced = 0;
      for (int j = 0; j < count; ++j) {
        product = (product >> 64) + u128{x.word[j]} * y + t.word[j];
        reduced = (reduced >> 64) + u128{m.word[j]} * factor + static_cast<u64>(product);
        if (j > 0) t.word[j - 1] = static_cast<u64>(reduced);
      }
      top = (top >> 64) + (product >> 64) + (reduced >> 64);
      t.word[count - 1] = static_cast<u64>(top);
    }
    const auto r = std::bit_cast<Number>(t);
    return top >> 64 == 0 && r < modulus ? r : r - modulus;
  }

  // R^2 mod m, which is R in Montgomery form. It is 2^n, squared five times.
  static constexpr Number r_squared = [] {
    Number r = one;
    for (int i = 0; i < n; ++i) r = add(r, r);
    for (int i = 0; i < 5; ++i) r = multiply(r, r);
    return r;
  }();

  // Converts into Montgomery form.
  static constexpr Number from(const Number& value) { return multiply(value, r_squared); }

  // Converts a number in two's complement, whose magnitude is below m, into Montgomery form.
  static constexpr Number from_signed(const U512& value) {
    const Number size = from(value.magnitude().slice<n>());
    return value.is_negative() ? subtract({}, size) : size;
  }

  // Converts the fraction numerator / denominator of small integers into Montgomery form. The
  // denominator must be positive.
  static constexpr Number from_fraction(int numerator, u32 denominator = 1) {
    using Long = UInt<n + 1>;
    const Long m = modulus.template slice<n + 1>();
    const Long divisor = Long::from(denominator);
    const u64 excess = divide(m, divisor).remainder[0];
    u64 k = 0;  // The denominator divides k m + 1.
    while ((k * excess + 1) % denominator != 0) ++k;
    const Long inverse = divide(Long::from(k) * m + Long::from(1), divisor).quotient;
    return multiply(from_signed(U512::from_signed(numerator)), from(inverse.template slice<n>()));
  }

 private:
  struct Words {
    u64 word[n / 2];
  };
};

}  // namespace gapsbench
