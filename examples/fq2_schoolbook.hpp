// Multiplies in Fq2 by the schoolbook method, as a value of the switch `fq2_mul`:
//
//   gapsbench compare paper paper+fq2_mul=./THIS_FILE --op fq2.mul pairing
//
// F is Fq. F::product does not reduce, so each coefficient takes two products and one reduction.
#pragma once

#include "gapsbench/base/calls.hpp"

struct gapsbench::Fq2Mul::user {
  // Returns (a0 + a1 u)(b0 + b1 u), where u^2 = -2.
  template <class F2, class F>
  GB_INLINE static F2 multiply(const F& a0, const F& a1, const F& b0, const F& b1) {
    return {F::reduce(F::difference(F::product(a0, b0), F::product(a1.twice(), b1))),
            F::reduce(F::difference(F::product(a0, b1), F::product(-a1, b0)))};
  }
};
