// Defines the values of the switch `final_exp`: three addition chains for the hard part of SM9's
// final exponentiation.
#pragma once

#include "gapsbench/pairing/powers.hpp"

namespace gapsbench {

// hard_part(f) raises f, which must lie in the cyclotomic subgroup, to the power (q^4 - q^2 + 1) /
// N.
template <class Policy, class F12>
concept FinalExpPolicy = requires(F12 f) { Policy::hard_part(f); };

namespace sm9 {

// The exponent A t + B, which is t, 6t or 6t + 3. A power by its non-adjacent form takes ten
// products. The windows come from a search over all pairs of odd digits up to 65.
template <int A, int B>
struct LinearInT {
  static constexpr Digits value = signed_digits(in_t({A, B}));

  // clang-format off
  static constexpr Windows windows = A == 1
      ? Windows{{1, 3, 7},  {{61, 1, 1}, {21, 1, 1}, {16, -1, 2}, {9, -1, 1}, {4, -1, 2}, {1, -1, 1}}}
      : Windows{{1, 9, 11}, {{62, 1, 1}, {25, 1, 0}, {17, 1, 2}, {10, -1, 1}, {6, -1, 2},
                             {B == 0 ? 2 : 0, -1, 0}}};
  // clang-format on
  static_assert(windows.value() == in_t({A, B}));
};

// The binary digits of the polynomial in t that has these coefficients.
template <int... Coefficients>
struct BinaryInT {
  static constexpr Digits value = binary_digits(in_t({Coefficients...}));
};

// Raises f to the power A t + B.
template <int A, int B, class F12>
GB_INLINE void raise(F12& f) {
  GB_POLICY(TPowerPolicy, typename F12::Config::t_power, LinearInT<A, B>, F12);
  F12::Config::t_power::template raise<LinearInT<A, B>>(f);
}

}  // namespace sm9

// The hard part of Devegili, Scott and Dahab, 2007, by square-and-multiply.
// With a = f^-(6t + 5) and b = a^(q + 1), the result is
//   f^(q^3) (b f^(2q) f^(q^2))^(6t^2 + 1) b f^(9 (q + 1)) a f^4
struct FinalExp::basic {
  template <class F12>
  GB_INLINE static void hard_part(F12& f) {
    F12 a = f;
    power_by_digits<sm9::BinaryInT<6, 5>>(a);
    a.conjugate();
    F12 b = a;
    b.frobenius();
    b *= a;
    a *= b;

    F12 image = f;
    image.frobenius();
    F12 nine = image;
    nine *= f;
    power_by_digits<sm9::BinaryInT<9>>(nine);
    a *= nine;

    F12 squared = image;
    cyclotomic_square(squared);
    b *= squared;
    image.frobenius();
    b *= image;
    power_by_digits<sm9::BinaryInT<6, 0, 1>>(b);
    image.frobenius();

    power_by_digits<sm9::BinaryInT<4>>(f);
    f *= a;
    f *= b;
    f *= image;
  }
};

// The hard part of Scott, Benger, Charlemagne, Dominguez Perez and Kachisa, 2009: three powers of
// t, then an addition chain for y0 y1^2 y2^6 y3^12 y4^18 y5^30 y6^36. The chain runs on the
// inverses of the y, since five of the seven are inverses themselves.
struct FinalExp::scott {
  template <class F12>
  GB_INLINE static void hard_part(F12& f) {
    F12 ft = f;
    sm9::raise<1, 0>(ft);
    F12 ftt = ft;
    sm9::raise<1, 0>(ftt);
    F12 t0 = ftt;
    sm9::raise<1, 0>(t0);

    F12 y = t0;
    y.frobenius();
    t0 *= y;  // y6
    cyclotomic_square(t0);
    t0 *= ftt;  // y5
    y = ftt;
    y.frobenius();
    t0 *= y;
    t0 *= ft;  // y4 = ft y

    F12& t1 = ft;
    t1.frobenius();  // y3
    t1 *= ftt;
    t1 *= t0;
    y.frobenius();
    y.conjugate();  // y2
    t0 *= y;
    cyclotomic_square(t1);
    t1 *= t0;
    cyclotomic_square(t1);

    t0 = t1;
    t0 *= f;  // y1
    cyclotomic_square(t0);
    t0 *= t1;
    t0.conjugate();

    f.frobenius();  // y0 = f^q f^(q^2) f^(q^3), not inverted.
    y = f;
    y.frobenius();
    f *= y;
    y.frobenius();
    f *= y;
    f *= t0;
  }
};

// The hard part of Xie et al., section 4.2, which writes the exponent as l0 + l1 q + l2 q^2 + q^3
// and takes powers of 6t, t and 6t + 3. Their figure of the addition chain was not available, so
// the rest of the chain is our own.
struct FinalExp::xie {
  template <class F12>
  GB_INLINE static void hard_part(F12& f) {
    F12 a = f;
    sm9::raise<6, 0>(a);
    F12 l2 = a;
    sm9::raise<1, 0>(l2);
    F12 l1 = l2;
    sm9::raise<6, 3>(l1);
    l2 *= f;  // 6t^2 + 1

    F12 l0 = a;
    cyclotomic_square(a);
    l1 *= a;  // 36t^3 + 18t^2 + 12t
    l0 *= l1;
    a = l2;
    cyclotomic_square(a);
    l0 *= a;
    l0.conjugate();  // -36t^3 - 30t^2 - 18t - 2
    l1.conjugate();
    l1 *= f;

    f.frobenius();
    f *= l2;
    f.frobenius();
    f *= l1;
    f.frobenius();
    f *= l0;
  }
};

}  // namespace gapsbench
