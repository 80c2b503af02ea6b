// Implements Montgomery arithmetic on eight numbers at once, in limbs of 52 bits. V is one of the
// classes of vectors.hpp, and holds the same limb of all eight. For n limbs, R is 2^(52 n).
//
// A lane has 12 bits more than a limb, so limbs and the columns of products can be added without
// carries. Such a limb is signed. A number is `carried` if all limbs but its top one have 52 bits,
// as a factor must.
#pragma once

#include <array>

#include "gapsbench/field/montgomery.hpp"
#include "gapsbench/field/packed/vectors.hpp"

namespace gapsbench {

// R is at least 16 times the modulus.
template <class Modulus>
inline constexpr int packed_limb_count =
    (Modulus::value.bit_length() + 4 + ifma_bits - 1) / ifma_bits;

// The 52 bits of x that make its limb i.
template <int N>
constexpr u64 packed_limb(const UInt<N>& x, int i) {
  constexpr int half = ifma_bits / 2;
  return u64{x.bits(i * ifma_bits + half, half)} << half | x.bits(i * ifma_bits, half);
}

template <class Modulus, class V>
class PackedLimbs {
 public:
  static constexpr int n = packed_limb_count<Modulus>;
  using Number = std::array<V, n>;
  using Columns = std::array<V, std::size_t{2} * n>;

  // Returns the constant Value::value in every lane.
  template <class Value>
  GB_INLINE static Number constant() {
    Number r;
    repeat<n>([&](auto i) GB_LAMBDA {
      constexpr u64 limb = packed_limb(Value::value, i);
      r[i] = V::all(limb);
    });
    return r;
  }

  GB_INLINE static Number carried(Number a) {
    repeat<n - 1>([&](int i) GB_LAMBDA {
      a[i + 1] = a[i + 1] + (a[i] >> ifma_bits);
      a[i] = a[i] & V::all(ifma_mask);
    });
    return a;
  }

  GB_INLINE static Number plus_modulus_if(LaneMask flag, Number a) {
    const Number m = constant<Modulus>();
    repeat<n>([&](int i) GB_LAMBDA { a[i] = V::select(flag, a[i] + m[i], a[i]); });
    return a;
  }

  // Reduces a number from -m up to, but without, m.
  GB_INLINE static Number reduced_if_negative(const Number& a) {
    V top = a[0];
    repeat<n - 1>([&](int i) GB_LAMBDA { top = a[i + 1] + (top >> ifma_bits); });
    return carried(plus_modulus_if(top.is_negative(), a));
  }

  // Reduces a number from 0 up to, but without, 2 m.
  GB_INLINE static Number reduced_once(Number a) {
    const Number m = constant<Modulus>();
    repeat<n>([&](int i) GB_LAMBDA { a[i] = a[i] - m[i]; });
    return reduced_if_negative(a);
  }

  // Reduces a number within 7 m of zero. The nearest multiple of m follows from the top limb.
  GB_INLINE static Number reduced_from_few(Number a) {
    constexpr int dropped = std::max(static_cast<int>(std::bit_width(top_limb)) - 16, 0);
    constexpr u64 unit = top_limb >> dropped;
    const V top = (a[n - 1] + (a[n - 2] >> ifma_bits)) >> dropped;
    const V index =
        V::all(0).plus_high(top + V::all(8 * unit + unit / 2), V::all(ifma_mask / unit));
    GB_EXPECT((index >> 4).is_zero().bits == 0xff);
    repeat<n>([&](int i) GB_LAMBDA { a[i] = a[i] - index.index_into(multiples.limb[i]); });
    return reduced_if_negative(a);
  }

  // Adds a b to t. That adds up to 2 n - 1 terms of 52 bits to a column.
  GB_INLINE static void add_product(Columns& t, const Number& a, const Number& b) {
    repeat<n * n>([&](auto k) GB_LAMBDA { add_term(t, a[k % n], b[k / n], k % n + k / n); });
  }

  GB_INLINE static Columns square(const Number& a) {
    Columns t{};
    repeat<n * n>([&](auto k) GB_LAMBDA {
      if constexpr (k % n > k / n) add_term(t, a[k % n], a[k / n], k % n + k / n);
    });
    repeat<2 * n - 2>([&](int i) GB_LAMBDA { t[i + 1] = t[i + 1] + t[i + 1]; });
    repeat<n>([&](int i) GB_LAMBDA { add_term(t, a[i], a[i], 2 * i); });
    return t;
  }

  // Returns (t + k m) / R for the k < R that makes this exact.
  GB_INLINE static Number over_r(Columns t) {
    constexpr u64 minus_inverse = Montgomery<Modulus>::minus_inverse & ifma_mask;
    repeat<n>([&](int i) GB_LAMBDA {
      const V k = minus_inverse == 1 ? t[i] : V::all(0).plus_low(t[i], V::all(minus_inverse));
      // The row's first term rounds column i up to a multiple of 2^52, so it needs no multiply.
      t[i + 1] = t[i + 1] + ((t[i] + V::all(ifma_mask)) >> ifma_bits);
      repeat<n>([&](auto j) GB_LAMBDA {
        constexpr u64 limb = packed_limb(Modulus::value, j);
        if constexpr (limb != 0 && j > 0) t[i + j] = t[i + j].plus_low(k, V::all(limb));
        if constexpr (limb != 0) t[i + j + 1] = t[i + j + 1].plus_high(k, V::all(limb));
      });
    });
    Number r;
    repeat<n>([&](int i) GB_LAMBDA { r[i] = t[n + i]; });
    return r;
  }

 private:
  static constexpr u64 top_limb = packed_limb(Modulus::value, n - 1);

  // Entry j is (j - 8) m, in limbs that are not carried.
  static constexpr auto multiples = [] {
    struct alignas(64) {
      u64 limb[n][16];
    } r{};
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < 16; ++j) r.limb[i][j] = (j - 8) * packed_limb(Modulus::value, i);
    }
    return r;
  }();

  GB_INLINE static void add_term(Columns& t, const V& a, const V& b, int column) {
    t[column] = t[column].plus_low(a, b);
    t[column + 1] = t[column + 1].plus_high(a, b);
  }
};

}  // namespace gapsbench
