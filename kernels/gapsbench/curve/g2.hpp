// Defines a pairing curve's group G2, the points of order N on the twist y^2 = x^3 + b' over Fq2.
// b' is b xi on a twist of type M, and b / xi on one of type D.
#pragma once

#include "gapsbench/curve/group.hpp"
#include "gapsbench/curve/lattices.hpp"
#include "gapsbench/tower/fp2_sum.hpp"
#include "gapsbench/tower/frobenius.hpp"

namespace gapsbench {

// Factor times the twist's coefficient b'. The inverse of xi is its conjugate over its norm.
template <class Curve, int Factor = 1>
inline constexpr Fq2Constant<Curve> twist_b = [] {
  using Constant = Fq2Constant<Curve>;
  const bool is_m = Curve::twist == Twist::m;
  const int norm = Curve::xi_minus_u * Curve::xi_minus_u - Curve::u_squared;
  const Constant scale{Constant::M::from_fraction(Factor * Curve::b, is_m ? 1 : norm), {}};
  return scale * (is_m ? Constant::xi() : Constant::xi().conjugate());
}();

// Returns 3 b' x.
template <class F2>
GB_INLINE F2 times_3b(const F2& x) {
  using Curve = typename F2::Curve;
  if constexpr (Curve::twist == Twist::m) {
    return times<3 * Curve::b>(x).times_xi();
  } else {
    constexpr auto factor = twist_b<Curve, 3>;
    return x * factor.template as<F2>();
  }
}

// Untwists p, applies the q^Power-Frobenius map, and twists the result back. Untwisting gives
// (x / w^2, y / w^3) for type M, and (x w^2, y w^3) for type D.
template <int Power, class F2>
GB_INLINE Affine<F2> twisted_frobenius(const Affine<F2>& p) {
  constexpr int sign = F2::Curve::twist == Twist::m ? -1 : 1;
  return {frobenius_coefficient<Power, 2 * sign>(p.x), frobenius_coefficient<Power, 3 * sign>(p.y)};
}

template <class OfCurve, class Config>
struct G2 : CurveGroup<Fq2<OfCurve, Config>> {
  using Curve = OfCurve;
  using F = Fq2<Curve, Config>;
  using Lattice = GlsLattice<Curve>;
  using Order = GroupOrder<Curve>;
  using ForPacks = G2<Curve, InPack<Config>>;

  GB_INLINE static F b() {
    constexpr auto value = twist_b<Curve>;
    return value.template as<F>();
  }

  GB_INLINE static Affine<F> generator() {
    constexpr auto x = coordinate<0>;
    constexpr auto y = coordinate<1>;
    return {x.template as<F>(), y.template as<F>()};
  }

  GB_INLINE static Affine<F> endomorphism(const Affine<F>& p) { return twisted_frobenius<1>(p); }

 private:
  template <int Which>
  static constexpr auto coordinate =
      Fq2Constant<Curve>::parse(Curve::g2[2 * Which], Curve::g2[2 * Which + 1]);
};

}  // namespace gapsbench
