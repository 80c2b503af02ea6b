// Inverts in a prime field by Fermat's little theorem, one bit at a time, as a value of the switch
// `inverse`:
//
//   gapsbench compare best best+inverse=./THIS_FILE --op g1.mul_fixed sm9.sign_keygen
//
// F may be any of the prime fields. Its member `limbs` holds a R mod m, in 32-bit limbs.
#pragma once

#include "gapsbench/base/uint.hpp"

struct gapsbench::Inverse::user {
  // Returns 1 / a, or zero for zero.
  template <class F>
  GB_INLINE static F invert(const F& a) {
    static constexpr auto exponent = F::Constants::modulus - F::Integer::from(2);
    constexpr int top_bit = exponent.bit_length() - 1;
    F power = a;
    GB_ROLLED
    for (int i = top_bit - 1; i >= 0; --i) {
      power = power.square();
      if (exponent.bit(i) != 0) power = power * a;
    }
    return power;
  }
};
