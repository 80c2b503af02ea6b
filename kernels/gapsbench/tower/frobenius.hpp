// Derives the constants of the Frobenius maps in SM9's tower, which are all powers of one gamma.
#pragma once

#include "gapsbench/field/sm9.hpp"

namespace gapsbench::sm9 {

// gamma is defined by w^q = gamma w. Since w^12 = u^2 = -2, gamma is (-2)^((q - 1) / 12), a 12th
// root of unity in Fq. It is stored in Montgomery form. The value is written out, since computing
// that power would slow the compilation of every unit that has the tower.
inline constexpr U256 gamma = Montgomery<Q>::from(
    from_hex("3f23ea58e5720bdb843c6cfa9c08674947c5c86e0ddd04eda91d8354377b698b"));

template <int Exponent>
inline constexpr U256 gamma_to = Montgomery<Q>::power(gamma, U256::from(Exponent));

// Returns the coefficient of w^Degree after the q^Power-Frobenius map of x w^Degree, for x in Fq2.
// Degree may be negative.
template <int Power, int Degree, class F2>
GB_INLINE F2 frobenius_coefficient(const F2& x) {
  constexpr int exponent = (Power * Degree % 12 + 12) % 12;
  const F2 mapped = Power % 2 == 1 ? x.conjugate() : x;
  if constexpr (exponent == 0) {
    return mapped;
  } else if constexpr (exponent == 6) {
    return -mapped;
  } else {
    constexpr U256 factor = gamma_to<exponent>;
    return mapped * typename F2::Base{factor};
  }
}

}  // namespace gapsbench::sm9
