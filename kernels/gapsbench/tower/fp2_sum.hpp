// Defines a sum of products in Fq2 that is not yet reduced. Only this class and Fp2 touch the
// coefficients of Fq2. The bound of field/product_sum.hpp applies to each coefficient.
#pragma once

#include "gapsbench/field/product_sum.hpp"
#include "gapsbench/tower/fp2.hpp"

namespace gapsbench {

template <class F2>
class Fp2Sum {
  using F = typename F2::Base;
  using S = ProductSum<F>;

 public:
  Fp2Sum() = default;

  GB_INLINE static Fp2Sum product(const F2& a, const F2& b) { return call<false, &multiply>(a, b); }

  // Returns a[0] b[0] + a[1] b[1] + ... Karatsuba's method is applied to whole sums, so this takes
  // three sums of products in Fq, whatever the count. For such sums, see Longa, "Efficient
  // algorithms for large prime characteristic fields", 2022.
  template <int Count>
  GB_INLINE static Fp2Sum dot(const F2 (&a)[Count], const F2 (&b)[Count]) {
    F x[3][Count];
    F y[3][Count];
    repeat<Count>([&](int i) GB_LAMBDA {
      x[0][i] = a[i].c0_;
      x[1][i] = a[i].c1_;
      x[2][i] = a[i].c0_ - a[i].c1_;
      y[0][i] = b[i].c0_;
      y[1][i] = b[i].c1_;
      y[2][i] = b[i].c1_ - b[i].c0_;
    });
    const S v0 = S::dot(x[0], y[0]);
    const S v1 = S::dot(x[1], y[1]);
    return {v0 - v1 - v1, S::dot(x[2], y[2]) + v0 + v1};
  }

  GB_INLINE Fp2Sum operator+(const Fp2Sum& b) const { return {c0_ + b.c0_, c1_ + b.c1_}; }
  GB_INLINE Fp2Sum operator+(const F2& b) const { return {c0_ + b.c0_, c1_ + b.c1_}; }
  GB_INLINE Fp2Sum operator-(const F2& b) const { return {c0_ - b.c0_, c1_ - b.c1_}; }
  GB_INLINE Fp2Sum twice() const { return {c0_.twice(), c1_.twice()}; }
  GB_INLINE Fp2Sum times_xi() const { return {S{} - c1_.twice(), c0_}; }
  GB_INLINE Fp2Sum plus_xi(const Fp2Sum& b) const { return {c0_ - b.c1_ - b.c1_, c1_ + b.c0_}; }

  // The coefficients are passed separately, since nvcc copies an argument of over 128 bytes to the
  // stack.
  GB_INLINE F2 reduce() const { return call<false, &reduce_both>(c0_, c1_); }

 private:
  GB_INLINE Fp2Sum(const S& c0, const S& c1) : c0_(c0), c1_(c1) {}

  // Uses Karatsuba's method with differences, which cost a third less than sums.
  GB_INLINE static Fp2Sum multiply(const F2& a, const F2& b) {
    const S v0 = S::product(a.c0_, b.c0_);
    const S v1 = S::product(a.c1_, b.c1_);
    return {v0 - v1 - v1, S::product(a.c0_ - a.c1_, b.c1_ - b.c0_) + v0 + v1};
  }

  GB_INLINE static F2 reduce_both(const S& c0, const S& c1) { return {c0.reduce(), c1.reduce()}; }

  S c0_, c1_;
};

}  // namespace gapsbench
