// Defines SM2's recommended curve (GB/T 32918.5-2017).
#pragma once

#include "gapsbench/curve/prime_curve.hpp"
#include "gapsbench/field/sm2.hpp"

namespace gapsbench {

template <class Config>
inline constexpr bool a_is_minus_three<Fp<sm2::Q, Config>> = true;

namespace sm2 {

struct Parameters {
  using Q = sm2::Q;
  using N = sm2::N;
  static constexpr U256 b =
      from_hex("28e9fa9e9d9f5e344d5a9e4bcf6509a7f39789f515ab8f92ddbcbd414d940e93");
  static constexpr U256 x =
      from_hex("32c4ae2c1f1981195f9904466a39c9948fe30bbff2660be1715a4589334c74c7");
  static constexpr U256 y =
      from_hex("bc3736a2f4f6779c59bdcee36b692153d0a9877cc62a474002df32e52139f0a0");
};

template <class Config>
using Curve = PrimeCurve<Parameters, Config>;

}  // namespace sm2
}  // namespace gapsbench
