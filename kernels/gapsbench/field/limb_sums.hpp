// Provides the limb arithmetic for signed sums of products, which have 17 limbs in two's
// complement:
//
//   add(a, b), sub(a, b)   in place and wrapping around, for any number of limbs
//   dot(a, b)              a[0] b[0] + a[1] b[1] + ...
//   reduce<M>(t)           t / 2^256 mod m, as a signed number within about m / 2 of zero. |t|
//                          must be below 2^518.
#pragma once

#include "gapsbench/field/limbs.hpp"

namespace gapsbench {

using U544 = UInt<17>;

// Estimates the multiple of m that is nearest to a number x, from the top limbs of x. The remainder
// lies within about m / 2 of zero, so 256 bits hold it together with its sign.
template <class Modulus>
struct NearestMultiple {
  static_assert(Modulus::value[7] < 0xe000'0000, "no room for the sign");
  static constexpr u32 bias = 256;  // Keeps the factor positive.
  static constexpr U256 offset = -(Modulus::value * U256::from(bias));

  // Returns the j for which x + offset + j m is that remainder, where x = t / 2^256 + 2^224 more.
  GB_INLINE static u32 factor(const U544& t, u32 more) {
    constexpr auto per_unit = static_cast<u32>((u64{1} << 44) / Modulus::value[7]);
    const u32 units = (t[16] << 8 | t[15] >> 24) + (more >> 24);  // x in units of 2^248.
    return ((bias << 20) + (1 << 19) - units * per_unit) >> 20;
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

  template <int Count>
  GB_INLINE static U544 dot(const U256 (&a)[Count], const U256 (&b)[Count]) {
    U544 sum{};
    repeat<Count, false>([&](int i)
                             GB_LAMBDA { add(sum, L::product(a[i], b[i]).template slice<17>()); });
    return sum;
  }

  template <class Modulus>
  GB_INLINE static U256 reduce(const U544& t) {
    using Nearest = NearestMultiple<Modulus>;
    constexpr U256 m = Modulus::value;
    constexpr U256 offset = Nearest::offset;
    const U256 low = L::template reduce_low_half<Modulus>(t.slice<8>());
    return t.slice<8, 8>() + low + offset + U256::from(Nearest::factor(t, low[7])) * m;
  }
};

// The form for PTX carry chains.
template <>
class LimbSums<LimbChains> : public LimbChains {
 public:
  // Adds one row of every product before it goes on to the next row. The limb above a chain then
  // holds only a count of carries, which cannot overflow.
  template <int Count>
  GB_INLINE static U544 dot(const U256 (&a)[Count], const U256 (&b)[Count]) {
    EvenOddSum t{};
    u32 top = 0;
    repeat<8>([&](auto i) GB_LAMBDA {
      constexpr int row = decltype(i)::value;
      u32& above_lower = t.part[row % 2][row + 8];
      u32& above_upper = row < 7 ? t.part[1 - row % 2][(row + 9) % 16] : top;
      repeat<Count>([&](int k) GB_LAMBDA {
        Ptx ptx;
        chain<row, 1>(ptx, t, a[k], b[k][row]);
        if (k > 0) above_upper = ptx.addc(above_upper, 0);
        chain<row, 0>(ptx, t, a[k], b[k][row]);
        above_lower = ptx.addc(above_lower, 0);
      });
    });
    U544 r = t.part[0].slice<17>();
    Ptx ptx;
    r[1] = ptx.add_cc(r[1], t.part[1][1]);
    repeat<14>([&](int i) GB_LAMBDA { r[i + 2] = ptx.addc_cc(r[i + 2], t.part[1][i + 2]); });
    r[16] = ptx.addc(top, 0);
    return r;
  }

  // Adds the nearest multiple of m as one more row of the Montgomery reduction.
  template <class Modulus>
  GB_INLINE static U256 reduce(const U544& t) {
    using Nearest = NearestMultiple<Modulus>;
    constexpr U256 m = Modulus::value;
    constexpr U256 offset = Nearest::offset;
    U256 r = t.slice<8, 8>();
    add(r, offset);
    EvenOddSum sum = plus_multiple_of_modulus<Modulus>(t.slice<8>());
    add_top_row(sum, m, Nearest::factor(t, sum.part[0][15]));
    add(r, total<8>(sum).slice<8, 8>());
    return r;
  }

 private:
  // Adds y a 2^256 to t, wrapping around.
  GB_INLINE static void add_top_row(EvenOddSum& t, const U256& a, u32 y) {
    Ptx ptx;
    chain<8, 0>(ptx, t, a, y);
    U512& odd = t.part[1];
    const u32 last = a[7] * y;
    repeat<3>([&](int pair) GB_LAMBDA {
      const int j = 2 * pair + 1;
      odd[8 + j] =
          pair == 0 ? ptx.mad_lo_cc(a[j], y, odd[8 + j]) : ptx.madc_lo_cc(a[j], y, odd[8 + j]);
      odd[9 + j] = ptx.madc_hi_cc(a[j], y, odd[9 + j]);
    });
    odd[15] = ptx.addc(last, odd[15]);
  }
};

}  // namespace gapsbench
