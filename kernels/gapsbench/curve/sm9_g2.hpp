// Defines SM9's group G2, which consists of the points of order N on the twist y^2 = x^3 + 5u over
// Fq2.
#pragma once

#include "gapsbench/curve/group.hpp"
#include "gapsbench/curve/sm9_lattices.hpp"
#include "gapsbench/tower/fp2.hpp"
#include "gapsbench/tower/frobenius.hpp"

namespace gapsbench::sm9 {

// Untwists p to (x / w^2, y / w^3), applies the q^Power-Frobenius map, and twists the result back.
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

  // The generator P2 of GM/T 0044.5-2016.
  GB_INLINE static Affine<F> generator() {
    constexpr U256 x1 =
        from_hex("85aef3d078640c98597b6027b441a01ff1dd2c190f5e93c454806c11d8806141");
    constexpr U256 x0 =
        from_hex("3722755292130b08d2aab97fd34ec120ee265948d19c17abf9b7213baf82d65b");
    constexpr U256 y1 =
        from_hex("17509b092e845c1266ba0d262cbee6ed0736a96fa347c8bd856dc76b84ebeb96");
    constexpr U256 y0 =
        from_hex("a7cf28d519be3da65f3170153d278ff247efba98a71a08116215bba5c999a7c7");
    using Base = Fq<Config>;
    return {{Base::from_integer(x0), Base::from_integer(x1)},
            {Base::from_integer(y0), Base::from_integer(y1)}};
  }

  GB_INLINE static Affine<F> endomorphism(const Affine<F>& p) { return twisted_frobenius<1>(p); }
};

}  // namespace gapsbench::sm9
