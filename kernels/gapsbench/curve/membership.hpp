// Tests whether a decoded value belongs to its group. With `addition=complete`, no test branches on
// the value.
#pragma once

#include "gapsbench/curve/equation.hpp"
#include "gapsbench/tower/fp12.hpp"

namespace gapsbench {

// The Frobenius map acts on G2 and GT as this scalar, q - N = 6t^2, which has half the bits of N.
// An element on which it does so has an order that divides N: in GT, since f^q = f^(q - N); and on
// the twist, since the map's characteristic polynomial x^2 - (6t^2 + 1)x + q has the value N there.
template <class Curve>
  requires is_bn<Curve>
struct FrobeniusEigenvalue {
  static constexpr U256 value = in_t<Curve>({6, 0, 0});
  static constexpr int bits = value.bit_length();
};

// Calls twice() for each bit of the eigenvalue from the top down, and add() after each set bit.
template <class Curve, class Twice, class Add>
GB_INLINE void walk_eigenvalue(const Twice& twice, const Add& add) {
  static constexpr U256 value = FrobeniusEigenvalue<Curve>::value;
  GB_ROLLED
  for (int i = FrobeniusEigenvalue<Curve>::bits - 2; i >= 0; --i) {
    twice();
    if (value.bit(i) != 0) add();
  }
}

// Infinity is a member. Each curve over Fq has prime order, so all of its points are members.
template <class G, class F>
GB_INLINE bool is_member(const Affine<F>& p) {
  const bool is_point = either(both(p.x.is_zero(), p.y.is_zero()), is_on_curve<G>(p));
  if constexpr (sizeof(F) == sizeof(U256)) {
    return is_point;
  } else {
    Jacobian<F> sum = G::lift(p);
    walk_eigenvalue<typename G::Curve>([&]() GB_LAMBDA { G::twice(sum); },
                                       [&]() GB_LAMBDA { G::add(sum, p); });
    G::add(sum, G::negated_if(true, G::endomorphism(p)));
    return both(is_point, sum.is_infinity());
  }
}

// This uses plain squarings, since cyclotomic ones are wrong outside the cyclotomic subgroup.
template <class G, class F2>
GB_INLINE bool is_member(const Fp12<F2>& f) {
  Fp12<F2> power = f;
  walk_eigenvalue<typename G::Curve>([&]() GB_LAMBDA { power.square(); },
                                     [&]() GB_LAMBDA { power *= f; });
  Fp12<F2> image = f;
  image.frobenius();
  return both(power == image, !(f == Fp12<F2>{}));
}

}  // namespace gapsbench
