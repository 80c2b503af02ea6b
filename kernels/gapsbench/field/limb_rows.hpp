// Implements the limb arithmetic that limbs.hpp specifies, as GAPS describes it: the textbook loops
// of limb_loops.hpp, with each loop one PTX carry chain. In a rolled loop, the carry flag passes
// from one iteration to the next. ptxas keeps it in a predicate register that nothing else writes.
#pragma once

#include "gapsbench/field/modulus_data.hpp"
#include "gapsbench/field/ptx.hpp"

namespace gapsbench {

template <bool Unrolled>
class LimbRows {
 public:
  template <int N>
  GB_INLINE static u32 add(UInt<N>& a, const UInt<N>& b) {
    if constexpr (!Unrolled) keep_apart(a, b);
    Ptx ptx;
    a[0] = ptx.add_cc(a[0], b[0]);
    repeat<N - 1, Unrolled>([&](int i) GB_LAMBDA { a[i + 1] = ptx.addc_cc(a[i + 1], b[i + 1]); });
    return ptx.addc(0, 0);
  }

  // `top` is a further limb above a, which absorbs the borrow. The result is what is left of it.
  template <int N>
  GB_INLINE static u32 sub(UInt<N>& a, const UInt<N>& b, u32 top = 0) {
    if constexpr (!Unrolled) keep_apart(a, b);
    Ptx ptx;
    a[0] = ptx.sub_cc(a[0], b[0]);
    repeat<N - 1, Unrolled>([&](int i) GB_LAMBDA { a[i + 1] = ptx.subc_cc(a[i + 1], b[i + 1]); });
    return ptx.subc(top, 0);
  }

  template <class Modulus, int N>
  GB_INLINE static void add_modulus_if(u32 mask, UInt<N>& a) {
    static constexpr UInt<N> m = Modulus::value;
    UInt<N> addend;
    repeat<N, Unrolled>([&](int i) GB_LAMBDA { addend[i] = m[i] & mask; });
    add(a, addend);
  }

  template <class Modulus, int N>
  GB_INLINE static void reduce_once(UInt<N>& a, u32 carry) {
    static constexpr UInt<N> m = Modulus::value;
    add_modulus_if<Modulus>(sub(a, m, carry), a);
  }

  template <int N>
  GB_INLINE static UInt<2 * N> product(const UInt<N>& a, const UInt<N>& b) {
    if constexpr (!Unrolled) keep_apart(a, b);
    UInt<2 * N> t{};
    repeat<N, Unrolled>([&](int i) GB_LAMBDA { add_row(t, a, b[i], i); });
    return t;
  }

  // Sums the limb products below the diagonal, doubles the sum, and adds those on the diagonal.
  template <int N>
  GB_INLINE static UInt<2 * N> square(const UInt<N>& a) {
    UInt<2 * N> t{};
    repeat<N - 1, Unrolled>([&](int i) GB_LAMBDA { add_row(t, a, a[i], i, i + 1); });
    add(t, t);
    Ptx ptx;
    t[0] = ptx.mad_lo_cc(a[0], a[0], t[0]);
    t[1] = ptx.madc_hi_cc(a[0], a[0], t[1]);
    for_limbs_from<N>(1, [&](int i) GB_LAMBDA {
      t[2 * i] = ptx.madc_lo_cc(a[i], a[i], t[2 * i]);
      t[2 * i + 1] = ptx.madc_hi_cc(a[i], a[i], t[2 * i + 1]);
    });
    return t;
  }

  template <class Modulus, int N>
  GB_INLINE static UInt<N> reduce_low_half(const UInt<N>& low) {
    const UInt<N>& m = modulus_data<Modulus>().limbs;
    const auto minus_inverse = static_cast<u32>(modulus_data<Modulus>().minus_inverse);
    UInt<2 * N> t = low.template slice<2 * N>();
    repeat<N, Unrolled>([&](int i) GB_LAMBDA { add_row(t, m, t[i] * minus_inverse, i); });
    return t.template slice<N, N>();
  }

 private:
  // Adds y * (the limbs of a from `first` on) to t, shifted left by `row` limbs. One chain adds the
  // low halves of the limb products, and a second adds their high halves. Limb row + N of t must be
  // zero before, so that the second chain has no carry.
  template <int N>
  GB_INLINE static void add_row(UInt<2 * N>& t, const UInt<N>& a, u32 y, int row, int first = 0) {
    if constexpr (!Unrolled) keep_apart(t, a);
    Ptx ptx;
    t[row + first] = ptx.mad_lo_cc(a[first], y, t[row + first]);
    for_limbs_from<N>(first + 1,
                      [&](int j) GB_LAMBDA { t[row + j] = ptx.madc_lo_cc(a[j], y, t[row + j]); });
    t[row + N] = ptx.addc(0, 0);
    t[row + first + 1] = ptx.mad_hi_cc(a[first], y, t[row + first + 1]);
    for_limbs_from<N>(first + 1, [&](int j) GB_LAMBDA {
      t[row + j + 1] = ptx.madc_hi_cc(a[j], y, t[row + j + 1]);
    });
  }

  // Calls body(first), ..., body(N - 1).
  template <int N, class Body>
  GB_INLINE static void for_limbs_from(int first, const Body& body) {
    if constexpr (Unrolled) {
      repeat<N>([&](int j) GB_LAMBDA {
        if (j >= first) body(j);
      });
    } else {
      GB_ROLLED
      for (int j = first; j < N; ++j) body(j);
    }
  }
};

}  // namespace gapsbench
