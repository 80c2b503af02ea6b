// Defines a pairing curve's group G1, the points of order N on y^2 = x^3 + b over Fq. On a BN curve
// these are all of its points.
#pragma once

#include "gapsbench/curve/equation.hpp"
#include "gapsbench/curve/group.hpp"
#include "gapsbench/curve/lattices.hpp"

namespace gapsbench {

template <class OfCurve, class Config>
struct G1 : CurveGroup<Fq<OfCurve, Config>> {
  using Curve = OfCurve;
  using F = Fq<Curve, Config>;
  using Lattice = GlvLattice<Curve>;
  using Order = GroupOrder<Curve>;
  using ForPacks = G1<Curve, InPack<Config>>;

  GB_INLINE static F b() {
    constexpr auto value = curve_b;
    return {value};
  }

  GB_INLINE static Affine<F> generator() {
    constexpr auto x = coordinate<0>;
    constexpr auto y = coordinate<1>;
    return {{x}, {y}};
  }

  // Decodes an untrusted point into p, and returns whether it is a finite member of the group.
  GB_CALL static bool decode_checked(const typename Affine<F>::Bytes& bytes, Affine<F>& p)
    requires is_bn<Curve>
  {
    return decode_on_curve<G1, BaseModulus<Curve>>(bytes, p);
  }

  GB_INLINE static Affine<F> endomorphism(const Affine<F>& p) {
    constexpr auto factor = beta;
    return {F::multiply_cold(p.x, F{factor}), p.y};
  }

 private:
  using M = Montgomery<BaseModulus<Curve>>;

  static constexpr auto curve_b = M::from_fraction(Curve::b);
  static constexpr auto beta = M::from_signed(Lattice::beta);
  template <int Which>
  static constexpr auto coordinate = M::from(from_hex<M::n>(Curve::g1[Which]));
};

}  // namespace gapsbench
