// Multiplies the Miller loop's value by a line, with 16 products in Fq2, as a value of the switch
// `sparse_mul`:
//
//   gapsbench compare paper paper+sparse_mul=./THIS_FILE --op miller pairing
//
// f is f.c0 + f.c1 w with w^2 = v, and each half is c0 + c1 v + c2 v^2. The line is a + b v + c v w
// on a twist of type M, such as SM9's and BLS12-381's, and a + b w + c v w on one of type D, such
// as BN254's. Under `best`, small batches run in teams of lanes, which do not use this switch.
#pragma once

#include "gapsbench/pairing/line.hpp"

struct gapsbench::SparseMul::user {
  template <class F2>
  GB_CALL static void multiply(Fp12<F2>& f, const Line<F2>& l) {
    const Fp6<F2> low = times_even_half(f.c0, l).plus_v(times_odd_half(f.c1, l));
    f.c1 = times_even_half(f.c1, l) + times_odd_half(f.c0, l);
    f.c0 = low;
  }

  // A step that also adds has two lines.
  template <class F2>
  GB_INLINE static void multiply(Fp12<F2>& f, const Line<F2>& l, const Line<F2>& m) {
    multiply(f, l);
    multiply(f, m);
  }

  template <class F2>
  GB_INLINE static Fp6<F2> times_even_half(const Fp6<F2>& x, const Line<F2>& l) {
    if (Line<F2>::on_m_twist) return x.times_sparse(l.a, l.b);
    return {x.c0 * l.a, x.c1 * l.a, x.c2 * l.a};
  }

  template <class F2>
  GB_INLINE static Fp6<F2> times_odd_half(const Fp6<F2>& x, const Line<F2>& l) {
    if (Line<F2>::on_m_twist) return {(x.c2 * l.c).times_xi(), x.c0 * l.c, x.c1 * l.c};
    return x.times_sparse(l.b, l.c);
  }
};
