// Defines SM9's group G1, which consists of all points of y^2 = x^3 + 5 over Fq.
#pragma once

#include "gapsbench/curve/equation.hpp"
#include "gapsbench/curve/group.hpp"
#include "gapsbench/curve/sm9_lattices.hpp"

namespace gapsbench::sm9 {

template <class Config>
struct G1 : CurveGroup<Fq<Config>> {
  using F = Fq<Config>;
  using Lattice = GlvLattice;
  using Order = N;

  GB_INLINE static F b() { return F::from_integer(U256::from(5)); }

  // The generator P1 of GM/T 0044.5-2016.
  GB_INLINE static Affine<F> generator() {
    constexpr U256 x = from_hex("93de051d62bf718ff5ed0704487d01d6e1e4086909dc3280e8c4e4817c66dddd");
    constexpr U256 y = from_hex("21fe8dda4f21e607631065125c395bbc1c1c00cbfa6024350c464cd70a3ea616");
    return {F::from_integer(x), F::from_integer(y)};
  }

  // Decodes an untrusted point into p, and returns whether it is a finite member of the group.
  GB_CALL static bool decode_checked(const typename Affine<F>::Bytes& bytes, Affine<F>& p) {
    return decode_on_curve<G1, Q>(bytes, p);
  }

  GB_INLINE static Affine<F> endomorphism(const Affine<F>& p) {
    constexpr U256 factor = beta;
    return {F::multiply_cold(p.x, F{factor}), p.y};
  }

 private:
  static constexpr U256 beta = Montgomery<Q>::from(in_t({18, 18, 9, 1}));  // A cube root of unity.
};

}  // namespace gapsbench::sm9
