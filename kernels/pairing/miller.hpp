// The Miller loop of the optimal ate pairing (GAPS, Algorithm 1).
#pragma once

#include "base/digits.hpp"
#include "curve/sm9_g2.hpp"
#include "pairing/steps.hpp"

namespace gapsbench::sm9 {

template <class Config>
class MillerFunction {
  using F2 = Fq2<Config>;
  using F12 = Fq12<Config>;

 public:
  // Only the value's final exponentiation is defined; variants differ by factors that it removes.
  GB_CALL static void evaluate(F12& f, const Affine<Fq<Config>>& p, const Affine<F2>& q) {
    MillerPoint<F2> point(p, q);
    const Affine<F2> minus_q{q.x, -q.y};

    // The first iteration would square 1. Its digit is 0 in both forms of the count.
    static_assert(Count::value[Count::value.length - 2] == 0);
    f = point.double_step().dense();
    walk_digits<Count, Config::unroll == Unroll::loops, 2>([&](int digit) GB_LAMBDA {
      if (digit == 0) {
        doubling(f, point);
      } else {
        doubling_and_addition(f, point, digit > 0 ? q : minus_q);
      }
    });

    Affine<F2> q2 = twisted_frobenius<2>(q);
    q2.y = -q2.y;
    const Line<F2> first = point.add_step(twisted_frobenius<1>(q));
    multiply(f, first, point.add_step(q2));
    if (p.is_infinity() || q.is_infinity()) f = F12::one();
  }

 private:
  struct Count {
    static constexpr Digits value = Config::miller_loop == MillerLoop::signed_
                                        ? signed_digits(in_t({6, 2}))
                                        : binary_digits(in_t({6, 2}));
  };

  GB_CALL static void doubling(F12& f, MillerPoint<F2>& point) {
    f.square();
    multiply(f, point.double_step());
  }

  GB_CALL static void doubling_and_addition(F12& f, MillerPoint<F2>& point, const Affine<F2>& q) {
    f.square();
    const Line<F2> tangent = point.double_step();
    multiply(f, tangent, point.add_step(q));
  }

  GB_INLINE static void multiply(F12& f, const Line<F2>& l) {
    if constexpr (Config::miller == Miller::sparse) {
      multiply_sparse(f, l);
    } else {
      f *= l.dense();
    }
  }

  GB_INLINE static void multiply(F12& f, const Line<F2>& l, const Line<F2>& m) {
    if constexpr (Config::miller == Miller::sparse) {
      f *= multiply_lines(l, m);
    } else {
      multiply(f, l);
      multiply(f, m);
    }
  }
};

}  // namespace gapsbench::sm9
