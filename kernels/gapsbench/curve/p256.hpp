// Defines the curve P-256 (FIPS 186-4, D.1.2.3).
#pragma once

#include "gapsbench/curve/prime_curve.hpp"
#include "gapsbench/field/p256.hpp"

namespace gapsbench {

template <class Config>
inline constexpr bool a_is_minus_three<Fp<p256::Q, Config>> = true;

namespace p256 {

struct Parameters {
  using Q = p256::Q;
  using N = p256::N;
  static constexpr U256 b =
      from_hex("5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b");
  static constexpr U256 x =
      from_hex("6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296");
  static constexpr U256 y =
      from_hex("4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5");
};

template <class Config>
using Curve = PrimeCurve<Parameters, Config>;

}  // namespace p256
}  // namespace gapsbench
