// Multiplies the Miller loop's value by a line, with 16 products in Fq2, as a value of the switch
// `sparse_mul`:
//
//   gapsbench compare paper paper+sparse_mul=./THIS_FILE --op miller pairing
//
// f is f.c0 + f.c1 w with w^2 = v, and each half is c0 + c1 v + c2 v^2. The line is a + b v + c v
// w. Under `best`, small batches run in teams of lanes, which do not use this switch.
#pragma once

#include "gapsbench/pairing/line.hpp"

struct gapsbench::SparseMul::user {
  template <class F2>
  GB_CALL static void multiply(Fp12<F2>& f, const Line<F2>& l) {
    const Fp6<F2> low = f.c0.times_sparse(l.a, l.b).plus_v(times_c_v(f.c1, l.c));
    f.c1 = f.c1.times_sparse(l.a, l.b) + times_c_v(f.c0, l.c);
    f.c0 = low;
  }

  // A step that also adds has two lines.
  template <class F2>
  GB_INLINE static void multiply(Fp12<F2>& f, const Line<F2>& l, const Line<F2>& m) {
    multiply(f, l);
    multiply(f, m);
  }

  template <class F2>
  GB_INLINE static Fp6<F2> times_c_v(const Fp6<F2>& x, const F2& c) {
    return {(x.c2 * c).times_xi(), x.c0 * c, x.c1 * c};
  }
};
