// Inverts in a prime field by Fermat's little theorem, one bit at a time, as a value of the switch
// `inverse`:
//
//   gapsbench compare best best+inverse=./THIS_FILE --op g1.mul_fixed sm9.sign_keygen
//
// F may be any of the prime fields. Its member `limbs` holds a 2^256 mod m, in eight 32-bit limbs.
#pragma once

#include "gapsbench/base/uint.hpp"

struct gapsbench::Inverse::user {
  // Returns 1 / a, or zero for zero.
  template <class F>
  GB_INLINE static F invert(const F& a) {
    static constexpr U256 exponent = F::Constants::modulus - U256::from(2);
    F power = a;
    GB_ROLLED
    for (int i = 254; i >= 0; --i) {
      power = power.square();
      if (exponent.bit(i) != 0) power = power * a;
    }
    return power;
  }
};
