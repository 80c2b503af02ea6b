// Raises an element of the cyclotomic subgroup to the public exponents of the final exponentiation.
#pragma once

#include <bit>

#include "gapsbench/base/digits.hpp"
#include "gapsbench/base/lockstep.hpp"
#include "gapsbench/tower/cyclotomic.hpp"

namespace gapsbench {

// Raises f to the constant whose Digits are Exponent::value.
template <class Exponent, class F12>
GB_CALL void power_by_digits(F12& f) {
  F12 base = f;
  int sign = 1;
  walk_digits<Exponent, F12::Config::unroll == Unroll::loops>([&](int digit) GB_LAMBDA {
    cyclotomic_square(f);
    if (digit == -sign) {
      base.conjugate();
      sign = digit;
    }
    if (digit != 0) {
      lockstep_barrier<typename F12::Config>();
      f *= base;
    }
  });
}

// An exponent as a sum of six terms +-odd[index] 2^position, from the top down, of which the first
// is positive. odd[0] is 1, and each next odd number is larger by a power of two. A power therefore
// takes seven products: two for the table, and five for the terms.
struct Windows {
  struct Term {
    int position, sign, index;
  };

  int odd[3];
  Term term[6];

  constexpr U256 value() const {
    U256 sum{};
    for (const auto& [position, sign, index] : term) {
      U256 x = U256::from(odd[index]);
      for (int i = 0; i < position; ++i) x = x + x;
      sum = sign > 0 ? sum + x : sum - x;
    }
    return sum;
  }
};

// Squares f `count` times. Compressed squarings cost a third less, which pays for the inversion
// that decompression needs only in a long run.
template <bool Compressed, class F12>
GB_CALL void square_repeatedly(F12& f, int count) {
  if constexpr (Compressed && requires { decompress(f); }) {
    if (count >= 32) {
      GB_ROLLED
      for (int i = 0; i < count; ++i) cyclotomic_square<true>(f);
      decompress(f);
      return;
    }
  }
  GB_ROLLED
  for (int i = 0; i < count; ++i) cyclotomic_square(f);
}

// Raises f to the constant whose Windows are Exponent::windows.
template <class Exponent, bool Compressed, class F12>
GB_CALL void power_by_windows(F12& f) {
  static constexpr Windows e = Exponent::windows;
  F12 odd[3] = {f, f, f};
  repeat<2>([&](auto i) GB_LAMBDA {
    constexpr int k = decltype(i)::value;
    constexpr unsigned gap = Exponent::windows.odd[k + 1] - Exponent::windows.odd[k];
    constexpr int squarings = std::countr_zero(gap);
    static_assert(gap == 1U << squarings);
    square_repeatedly<Compressed>(odd[k + 1], squarings);
    lockstep_barrier<typename F12::Config>();
    odd[k + 1] *= odd[k];
  });

  // While the terms are negative, f holds the inverse.
  f = odd[e.term[0].index];
  GB_ROLLED
  for (int i = 1; i < 6; ++i) {
    square_repeatedly<Compressed>(f, e.term[i - 1].position - e.term[i].position);
    if (e.term[i].sign != e.term[i - 1].sign) f.conjugate();
    lockstep_barrier<typename F12::Config>();
    f *= odd[e.term[i].index];
  }
  square_repeatedly<Compressed>(f, e.term[5].position);
  if (e.term[5].sign < 0) f.conjugate();
}

// A value of the switch `t_power` raises f in place to a constant, which has both forms above.
template <class Policy, class Exponent, class F12>
concept TPowerPolicy = requires(F12 f) { Policy::template raise<Exponent>(f); };

struct TPower::naf {
  template <class Exponent, class F12>
  GB_INLINE static void raise(F12& f) {
    power_by_digits<Exponent>(f);
  }
};

struct TPower::windows {
  template <class Exponent, class F12>
  GB_INLINE static void raise(F12& f) {
    power_by_windows<Exponent, false>(f);
  }
};

struct TPower::compressed {
  template <class Exponent, class F12>
  GB_INLINE static void raise(F12& f) {
    power_by_windows<Exponent, true>(f);
  }
};

}  // namespace gapsbench
