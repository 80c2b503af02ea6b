// Provides the limb arithmetic for signed sums of products. For factors of N limbs, such a sum has
// 2 N + 1 limbs in two's complement.
//
//   add(a, b), sub(a, b)   in place and wrapping around, for any number of limbs
//   dot(a, b)              a[0] b[0] + a[1] b[1] + ...
//   reduce<M>(t)           t / R mod m, as a signed number within about m / 2 of zero. |t| must be
//                          below 64 R 2^b, where b is the bit length of m.
#pragma once

#include <algorithm>

#include "gapsbench/field/limbs.hpp"

namespace gapsbench {

// Estimates the multiple of m that is nearest to a number x, from the top limbs of x. The remainder
// lies within about m / 2 of zero, so N limbs hold it together with its sign.
template <class Modulus>
class NearestMultiple {
  static constexpr int n = limb_count<Modulus>;
  static_assert(Modulus::value[n - 1] < 0xe000'0000, "no room for the sign");
  static constexpr u32 bias = 256;  // Keeps the factor positive.

  // The estimate counts in units of about m / 256. A unit is this bit of the top limb.
  static constexpr int unit_bit = std::max(24 - spare_bits<Modulus>, 0);
  static constexpr u32 unit_over_m = [] {  // With 20 fractional bits.
    UInt<n + 1> unit{};
    unit[n - 1] = 1U << unit_bit;
    return divide(unit * UInt<n + 1>::from(1 << 20), Modulus::value.template slice<n + 1>())
        .quotient[0];
  }();

 public:
  static constexpr UInt<n> offset = -(Modulus::value * UInt<n>::from(bias));

  // Returns the j for which x + offset + j m is that remainder. x is t / R, with `more` added to
  // its limb N - 1.
  GB_INLINE static u32 factor(const UInt<2 * n + 1>& t, u32 more) {
    const u64 top = u64{t[2 * n]} << 32 | t[2 * n - 1];
    const u32 units = static_cast<u32>(top >> unit_bit) + (more >> unit_bit);
    return ((bias << 20) + (1 << 19) - units * unit_over_m) >> 20;
  }
};

// The generic form, for any limb arithmetic L.
template <class L>
struct LimbSums {
  template <int N>
  GB_INLINE static void add(UInt<N>& a, const UInt<N>& b) {
    a = a + b;
  }

  template <int N>
  GB_INLINE static void sub(UInt<N>& a, const UInt<N>& b) {
    a = a - b;
  }

  template <int Count, int N>
  GB_INLINE static UInt<2 * N + 1> dot(const UInt<N> (&a)[Count], const UInt<N> (&b)[Count]) {
    UInt<2 * N + 1> sum{};
    repeat<Count, false>(
        [&](int i) GB_LAMBDA { add(sum, L::product(a[i], b[i]).template slice<2 * N + 1>()); });
    return sum;
  }

  template <class Modulus, int N = limb_count<Modulus>>
  GB_INLINE static UInt<N> reduce(const UInt<2 * limb_count<Modulus> + 1>& t) {
    using Nearest = NearestMultiple<Modulus>;
    constexpr UInt<N> m = Modulus::value;
    constexpr UInt<N> offset = Nearest::offset;
    const UInt<N> low = L::template reduce_low_half<Modulus>(t.template slice<N>());
    return t.template slice<N, N>() + low + offset +
           UInt<N>::from(Nearest::factor(t, low[N - 1])) * m;
  }
};

// The form for PTX carry chains.
template <>
class LimbSums<LimbChains> : public LimbChains {
 public:
  // Adds one row of every product before it goes on to the next row. The limb above a chain then
  // holds only a count of carries, which cannot overflow.
  template <int Count, int N>
  GB_INLINE static UInt<2 * N + 1> dot(const UInt<N> (&a)[Count], const UInt<N> (&b)[Count]) {
    EvenOddSum<N> t{};
    u32 top = 0;
    repeat<N>([&](auto i) GB_LAMBDA {
      constexpr int row = decltype(i)::value;
      u32& above_lower = t.part[row % 2][row + N];
      u32& above_upper = row < N - 1 ? t.part[1 - row % 2][(row + N + 1) % (2 * N)] : top;
      repeat<Count>([&](int k) GB_LAMBDA {
        if (row == 0 && k == 0) return set_first_row(t, a[0], b[0][0]);
        Ptx ptx;
        chain<row, 1>(ptx, t, a[k], b[k][row]);
        if (k > 0) above_upper = ptx.addc(above_upper, 0);
        chain<row, 0>(ptx, t, a[k], b[k][row]);
        above_lower = ptx.addc(above_lower, 0);
      });
    });
    UInt<2 * N + 1> r = t.part[0].template slice<2 * N + 1>();
    Ptx ptx;
    r[1] = ptx.add_cc(r[1], t.part[1][1]);
    repeat<2 * N - 2>([&](int i) GB_LAMBDA { r[i + 2] = ptx.addc_cc(r[i + 2], t.part[1][i + 2]); });
    r[2 * N] = ptx.addc(top, 0);
    return r;
  }

  // Adds the nearest multiple of m as one more row of the Montgomery reduction.
  template <class Modulus, int N = limb_count<Modulus>>
  GB_INLINE static UInt<N> reduce(const UInt<2 * limb_count<Modulus> + 1>& t) {
    using Nearest = NearestMultiple<Modulus>;
    constexpr UInt<N> m = Modulus::value;
    constexpr UInt<N> offset = Nearest::offset;
    UInt<N> r = t.template slice<N, N>();
    add(r, offset);
    EvenOddSum<N> sum = plus_multiple_of_modulus<Modulus>(t.template slice<N>());
    add_top_row(sum, m, Nearest::factor(t, sum.part[0][2 * N - 1]));
    add(r, total<N>(sum).template slice<N, N>());
    return r;
  }

 private:
  // Adds y a R to t, wrapping around.
  template <int N>
  GB_INLINE static void add_top_row(EvenOddSum<N>& t, const UInt<N>& a, u32 y) {
    Ptx ptx;
    chain<N, 0>(ptx, t, a, y);
    UInt<2 * N>& odd = t.part[1];
    const u32 last = a[N - 1] * y;
    repeat<N / 2 - 1>([&](int pair) GB_LAMBDA {
      const int j = 2 * pair + 1;
      odd[N + j] =
          pair == 0 ? ptx.mad_lo_cc(a[j], y, odd[N + j]) : ptx.madc_lo_cc(a[j], y, odd[N + j]);
      odd[N + 1 + j] = ptx.madc_hi_cc(a[j], y, odd[N + 1 + j]);
    });
    odd[2 * N - 1] = ptx.addc(last, odd[2 * N - 1]);
  }
};

}  // namespace gapsbench
