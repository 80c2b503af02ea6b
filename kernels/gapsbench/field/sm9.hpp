// Defines SM9's two prime fields: Fq of the coordinates, and Fn modulo the group order N. The curve
// is a BN curve, so both moduli are polynomials in one parameter t (GM/T 0044.5-2016).
#pragma once

#include <initializer_list>

#include "gapsbench/field/fp.hpp"

namespace gapsbench::sm9 {

inline constexpr u64 t = 0x6000'0000'0058'f98a;

// Evaluates a polynomial at t, given its highest coefficient first. A negative result is in two's
// complement.
template <int N = 8>
constexpr UInt<N> in_t(std::initializer_list<int> coefficients) {
  UInt<N> r{};
  for (const int c : coefficients) {
    r = UInt<N>::from(t) * r + (c < 0 ? -UInt<N>::from(-c) : UInt<N>::from(c));
  }
  return r;
}

struct Q {
  static constexpr U256 value = in_t({36, 36, 24, 6, 1});
};

struct N {
  static constexpr U256 value = in_t({36, 36, 18, 6, 1});
};

template <class Config>
using Fq = Fp<Q, Config>;

template <class Config>
using Fn = Fp<N, Config>;

}  // namespace gapsbench::sm9
