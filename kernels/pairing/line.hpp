// The value of a line at P, and its products (GAPS, Algorithm 2).
#pragma once

#include "tower/fp12.hpp"

namespace gapsbench {

// a + b v + c v w: half of an Fq12 element. Factors in a subfield are dropped, since the final
// exponentiation sends them to 1.
template <class F2>
struct Line {
  F2 a, b, c;

  GB_INLINE Fp12<F2> dense() const { return {{a, b, {}}, {{}, c, {}}}; }
};

// f *= l in 13 Fq2 products, for 18.
template <class F2>
GB_CALL void multiply_sparse(Fp12<F2>& f, const Line<F2>& l) {
  const Fp6<F2> v1{(f.c1.c2 * l.c).times_xi(), f.c1.c0 * l.c, f.c1.c1 * l.c};
  f.c1 = (f.c0 + f.c1).times_sparse(l.a, l.b + l.c) - v1;
  const Fp6<F2> v0 = f.c0.times_sparse(l.a, l.b);
  f.c0 = v0.plus_v(v1);
  f.c1 = f.c1 - v0;
}

// l m in 6 Fq2 products.
template <class F2>
GB_CALL Fp12<F2> multiply_lines(const Line<F2>& l, const Line<F2>& m) {
  const F2 aa = l.a * m.a;
  const F2 bb = l.b * m.b;
  const F2 cc = l.c * m.c;
  return {{aa.plus_xi(cc), (l.a + l.b) * (m.a + m.b) - aa - bb, bb},
          {{}, (l.a + l.c) * (m.a + m.c) - aa - cc, (l.b + l.c) * (m.b + m.c) - bb - cc}};
}

}  // namespace gapsbench
