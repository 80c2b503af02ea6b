// Defines the values of the switch `fq2_mul`, which are the methods of multiplication in Fq2.
#pragma once

#include "gapsbench/config/switches.hpp"
#include "gapsbench/tower/small_multiples.hpp"

namespace gapsbench {

// multiply<F2>(a0, a1, b0, b1) returns (a0 + a1 u)(b0 + b1 u), where u^2 is F2::u_squared, a
// small negative number.
template <class Policy, class F2>
concept Fq2MulPolicy = requires(typename F2::Base x) {
  { Policy::template multiply<F2>(x, x, x, x) } -> std::same_as<F2>;
};

// Karatsuba's method, with three products and three reductions.
struct Fq2Mul::karatsuba {
  template <class F2, class F>
  GB_INLINE static F2 multiply(const F& a0, const F& a1, const F& b0, const F& b1) {
    const F v0 = a0 * b0;
    const F v1 = a1 * b1;
    return {plus_times<F2::u_squared>(v0, v1),
            F::sum_as_factor(a0, a1) * F::sum_as_factor(b0, b1) - v0 - v1};
  }
};

// Karatsuba's method on unreduced products, which takes two reductions.
struct Fq2Mul::lazy {
  template <class F2, class F>
  GB_INLINE static F2 multiply(const F& a0, const F& a1, const F& b0, const F& b1) {
    const auto v0 = F::product(a0, b0);
    const auto v1 = F::product(a1, b1);
    const auto cross = F::cross_term(a0, a1, b0, b1, v0, v1);
    auto first = v0;
    repeat<-F2::u_squared>([&](int /*index*/) GB_LAMBDA { first = F::difference(first, v1); });
    return {F::reduce(first), F::reduce(cross)};
  }
};

}  // namespace gapsbench
