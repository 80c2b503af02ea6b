// Defines the values of the switch `final_exp`, which compute the hard part of the final
// exponentiation. A BN curve has three addition chains for it, and a BLS12 curve has one.
#pragma once

#include "gapsbench/pairing/bn_hard_parts.hpp"

namespace gapsbench {

// hard_part(f) raises f, which must lie in the cyclotomic subgroup, to the power (q^4 - q^2 + 1) /
// N.
template <class Policy, class F12>
concept FinalExpPolicy = requires(F12 f) { Policy::hard_part(f); };

// Raises f to the power (t + B) / Divisor, by square-and-multiply if Binary, and otherwise as the
// switch `t_power` says.
template <bool Binary, int B = 0, int Divisor = 1, class F12>
GB_INLINE void raise_linear(F12& f) {
  if constexpr (Binary) {
    raise_binary_over<Divisor, 1, B>(f);
  } else {
    raise<1, B, Divisor>(f);
  }
}

// On a BLS12 curve the exponent is ((t - 1)^2 / 3)(t + q)(t^2 + q^2 - 1) + 1 (Hayashida, Hayasaka
// and Teruya, 2020). Most libraries leave out the division by 3, and so compute the pairing's cube.
template <bool Binary, bool Cubed = false, class F12>
GB_INLINE void bls12_hard_part(F12& f) {
  F12 a = f;
  if constexpr (Cubed) {
    cyclotomic_square(f);
    f *= a;
  }
  raise_linear<Binary, -1, Cubed ? 1 : 3>(a);
  raise_linear<Binary, -1>(a);

  F12 b = a;
  raise_linear<Binary>(b);
  a.frobenius();
  a *= b;

  b = a;
  b.conjugate();
  f *= b;
  b = a;
  b.template frobenius<2>();
  f *= b;
  raise_linear<Binary>(a);
  raise_linear<Binary>(a);
  f *= a;
}

struct FinalExp::basic {
  template <class F12>
  GB_INLINE static void hard_part(F12& f) {
    if constexpr (is_bn<typename F12::Curve>) {
      bn_hard_part_basic(f);
    } else {
      bls12_hard_part<true>(f);
    }
  }
};

struct FinalExp::scott {
  template <class F12>
  GB_INLINE static void hard_part(F12& f) {
    if constexpr (is_bn<typename F12::Curve>) {
      bn_hard_part_scott(f);
    } else {
      bls12_hard_part<false>(f);
    }
  }
};

struct FinalExp::xie {
  template <class F12>
  GB_INLINE static void hard_part(F12& f) {
    if constexpr (is_bn<typename F12::Curve>) {
      bn_hard_part_xie(f);
    } else {
      bls12_hard_part<false>(f);
    }
  }
};

}  // namespace gapsbench
