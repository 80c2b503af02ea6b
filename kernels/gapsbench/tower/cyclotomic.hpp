// Squares in the cyclotomic subgroup of Fq12, which contains GT. In that subgroup a squaring is
// cheap, and an inverse is just a conjugate.
#pragma once

#include "gapsbench/tower/fp12.hpp"

namespace gapsbench {

// The element a + b w^3 of Fq4.
template <class F2>
struct Fp4 {
  F2 a, b;
};

template <class F2>
GB_CALL Fp4<F2> square_fp4(Arg<F2> a, Arg<F2> b) {
  const F2 v = a * b;
  return {((a + b) * a.plus_xi(b) - v).minus_xi(v), v.twice()};
}

// Returns 3 s - 2 (x - y w^3) for s = (a + b w^3)^2, with four reductions in Fq. If
// times_xi_in_second, the second coefficient of s is first multiplied by xi.
template <class F2>
GB_CALL Fp4<F2> square_fp4_lazily(const F2& a, const F2& b, const F2& x, const F2& y,
                                  bool times_xi_in_second) {
  using Sum = Fp2Sum<F2>;
  [[maybe_unused]] constexpr bool inlined = F2::Config::fq4_square == Fq4Square::inlined;
  if constexpr (F2::by_routines) {
    const Sum aa = Sum::square(a);
    const Sum bb = Sum::square(b);
    const Sum v = Sum::square(a + b) - aa - bb;
    return {aa.plus_xi(bb).template reduce_tripled<-1>(x),
            times_xi_in_second ? v.times_xi().template reduce_tripled<1>(y)
                               : v.template reduce_tripled<1>(y)};
  } else if constexpr (F2::u_squared == -1) {
    // Three squares in this Fq2 cost less than two products.
    const Sum aa = Sum::template square<inlined>(a);
    const Sum bb = Sum::template square<inlined>(b);
    const Sum s = aa.plus_xi(bb);
    const F2 first = ((s - x).twice() + s).template reduce<inlined>();
    const Sum both_squares = aa + bb;
    Sum v = both_squares - Sum::template square<inlined>(a - b);
    if (times_xi_in_second) v = v.times_xi();
    return {first, ((v + y).twice() + v).template reduce<inlined>()};
  } else {
    Sum v = Sum::template product<inlined>(a, b);
    const Sum s = (Sum::template product<inlined>(a - b, a.minus_xi(b)) + v).plus_xi(v);
    const F2 first = ((s - x).twice() + s).template reduce<inlined>();
    if (times_xi_in_second) v = v.times_xi();
    return {first, (v.twice() + v + y).twice().template reduce<inlined>()};
  }
}

// Squares f, which must lie in the cyclotomic subgroup (Granger and Scott, "Faster squaring in the
// cyclotomic subgroup of sixth degree extensions", 2010). With f = A + B w + C w^2 over Fq4, and '
// for the conjugate there:
//
//   f^2 = (3 A^2 - 2 A') + (3 w^3 C^2 + 2 B') w + (3 B^2 - 2 C') w^2
//
// The new B and C do not depend on A, so a Compressed squaring leaves A out.
template <bool Compressed = false, class F2>
GB_CALL void cyclotomic_square(Fp12<F2>& f) {
  if constexpr (F2::Config::fq6_mul::reduces_lazily) {
    if constexpr (!Compressed) {
      const Fp4<F2> aa = square_fp4_lazily(f.c0.c0, f.c1.c1, f.c0.c0, f.c1.c1, false);
      f.c0.c0 = aa.a;
      f.c1.c1 = aa.b;
    }
    const Fp4<F2> bb = square_fp4_lazily(f.c1.c0, f.c0.c2, f.c0.c1, f.c1.c2, false);
    const Fp4<F2> cc = square_fp4_lazily(f.c0.c1, f.c1.c2, f.c0.c2, f.c1.c0, true);
    f.c0.c1 = bb.a;
    f.c1.c2 = bb.b;
    f.c0.c2 = cc.a;
    f.c1.c0 = cc.b;
  } else {
    const auto minus = [](const F2& s, const F2& x) GB_LAMBDA { return (s - x).twice() + s; };
    const auto plus = [](const F2& s, const F2& x) GB_LAMBDA { return (s + x).twice() + s; };
    if constexpr (!Compressed) {
      const Fp4<F2> aa = square_fp4<F2>(f.c0.c0, f.c1.c1);
      f.c0.c0 = minus(aa.a, f.c0.c0);
      f.c1.c1 = plus(aa.b, f.c1.c1);
    }
    const Fp4<F2> bb = square_fp4<F2>(f.c1.c0, f.c0.c2);
    const Fp4<F2> cc = square_fp4<F2>(f.c0.c1, f.c1.c2);
    f.c1.c0 = plus(cc.b.times_xi(), f.c1.c0);
    f.c0.c2 = minus(cc.a, f.c0.c2);
    f.c0.c1 = minus(bb.a, f.c0.c1);
    f.c1.c2 = plus(bb.b, f.c1.c2);
  }
}

// Recovers A after compressed squarings, with one inversion. The names g1 to g5 are those of
// Karabina, "Squaring in cyclotomic subgroups", 2013. If g2 and g3 are both zero, f is 1, and the
// formula gives that too, since the inverse of zero is zero.
template <class F2>
GB_CALL void decompress(Fp12<F2>& f) {
  const F2& g2 = f.c1.c0;
  const F2& g3 = f.c0.c2;
  const F2& g4 = f.c0.c1;
  const F2& g5 = f.c1.c2;
  const F2 g44 = g4.square();
  const F2 usual = ((g44 - g3).twice() + g44).plus_xi(g5.square());
  const F2 special = (g4 * g5).twice();
  // No call comes between the test and its uses: a flag that outlives a call leaves the called
  // function a predicate register less for its carries.
  const Flag<F2> g2_is_zero = g2.is_zero();
  const F2 numerator = select(g2_is_zero, special, usual);
  const F2 g1 = numerator * select(g2_is_zero, g3, g2.twice().twice()).inverse();
  const F2 g34 = g3 * g4;
  f.c0.c0 = F2::one().plus_xi((g1.square() - g34).twice() + g2 * g5 - g34);
  f.c1.c1 = g1;
}

}  // namespace gapsbench
