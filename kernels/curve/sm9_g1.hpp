// G1: all points of y^2 = x^3 + 5 over Fq.
#pragma once

#include "curve/group.hpp"
#include "curve/sm9_lattices.hpp"

namespace gapsbench::sm9 {

template <class Config>
struct G1 : CurveGroup<Fq<Config>> {
  using F = Fq<Config>;
  using Lattice = GlvLattice;
  using Order = N;

  GB_INLINE static F b() { return F::from_integer(U256::from(5)); }

  GB_INLINE static Affine<F> endomorphism(const Affine<F>& p) {
    constexpr U256 factor = beta;
    return {F::multiply_cold(p.x, F{factor}), p.y};
  }

 private:
  static constexpr U256 beta = Montgomery<Q>::from(in_t({18, 18, 9, 1}));  // A cube root of unity.
};

}  // namespace gapsbench::sm9
