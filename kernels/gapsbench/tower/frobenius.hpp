// Derives the constants of the Frobenius maps in a curve's tower, which are all powers of one gamma
// and of its conjugate.
#pragma once

#include "gapsbench/tower/fp2.hpp"

namespace gapsbench {

// An element of Fq2 in Montgomery form, with which the compiler derives constants.
template <class Curve>
struct Fq2Constant {
  using M = Montgomery<BaseModulus<Curve>>;
  using Number = typename M::Number;

  Number c0, c1;

  // Reads the coefficients of u and of 1, in hex.
  static constexpr Fq2Constant parse(std::string_view c1, std::string_view c0) {
    return {M::from(from_hex<M::n>(c0)), M::from(from_hex<M::n>(c1))};
  }

  static constexpr Fq2Constant one() { return {M::one, {}}; }
  static constexpr Fq2Constant xi() { return {M::from_fraction(Curve::xi_minus_u), M::one}; }
  constexpr Fq2Constant conjugate() const { return {c0, M::subtract({}, c1)}; }

  constexpr Fq2Constant operator*(const Fq2Constant& b) const {
    Number first = M::multiply(c0, b.c0);
    if (c1.is_zero() && b.c1.is_zero()) return {first, {}};
    const Number v1 = M::multiply(c1, b.c1);
    const Number all = M::multiply(M::add(c0, c1), M::add(b.c0, b.c1));
    const Number second = M::subtract(M::subtract(all, first), v1);
    for (int i = 0; i > Curve::u_squared; --i) first = M::subtract(first, v1);
    return {first, second};
  }

  constexpr Fq2Constant power(int exponent) const {
    Fq2Constant r = one();
    for (int i = 0; i < exponent; ++i) r = r * *this;
    return r;
  }

  template <class F2>
  GB_INLINE F2 as() const {
    return {typename F2::Base{c0}, typename F2::Base{c1}};
  }
};

// The q^Power-Frobenius map multiplies w^Degree by this constant. Degree may be negative. For the
// map itself and w, the constant is gamma = xi^((q - 1) / 6), whose norm is a sixth root of unity.
template <class Curve, int Power, int Degree>
inline constexpr Fq2Constant<Curve> frobenius_constant = [] {
  if constexpr (Degree < 0) {
    const auto inverse = frobenius_constant<Curve, Power, -Degree>;
    return inverse.conjugate() * (inverse * inverse.conjugate()).power(5);
  } else {
    const auto gamma = Fq2Constant<Curve>::parse(Curve::gamma[0], Curve::gamma[1]);
    auto of_w = gamma;
    for (int i = 1; i < Power; ++i) of_w = of_w.conjugate() * gamma;
    return of_w.power(Degree);
  }
}();

// Returns the coefficient of w^Degree after the q^Power-Frobenius map of x w^Degree, for x in Fq2.
template <int Power, int Degree, class F2>
GB_INLINE F2 frobenius_coefficient(const F2& x) {
  using Constants = typename F2::Base::Constants;
  constexpr auto factor = frobenius_constant<typename F2::Curve, Power, Degree>;
  const F2 mapped = Power % 2 == 1 ? x.conjugate() : x;
  if constexpr (!factor.c1.is_zero()) {
    return mapped * factor.template as<F2>();
  } else if constexpr (factor.c0 == Constants::one) {
    return mapped;
  } else if constexpr (factor.c0 + Constants::one == Constants::modulus) {
    return -mapped;
  } else {
    return mapped * typename F2::Base{factor.c0};
  }
}

}  // namespace gapsbench
