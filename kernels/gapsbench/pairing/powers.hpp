// Raises an element of the cyclotomic subgroup to the public exponents of the final exponentiation.
#pragma once

#include "gapsbench/base/digits.hpp"
#include "gapsbench/base/lockstep.hpp"
#include "gapsbench/pairing/windows.hpp"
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

// Compressed squarings cost a third less, which pays for the inversion that decompression needs
// only in a run of this many.
inline constexpr int shortest_compressed_run = 16;

// Squares f `count` times.
template <bool Compressed, class F12>
GB_CALL void square_repeatedly(F12& f, int count) {
  if constexpr (Compressed && requires { decompress(f); }) {
    if (count >= shortest_compressed_run) {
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
  constexpr int odd_count = Exponent::windows.odd_count;
  F12 odd[odd_count];
  odd[0] = f;
  repeat<odd_count - 1>([&](auto i) GB_LAMBDA {
    constexpr int k = decltype(i)::value;
    constexpr int gap = Exponent::windows.gap[k];
    odd[k + 1] = f;
    square_repeatedly<Compressed>(odd[k + 1], gap);
    lockstep_barrier<typename F12::Config>();
    odd[k + 1] *= odd[k];
  });

  // While the terms are negative, f holds the inverse.
  f = odd[e.term[e.term_count - 1].index];
  GB_ROLLED
  for (int i = e.term_count - 2; i >= 0; --i) {
    square_repeatedly<Compressed>(f, e.term[i + 1].position - e.term[i].position);
    if (e.term[i].sign != e.term[i + 1].sign) f.conjugate();
    lockstep_barrier<typename F12::Config>();
    f *= odd[e.term[i].index];
  }
  square_repeatedly<Compressed>(f, e.term[0].position);
  if (e.term[0].sign < 0) f.conjugate();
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
    constexpr bool has_long_run = Exponent::windows.longest_run() >= shortest_compressed_run;
    power_by_windows<Exponent, has_long_run>(f);
  }
};

// The magnitude of the exponent (A t + B) / Divisor, in both forms.
template <class Curve, int A, int B, int Divisor>
struct LinearInT {
  static constexpr i128 exponent = (A * Curve::t + B) / Divisor;
  static constexpr i128 magnitude = exponent < 0 ? -exponent : exponent;
  static constexpr Digits value = signed_digits(U256::from_signed(magnitude));
  static constexpr Windows windows = cheapest_windows(magnitude);
};

// Raises f to the power (A t + B) / Divisor, as the switch `t_power` says.
template <int A, int B, int Divisor = 1, class F12>
GB_INLINE void raise(F12& f) {
  using Exponent = LinearInT<typename F12::Curve, A, B, Divisor>;
  GB_POLICY(TPowerPolicy, typename F12::Config::t_power, Exponent, F12);
  F12::Config::t_power::template raise<Exponent>(f);
  constexpr bool is_negative = Exponent::exponent < 0;
  if constexpr (is_negative) f.conjugate();
}

// The binary digits of a polynomial in t over Divisor, without its sign.
template <class Curve, int Divisor, int... Coefficients>
struct BinaryInT {
  static constexpr U256 dividend = in_t<Curve>({Coefficients...});
  static constexpr bool is_negative = dividend.is_negative();
  static constexpr Digits value =
      binary_digits(divide(dividend.magnitude(), U256::from(Divisor)).quotient);
};

// Raises f by square-and-multiply to the polynomial in t that has these coefficients, the highest
// first, over Divisor.
template <int Divisor, int... Coefficients, class F12>
GB_INLINE void raise_binary_over(F12& f) {
  using Exponent = BinaryInT<typename F12::Curve, Divisor, Coefficients...>;
  power_by_digits<Exponent>(f);
  if constexpr (Exponent::is_negative) f.conjugate();
}

template <int... Coefficients, class F12>
GB_INLINE void raise_binary(F12& f) {
  raise_binary_over<1, Coefficients...>(f);
}

}  // namespace gapsbench
