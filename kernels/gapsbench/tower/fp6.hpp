// Implements Fq6 = Fq2[v] / (v^3 - xi). The formulas are from Devegili, O hEigeartaigh, Scott and
// Dahab, "Multiplication and squaring on pairing-friendly fields", 2006.
#pragma once

#include "gapsbench/tower/fp6_products.hpp"

namespace gapsbench {

template <class F2>
struct Fp6 {
  using Config = typename F2::Config;

  struct Bytes {
    typename F2::Bytes c2, c1, c0;
  };

  F2 c0, c1, c2;

  GB_INLINE static Fp6 one() { return {F2::one(), {}, {}}; }

  GB_INLINE static Fp6 decode(const Bytes& b) {
    return {F2::decode(b.c0), F2::decode(b.c1), F2::decode(b.c2)};
  }

  GB_INLINE Bytes encode() const { return {c2.encode(), c1.encode(), c0.encode()}; }

  GB_INLINE Flag<F2> operator==(const Fp6& b) const {
    return both(c0 == b.c0, both(c1 == b.c1, c2 == b.c2));
  }

  GB_INLINE friend Fp6 select(Flag<F2> first, const Fp6& a, const Fp6& b) {
    return {select(first, a.c0, b.c0), select(first, a.c1, b.c1), select(first, a.c2, b.c2)};
  }

  GB_INLINE Fp6 operator+(const Fp6& b) const { return {c0 + b.c0, c1 + b.c1, c2 + b.c2}; }
  GB_INLINE Fp6 operator-(const Fp6& b) const { return {c0 - b.c0, c1 - b.c1, c2 - b.c2}; }
  GB_INLINE Fp6 operator-() const { return {-c0, -c1, -c2}; }
  GB_INLINE Fp6 twice() const { return *this + *this; }

  // These return this + v b and this - v b.
  GB_INLINE Fp6 plus_v(const Fp6& b) const { return {c0.plus_xi(b.c2), c1 + b.c0, c2 + b.c1}; }
  GB_INLINE Fp6 minus_v(const Fp6& b) const { return {c0.minus_xi(b.c2), c1 - b.c0, c2 - b.c1}; }

  GB_CALL Fp6 operator*(const Fp6& b) const {
    GB_POLICY(Fq6MulPolicy, typename Config::fq6_mul, Fp6);
    return Config::fq6_mul::multiply(*this, b);
  }

  // Multiplies by b0 + b1 v, with 5 Fq2 products.
  GB_CALL Fp6 times_sparse(Arg<F2> b0, Arg<F2> b1) const {
    const F2 v0 = c0 * b0;
    const F2 v1 = c1 * b1;
    return {v0.plus_xi(c2 * b1), (c0 + c1) * (b0 + b1) - v0 - v1, c2 * b0 + v1};
  }

  // Squares by Chung and Hasan's SQR2, with 2 products and 3 squarings in Fq2.
  GB_CALL Fp6 square() const {
    const F2 s0 = c0.square();
    const F2 s1 = (c0 * c1).twice();
    const F2 s2 = (c0 - c1 + c2).square();
    const F2 s3 = (c1 * c2).twice();
    const F2 s4 = c2.square();
    return {s0.plus_xi(s3), s1.plus_xi(s4), s1 + s2 + s3 - s0 - s4};
  }

  GB_CALL Fp6 inverse() const {
    if constexpr (Config::fq6_mul::reduces_lazily) {
      // This calls only what a lazy product calls, which keeps a kernel's code small.
      using Sum = Fp2Sum<F2>;
      const F2 xi_c2 = c2.times_xi();
      const F2 a = (Sum::product(c0, c0) - Sum::product(c1, xi_c2)).reduce();
      const F2 b = (Sum::product(c2, xi_c2) - Sum::product(c0, c1)).reduce();
      const F2 c = (Sum::product(c1, c1) - Sum::product(c0, c2)).reduce();
      const Sum norm = (Sum::product(c0, a) + Sum::product(xi_c2, b)).plus_xi(Sum::product(c1, c));
      const F2 scale = norm.reduce().inverse();
      return {Sum::product(a, scale).reduce(), Sum::product(b, scale).reduce(),
              Sum::product(c, scale).reduce()};
    } else {
      const F2 a = c0.square().minus_xi(c1 * c2);
      const F2 b = (-(c0 * c1)).plus_xi(c2.square());
      const F2 c = c1.square() - c0 * c2;
      const F2 scale = (c0 * a).plus_xi(c2 * b + c1 * c).inverse();
      return {a * scale, b * scale, c * scale};
    }
  }
};

template <class Curve, class Config>
using Fq6 = Fp6<Fq2<Curve, Config>>;

}  // namespace gapsbench
