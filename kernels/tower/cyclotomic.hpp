// The cyclotomic subgroup of Fq12, which holds GT: its squarings are cheap and its inverses free.
#pragma once

#include "base/digits.hpp"
#include "tower/fp12.hpp"

namespace gapsbench {

// a + b w^3, an element of Fq4.
template <class F2>
struct Fp4 {
  F2 a, b;
};

template <class F2>
GB_CALL Fp4<F2> square_fp4(Arg<F2> a, Arg<F2> b) {
  const F2 v = a * b;
  return {((a + b) * a.plus_xi(b) - v).minus_xi(v), v.twice()};
}

// Granger and Scott, "Faster squaring in the cyclotomic subgroup of sixth degree extensions",
// 2010. With f = A + B w + C w^2 over Fq4, and ' the conjugate there:
//   f^2 = (3 A^2 - 2 A') + (3 w^3 C^2 + 2 B') w + (3 B^2 - 2 C') w^2
template <class F2>
GB_CALL void cyclotomic_square(Fp12<F2>& f) {
  const auto minus = [](const F2& s, const F2& x) GB_LAMBDA { return (s - x).twice() + s; };
  const auto plus = [](const F2& s, const F2& x) GB_LAMBDA { return (s + x).twice() + s; };
  const Fp4<F2> aa = square_fp4<F2>(f.c0.c0, f.c1.c1);
  f.c0.c0 = minus(aa.a, f.c0.c0);
  f.c1.c1 = plus(aa.b, f.c1.c1);
  const Fp4<F2> bb = square_fp4<F2>(f.c1.c0, f.c0.c2);
  const Fp4<F2> cc = square_fp4<F2>(f.c0.c1, f.c1.c2);
  f.c1.c0 = plus(cc.b.times_xi(), f.c1.c0);
  f.c0.c2 = minus(cc.a, f.c0.c2);
  f.c0.c1 = minus(bb.a, f.c0.c1);
  f.c1.c2 = plus(bb.b, f.c1.c2);
}

// f = f^e for the public constant whose Digits are Exponent::value.
template <class Exponent, class F12>
GB_CALL void cyclotomic_power(F12& f) {
  F12 base = f;
  int sign = 1;
  walk_digits<Exponent, F12::Config::unroll == Unroll::loops>([&](int digit) GB_LAMBDA {
    cyclotomic_square(f);
    if (digit == -sign) {
      base.conjugate();
      sign = digit;
    }
    if (digit != 0) f *= base;
  });
}

}  // namespace gapsbench
