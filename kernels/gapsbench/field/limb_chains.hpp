// Implements the limb arithmetic that limbs.hpp specifies with gECC's multiplier, whose unrolled
// PTX carry chains take the even and the odd limbs apart. It inherits `add` and `sub`.
#pragma once

#include "gapsbench/field/limb_rows.hpp"

namespace gapsbench {

class LimbChains : public LimbRows<true> {
 public:
  template <class Modulus, int N>
  GB_INLINE static void add_modulus_if(u32 mask, UInt<N>& a) {
    constexpr UInt<N> m = Modulus::value;
    Ptx ptx;
    a[0] = ptx.add_cc_if(mask, a[0], m[0]);
    repeat<N - 1>([&](int i) GB_LAMBDA { a[i + 1] = ptx.addc_cc_if(mask, a[i + 1], m[i + 1]); });
  }

  template <class Modulus, int N>
  GB_INLINE static void reduce_once(UInt<N>& a, u32 carry) {
    constexpr UInt<N> m = Modulus::value;
    UInt<N> less = a;
    const u32 borrow = sub(less, m, carry);
    // On a GPU, `?:` spares the mask of `select`. Both operands exist, so no branch could gain.
    if constexpr (on_device) {
      for (int i = 0; i < N; ++i) a[i] = Ptx::pinned(borrow != 0 ? a[i] : less[i]);
    } else {
      a = select(borrow != 0, a, less);
    }
  }

  template <int N>
  GB_INLINE static UInt<2 * N> product(const UInt<N>& a, const UInt<N>& b) {
    EvenOddSum<N> t{};
    set_first_row(t, a, b[0]);
    repeat<N - 1>([&](auto i) GB_LAMBDA { add_row<decltype(i)::value + 1>(t, a, b[i + 1]); });
    return total<1>(t);
  }

  // Computes the same as product(), but makes every limb depend on the last multiply: the final sum
  // starts with that multiply's carry, which is zero. Without this, when additions wait for the low
  // limbs, ptxas schedules those limbs early, opens more carry chains than there are predicate
  // registers, and spills the carries.
  template <int N>
  GB_INLINE static UInt<2 * N> product_at_once(const UInt<N>& a, const UInt<N>& b) {
    EvenOddSum<N> t{};
    set_first_row(t, a, b[0]);
    repeat<N - 2>([&](auto i) GB_LAMBDA { add_row<decltype(i)::value + 1>(t, a, b[i + 1]); });
    Ptx ptx;
    chain<N - 1, 1>(ptx, t, a, b[N - 1]);
    chain<N - 1, 0>(ptx, t, a, b[N - 1]);
    UInt<2 * N> r = t.part[0];
    r[2 * N - 1] = ptx.addc_cc(r[2 * N - 1], 0);
    repeat<2 * N - 1>([&](int i) GB_LAMBDA { r[i + 1] = ptx.addc_cc(r[i + 1], t.part[1][i + 1]); });
    return r;
  }

  // Sums the limb products below the diagonal, doubles the sum, and adds those on the diagonal.
  template <int N>
  GB_INLINE static UInt<2 * N> square(const UInt<N>& a) {
    EvenOddSum<N> t{};
    set_first_row<1>(t, a, a[0]);
    repeat<N - 2>([&](auto i) GB_LAMBDA {
      constexpr int row = decltype(i)::value + 1;
      add_row<row, row + 1>(t, a, a[row]);
    });
    UInt<2 * N> r = total<2>(t);
    repeat<2 * N - 1>([&](int from_top) GB_LAMBDA {
      const int i = 2 * N - 1 - from_top;
      r[i] = r[i] << 1 | r[i - 1] >> 31;
    });
    Ptx ptx;
    repeat<N>([&](int i) GB_LAMBDA {
      r[2 * i] = i == 0 ? ptx.mad_lo_cc(a[i], a[i], 0) : ptx.madc_lo_cc(a[i], a[i], r[2 * i]);
      r[2 * i + 1] = ptx.madc_hi_cc(a[i], a[i], r[2 * i + 1]);
    });
    return r;
  }

  template <class Modulus, int N>
  GB_INLINE static UInt<N> reduce_low_half(const UInt<N>& low) {
    return total<N>(plus_multiple_of_modulus<Modulus>(low)).template slice<N, N>();
  }

  // Returns a number that is congruent to (a[0] b[0] + a[1] b[1] + ...) / R, and below that plus
  // m. Each row of the products is followed by a row of the reduction, which spares the additions
  // that would join the two parts of a whole product. The sum of m and all a[k] must be below R.
  template <class Modulus, int Count, int N>
  GB_INLINE static UInt<N> interleaved_dot(const UInt<N> (&a)[Count], const UInt<N> (&b)[Count]) {
    constexpr UInt<N> m = Modulus::value;
    constexpr auto minus_inverse = static_cast<u32>(Montgomery<Modulus>::minus_inverse);
    EvenOddSum<N> t{};
    repeat<N>([&](auto row) GB_LAMBDA {
      constexpr int i = decltype(row)::value;
      if constexpr (i == 0) {
        set_first_row(t, a[0], b[0][0]);
      } else {
        Ptx ptx;
        t.part[i % 2][i] = ptx.add_cc(t.part[0][i], t.part[1][i]);
        chain<i, 1, true>(ptx, t, a[0], b[0][i]);
        even_chain<i, 0>(t, a[0], b[0][i]);
      }
      repeat<Count - 1>([&](int k) GB_LAMBDA { add_row<i>(t, a[k + 1], b[k + 1][i]); });
      add_row<i>(t, m, t.part[i % 2][i] * minus_inverse);
    });
    return total<N>(t).template slice<N, N>();
  }

 protected:
  // A sum of limb products in two parts: part[0] takes the products that start at an even limb, and
  // part[1] the others. Each product then lands on an aligned register pair, and ptxas fuses its
  // two halves into one IMAD.WIDE (gECC, section 4.1).
  template <int N>
  struct EvenOddSum {
    UInt<2 * N> part[2];
  };

  // Returns low + k m, for the k that makes it a multiple of R. Only the limbs from index N on
  // are meaningful.
  template <class Modulus, int N>
  GB_INLINE static EvenOddSum<N> plus_multiple_of_modulus(const UInt<N>& low) {
    const UInt<N>& m = modulus_data<Modulus>().limbs;
    const auto minus_inverse = static_cast<u32>(modulus_data<Modulus>().minus_inverse);
    EvenOddSum<N> t{{low.template slice<2 * N>(), {}}};
    add_row<0>(t, m, low[0] * minus_inverse);
    repeat<N - 1>([&](auto previous) GB_LAMBDA {
      constexpr int i = decltype(previous)::value + 1;
      // Add the two parts of limb i. Their carry enters the chain that starts one limb up.
      Ptx ptx;
      u32& limb = t.part[i % 2][i];
      limb = ptx.add_cc(limb, t.part[1 - i % 2][i]);
      const u32 factor = limb * minus_inverse;
      chain<i, 1, true>(ptx, t, m, factor);
      even_chain<i, 0>(t, m, factor);
    });
    return t;
  }

  // Sets t, which must be zero, to y * (the limbs of a from First on). No product overlaps another
  // in its part, so none has a carry.
  template <int First = 0, int N>
  GB_INLINE static void set_first_row(EvenOddSum<N>& t, const UInt<N>& a, u32 y) {
    repeat<N - First>([&](int i) GB_LAMBDA {
      const int j = First + i;
      Ptx::mul_wide(t.part[j % 2][j], t.part[j % 2][j + 1], a[j], y);
    });
  }

  // Adds y * (a[First], a[First + 2], ...) to t, shifted left by Row limbs, in one carry chain.
  template <int Row, int First, bool CarryIn = false, int N>
  GB_INLINE static void chain(Ptx& ptx, EvenOddSum<N>& t, const UInt<N>& a, u32 y) {
    UInt<2 * N>& part = t.part[(Row + First) % 2];
    repeat<(N + 1 - First) / 2>([&](int pair) GB_LAMBDA {
      const int j = First + 2 * pair;
      const int k = Row + j;
      part[k] = pair == 0 && !CarryIn ? ptx.mad_lo_cc(a[j], y, part[k])
                                      : ptx.madc_lo_cc(a[j], y, part[k]);
      part[k + 1] = ptx.madc_hi_cc(a[j], y, part[k + 1]);
    });
  }

  // Adds the chain over the even limbs of a, and stores its carry. After this row, the whole sum is
  // below 2^(32 (Row + N + 1)). So that carry fits into the other part's top limb, and the chain
  // over the odd limbs has no carry.
  template <int Row, int First, int N>
  GB_INLINE static void even_chain(EvenOddSum<N>& t, const UInt<N>& a, u32 y) {
    Ptx ptx;
    chain<Row, First>(ptx, t, a, y);
    u32& top = t.part[1 - Row % 2][Row + N];
    top = ptx.addc(top, 0);
  }

  // Adds y * (the limbs of a from First on) to t, shifted left by Row limbs.
  template <int Row, int First = 0, int N>
  GB_INLINE static void add_row(EvenOddSum<N>& t, const UInt<N>& a, u32 y) {
    Ptx ptx;
    chain<Row, First + 1 - First % 2>(ptx, t, a, y);
    if constexpr (First < N - 1) even_chain<Row, First + First % 2>(t, a, y);
  }

  // Adds the two parts of t from limb First on. Each lower limb i is copied from part[i % 2].
  template <int First, int N>
  GB_INLINE static UInt<2 * N> total(const EvenOddSum<N>& t) {
    Ptx ptx;
    UInt<2 * N> r;
    repeat<2 * N>([&](int i) GB_LAMBDA {
      const u32 even = t.part[0][i];
      const u32 odd = t.part[1][i];
      if (i < First) {
        r[i] = t.part[i % 2][i];
      } else {
        r[i] = i == First ? ptx.add_cc(even, odd) : ptx.addc_cc(even, odd);
      }
    });
    return r;
  }
};

}  // namespace gapsbench
