// Defines the group of a curve y^2 = x^3 - 3x + b of prime order. The parameter Curve gives the
// moduli Q and N, the coefficient b, and the generator's x and y.
#pragma once

#include "gapsbench/curve/equation.hpp"
#include "gapsbench/curve/formulas/flat_doubling.hpp"
#include "gapsbench/curve/formulas/guess.hpp"
#include "gapsbench/curve/group.hpp"
#include "gapsbench/field/fp.hpp"

namespace gapsbench {

template <class Config>
concept UsesGuessFormulas = Config::formulas == Formulas::guess;

template <class Config>
concept UsesFlatDoubling = Config::formulas == Formulas::flat;

template <class Curve, class Config>
struct PrimeCurve : CurveGroup<Fp<typename Curve::Q, Config>> {
  using Parameters = Curve;
  using F = Fp<typename Curve::Q, Config>;
  using Order = typename Curve::N;
  using Scalar = Fp<Order, Config>;
  static_assert(a_is_minus_three<F>);

  GB_INLINE static void twice(Jacobian<F>& p) {
    if constexpr (UsesGuessFormulas<Config>) {
      p = lean_double<F>(p);
    } else if constexpr (UsesFlatDoubling<Config>) {
      p = flat_double(p);
    } else {
      CurveGroup<F>::twice(p);
    }
  }

  template <class Point>
  GB_INLINE static void add(Jacobian<F>& p, const Point& q) {
    if constexpr (UsesGuessFormulas<Config>) {
      p = lean_add<F>(p, q);
    } else {
      CurveGroup<F>::add(p, q);
    }
  }

  GB_INLINE static Affine<F> generator() {
    constexpr U256 x = F::Constants::from(Curve::x);
    constexpr U256 y = F::Constants::from(Curve::y);
    return {{x}, {y}};
  }

  GB_INLINE static F b() {
    constexpr U256 value = F::Constants::from(Curve::b);
    return {value};
  }

  // Decodes an untrusted point into p, and returns whether it is a finite member of the group.
  GB_INLINE static bool decode_checked(const typename Affine<F>::Bytes& bytes, Affine<F>& p) {
    return decode_on_curve<PrimeCurve, typename Curve::Q>(bytes, p);
  }
};

}  // namespace gapsbench
