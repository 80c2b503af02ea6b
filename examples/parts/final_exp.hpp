// Computes the hard part of the final exponentiation from the exponent's digits in base q, as a
// value of the switch `final_exp`:
//
//   gapsbench compare paper paper+final_exp=./THIS_FILE --op final_exp pairing
//
// On a BN curve, the exponent (q^4 - q^2 + 1) / N is q^3 + (6t^2 + 1) q^2
// - (36t^3 + 18t^2 + 12t - 1) q - (36t^3 + 30t^2 + 18t + 2). In the cyclotomic subgroup, the
// conjugate is the inverse.
#pragma once

#include "gapsbench/pairing/hard_parts.hpp"

struct gapsbench::FinalExp::user {
  template <class F12>
  GB_INLINE static void hard_part(F12& f) {
    static_assert(is_bn<typename F12::Curve>, "this chain is for BN curves, such as SM9 and BN254");
    const F12 base = f;
    f.frobenius();
    f *= power<6, 0, 1>(base);
    f.frobenius();
    F12 factor = power<36, 18, 12, -1>(base);
    factor.conjugate();
    f *= factor;
    f.frobenius();
    factor = power<36, 30, 18, 2>(base);
    factor.conjugate();
    f *= factor;
  }

  // Raises f to the polynomial in t that has these coefficients, the highest first.
  template <int... Coefficients, class F12>
  GB_INLINE static F12 power(const F12& f) {
    F12 result = f;
    raise_binary<Coefficients...>(result);
    return result;
  }
};
