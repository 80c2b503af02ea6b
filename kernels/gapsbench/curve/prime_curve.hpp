// Defines the group of a curve y^2 = x^3 - 3x + b of prime order. The parameter Curve gives the
// moduli Q and N, the coefficient b, and the generator's x and y.
#pragma once

#include "gapsbench/curve/equation.hpp"
#include "gapsbench/curve/formulas/flat_doubling.hpp"
#include "gapsbench/curve/formulas/guess.hpp"
#include "gapsbench/curve/group.hpp"
#include "gapsbench/field/fp.hpp"

namespace gapsbench {

// A value of the switch `formulas` has twice(p) and add(p, q), which work in place as a group's do.
template <class Policy, class F>
concept FormulasPolicy = requires(Jacobian<F> p, Affine<F> q) {
  Policy::twice(p);
  Policy::add(p, q);
  Policy::add(p, p);
};

struct Formulas::usual {
  template <class F>
  GB_INLINE static void twice(Jacobian<F>& p) {
    CurveGroup<F>::twice(p);
  }

  template <class F, class Point>
  GB_INLINE static void add(Jacobian<F>& p, const Point& q) {
    CurveGroup<F>::add(p, q);
  }
};

struct Formulas::flat : usual {
  template <class F>
  GB_INLINE static void twice(Jacobian<F>& p) {
    p = flat_double(p);
  }
};

struct Formulas::guess {
  template <class F>
  GB_INLINE static void twice(Jacobian<F>& p) {
    p = lean_double<F>(p);
  }

  template <class F, class Point>
  GB_INLINE static void add(Jacobian<F>& p, const Point& q) {
    p = lean_add<F>(p, q);
  }
};

template <class Curve, class Config>
struct PrimeCurve : CurveGroup<Fp<typename Curve::Q, Config>> {
  using Parameters = Curve;
  using F = Fp<typename Curve::Q, Config>;
  using Order = typename Curve::N;
  using Scalar = Fp<Order, Config>;
  using ForPacks = PrimeCurve<Curve, InPack<Config>>;
  static_assert(a_is_minus_three<F>);
  GB_POLICY(FormulasPolicy, typename Config::formulas, F);

  GB_INLINE static void twice(Jacobian<F>& p) { Config::formulas::twice(p); }

  template <class Point>
  GB_INLINE static void add(Jacobian<F>& p, const Point& q) {
    Config::formulas::add(p, q);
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
