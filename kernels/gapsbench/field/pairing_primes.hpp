// Derives the two prime fields of a pairing curve: Fq of the coordinates, and Fn modulo the groups'
// order N. In a family of curves, both moduli are polynomials in one parameter t.
#pragma once

#include <initializer_list>

#include "gapsbench/field/fp.hpp"

namespace gapsbench {

// These are the keys of variants/curves.yaml, whose comments explain them.
enum class CurveFamily : std::uint8_t { bn, bls12 };
enum class Twist : std::uint8_t { m, d };
enum class GtOrder : std::uint8_t { over_fq6, over_fq4 };

template <class Curve>
concept PairingCurve = requires {
  { Curve::family } -> std::convertible_to<CurveFamily>;
  { Curve::t } -> std::convertible_to<i128>;
  { Curve::b } -> std::convertible_to<int>;
  { Curve::u_squared } -> std::convertible_to<int>;
  { Curve::xi_minus_u } -> std::convertible_to<int>;
  { Curve::twist } -> std::convertible_to<Twist>;
  { Curve::gt_order } -> std::convertible_to<GtOrder>;
  { Curve::g1[1] } -> std::convertible_to<std::string_view>;
  { Curve::gamma[1] } -> std::convertible_to<std::string_view>;
  { Curve::g2[3] } -> std::convertible_to<std::string_view>;
};

template <class Curve>
inline constexpr bool is_bn = Curve::family == CurveFamily::bn;

// Evaluates a polynomial at t, given its highest coefficient first. A negative result is in two's
// complement.
template <class Curve, int N = 8>
constexpr UInt<N> in_t(std::initializer_list<int> coefficients) {
  UInt<N> r{};
  for (const int c : coefficients) r = UInt<N>::from_signed(Curve::t) * r + UInt<N>::from_signed(c);
  return r;
}

template <PairingCurve Curve>
struct GroupOrder {
  static constexpr U256 value =
      is_bn<Curve> ? in_t<Curve>({36, 36, 18, 6, 1}) : in_t<Curve>({1, 0, -1, 0, 1});
};

template <PairingCurve OfCurve>
struct BaseModulus {
  using Curve = OfCurve;

  static constexpr auto value = [] {
    if constexpr (is_bn<Curve>) {
      return in_t<Curve>({36, 36, 24, 6, 1});
    } else {
      const UInt<13> thrice = in_t<Curve, 13>({1, -2, 0, 2, 0, 1, 1});  // (t - 1)^2 N + 3t
      return divide(thrice, UInt<13>::from(3)).quotient.slice<12>();
    }
  }();
};

template <class Curve, class Config>
using Fq = Fp<BaseModulus<Curve>, Config>;

template <class Curve, class Config>
using Fn = Fp<GroupOrder<Curve>, Config>;

}  // namespace gapsbench
