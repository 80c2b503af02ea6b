// Defines three addition chains for the hard part of a BN curve's final exponentiation. Each raises
// f, which must lie in the cyclotomic subgroup, to the power (q^4 - q^2 + 1) / N.
#pragma once

#include "gapsbench/pairing/powers.hpp"

namespace gapsbench {

// The hard part of Devegili, Scott and Dahab, 2007, by square-and-multiply.
// With a = f^-(6t + 5) and b = a^(q + 1), the result is
//   f^(q^3) (b f^(2q) f^(q^2))^(6t^2 + 1) b f^(9 (q + 1)) a f^4
template <class F12>
GB_INLINE void bn_hard_part_basic(F12& f) {
  F12 a = f;
  raise_binary<6, 5>(a);
  a.conjugate();
  F12 b = a;
  b.frobenius();
  b *= a;
  a *= b;

  F12 image = f;
  image.frobenius();
  F12 nine = image;
  nine *= f;
  raise_binary<9>(nine);
  a *= nine;

  F12 squared = image;
  cyclotomic_square(squared);
  b *= squared;
  image.frobenius();
  b *= image;
  raise_binary<6, 0, 1>(b);
  image.frobenius();

  raise_binary<4>(f);
  f *= a;
  f *= b;
  f *= image;
}

// The hard part of Scott, Benger, Charlemagne, Dominguez Perez and Kachisa, 2009: three powers of
// t, then an addition chain for y0 y1^2 y2^6 y3^12 y4^18 y5^30 y6^36. The chain runs on the
// inverses of the y, since five of the seven are inverses themselves.
template <class F12>
GB_INLINE void bn_hard_part_scott(F12& f) {
  F12 ft = f;
  raise<1, 0>(ft);
  F12 ftt = ft;
  raise<1, 0>(ftt);
  F12 t0 = ftt;
  raise<1, 0>(t0);

  F12 y = t0;
  y.frobenius();
  t0 *= y;  // y6
  cyclotomic_square(t0);
  t0 *= ftt;  // y5
  y = ftt;
  y.frobenius();
  t0 *= y;
  t0 *= ft;  // y4 = ft y

  F12& t1 = ft;
  t1.frobenius();  // y3
  t1 *= ftt;
  t1 *= t0;
  y.frobenius();
  y.conjugate();  // y2
  t0 *= y;
  cyclotomic_square(t1);
  t1 *= t0;
  cyclotomic_square(t1);

  t0 = t1;
  t0 *= f;  // y1
  cyclotomic_square(t0);
  t0 *= t1;
  t0.conjugate();

  f.frobenius();  // y0 = f^q f^(q^2) f^(q^3), not inverted.
  y = f;
  y.frobenius();
  f *= y;
  y.frobenius();
  f *= y;
  f *= t0;
}

// The hard part of Xie et al., section 4.2, which writes the exponent as l0 + l1 q + l2 q^2 + q^3
// and takes powers of 6t, t and 6t + 3. Their figure of the addition chain was not available, so
// the rest of the chain is our own.
template <class F12>
GB_INLINE void bn_hard_part_xie(F12& f) {
  F12 a = f;
  raise<6, 0>(a);
  F12 l2 = a;
  raise<1, 0>(l2);
  F12 l1 = l2;
  raise<6, 3>(l1);
  l2 *= f;  // 6t^2 + 1

  F12 l0 = a;
  cyclotomic_square(a);
  l1 *= a;  // 36t^3 + 18t^2 + 12t
  l0 *= l1;
  a = l2;
  cyclotomic_square(a);
  l0 *= a;
  l0.conjugate();  // -36t^3 - 30t^2 - 18t - 2
  l1.conjugate();
  l1 *= f;

  f.frobenius();
  f *= l2;
  f.frobenius();
  f *= l1;
  f.frobenius();
  f *= l0;
}

}  // namespace gapsbench
