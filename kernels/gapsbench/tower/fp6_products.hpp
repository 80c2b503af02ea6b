// Defines the values of the switch `fq6_mul`. Both multiply in Fq6 by Karatsuba's method, with 6
// products in Fq2.
#pragma once

#include "gapsbench/tower/fp2_sum.hpp"

namespace gapsbench {

// multiply(a, b) returns a b. If `reduces_lazily`, a cyclotomic squaring delays its reductions too.
template <class Policy, class F6>
concept Fq6MulPolicy = requires(F6 a) {
  { Policy::multiply(a, a) } -> std::same_as<F6>;
  { Policy::reduces_lazily } -> std::convertible_to<bool>;
};

struct Fq6Mul::karatsuba {
  static constexpr bool reduces_lazily = false;

  template <class F6>
  GB_INLINE static F6 multiply(const F6& a, const F6& b) {
    const auto v0 = a.c0 * b.c0;
    const auto v1 = a.c1 * b.c1;
    const auto v2 = a.c2 * b.c2;
    return {v0.plus_xi((a.c1 + a.c2) * (b.c1 + b.c2) - v1 - v2),
            ((a.c0 + a.c1) * (b.c0 + b.c1) - v0 - v1).plus_xi(v2),
            (a.c0 + a.c2) * (b.c0 + b.c2) - v0 - v2 + v1};
  }
};

// Reduces only the three coefficients of the result (Aranha, Karabina, Longa, Gebotys and Lopez,
// 2011).
struct Fq6Mul::lazy {
  static constexpr bool reduces_lazily = true;

  template <class F6>
  GB_INLINE static F6 multiply(const F6& a, const F6& b) {
    using F2 = decltype(F6::c0);
    using Sum = Fp2Sum<F2>;
    const Sum v1 = Sum::product(a.c1, b.c1);
    const Sum v2 = Sum::product(a.c2, b.c2);
    const Sum v0 = Sum::product(a.c0, b.c0);
    if constexpr (Sum::by_sums) {
      const auto of_sums = [](const F2& a0, const F2& a1, const F2& b0, const F2& b1) GB_LAMBDA {
        return Sum::product(F2::sum_as_factor(a0, a1), F2::sum_as_factor(b0, b1));
      };
      const F2 r0 = v0.plus_xi(of_sums(a.c1, a.c2, b.c1, b.c2) - v1 - v2).reduce();
      const F2 r1 = (of_sums(a.c0, a.c1, b.c0, b.c1) - v0 - v1).plus_xi(v2).reduce();
      const Sum rest = v1 - v0 - v2;
      return {r0, r1, (of_sums(a.c0, a.c2, b.c0, b.c2) + rest).reduce()};
    } else {
      const F2 r0 = v0.plus_xi(Sum::product(a.c1 - a.c2, b.c2 - b.c1) + v1 + v2).reduce();
      const Sum v01 = v0 + v1;
      const F2 r1 = (Sum::product(a.c0 - a.c1, b.c1 - b.c0) + v01).plus_xi(v2).reduce();
      const Sum all = v01 + v2;
      return {r0, r1, (Sum::product(a.c0 - a.c2, b.c2 - b.c0) + all).reduce()};
    }
  }
};

}  // namespace gapsbench
