// G2: the points of order N on the twist y^2 = x^3 + 5u over Fq2.
#pragma once

#include "curve/group.hpp"
#include "curve/sm9_lattices.hpp"
#include "tower/fp2.hpp"
#include "tower/frobenius.hpp"

namespace gapsbench::sm9 {

// Untwist to (x / w^2, y / w^3), apply the q^Power-Frobenius, and twist again.
template <int Power, class F2>
GB_INLINE Affine<F2> twisted_frobenius(const Affine<F2>& p) {
  return {frobenius_coefficient<Power, -2>(p.x), frobenius_coefficient<Power, -3>(p.y)};
}

template <class Config>
struct G2 : CurveGroup<Fp2<Fq<Config>>> {
  using F = Fp2<Fq<Config>>;
  using Lattice = GlsLattice;
  using Order = N;

  GB_INLINE static F b() { return F::one().times_xi() * Fq<Config>::from_integer(U256::from(5)); }

  GB_INLINE static Affine<F> endomorphism(const Affine<F>& p) { return twisted_frobenius<1>(p); }
};

}  // namespace gapsbench::sm9
