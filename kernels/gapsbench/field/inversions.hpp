// Defines the values of the switch `inverse`, which are the methods of inversion in a prime field.
#pragma once

#include "gapsbench/config/switches.hpp"
#include "gapsbench/field/divsteps.hpp"

namespace gapsbench {

// invert(a) returns 1 / a, or zero for zero, without a branch on a.
template <class Policy, class F>
concept InversePolicy = requires(F a) {
  { Policy::invert(a) } -> std::same_as<F>;
};

// Inverts by Fermat's little theorem, as a^(m - 2), taking four bits of the public exponent at a
// time.
struct Inverse::fermat {
  template <class F>
  GB_INLINE static F invert(const F& a) {
    static constexpr auto exponent = F::Constants::modulus - F::Constants::Number::from(2);
    constexpr int top = (exponent.bit_length() - 1) / 4 * 4;
    F powers[16] = {F::one()};
    GB_ROLLED
    for (int i = 1; i < 16; ++i) powers[i] = F::multiply_cold(powers[i - 1], a);
    F r = powers[exponent.bits(top, 4)];
    GB_ROLLED
    for (int i = top - 1; i >= 0; --i) {
      r = r.square();
      if (i % 4 == 0) r = F::multiply_cold(r, powers[exponent.bits(i, 4)]);
    }
    return r;
  }
};

struct Inverse::divsteps {
  template <class F>
  GB_INLINE static F invert(const F& a) {
    constexpr auto r_squared = F::Constants::r_squared;
    return {Divsteps<typename F::Prime>::divide(r_squared, a.limbs)};
  }
};

}  // namespace gapsbench
