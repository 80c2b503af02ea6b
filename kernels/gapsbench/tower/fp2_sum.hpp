// Defines a sum of products in Fq2 that is not yet reduced. Only this class, Fp2 and their routines
// touch the coefficients of Fq2. The bound of field/product_sum.hpp applies to each coefficient.
#pragma once

#include "gapsbench/field/product_sum.hpp"
#include "gapsbench/tower/fp2.hpp"

namespace gapsbench {

template <class F2>
class Fp2Sum {
  using F = typename F2::Base;
  using S = ProductSum<F>;
  static constexpr int u_squared = F2::u_squared;
  static constexpr int xi_minus_u = F2::xi_minus_u;

  // The largest sum is that of a cyclotomic squaring, which has six products times xi.
  static_assert(6 * (xi_minus_u * std::max(-u_squared, 2) - 2 * u_squared) <= S::capacity,
                "u^2 or xi is too large for lazy reduction");

 public:
  // Karatsuba's method takes unreduced sums of its factors where the prime leaves room for them.
  // Otherwise it takes their differences, which cost a third less than reduced sums.
  static constexpr bool by_sums = F::has_room_for_sums;

  Fp2Sum() = default;

  template <bool Inlined = false>
  GB_INLINE static Fp2Sum product(const F2& a, const F2& b) {
    return call<Inlined, &multiply>(a, b);
  }

  // Takes two products in Fq, and needs u^2 = -1.
  template <bool Inlined = false>
  GB_INLINE static Fp2Sum square(const F2& a) {
    return call<Inlined, &square_of>(a);
  }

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
      x[2][i] = mixed(a[i].c0_, a[i].c1_);
      y[0][i] = b[i].c0_;
      y[1][i] = b[i].c1_;
      y[2][i] = mixed(b[i].c1_, b[i].c0_);
    });
    const S v0 = S::dot(x[0], y[0]);
    const S v1 = S::dot(x[1], y[1]);
    return {plus_times<u_squared>(v0, v1), cross_term(S::dot(x[2], y[2]), v0, v1)};
  }

  GB_INLINE Fp2Sum operator+(const Fp2Sum& b) const { return {c0_ + b.c0_, c1_ + b.c1_}; }
  GB_INLINE Fp2Sum operator-(const Fp2Sum& b) const { return {c0_ - b.c0_, c1_ - b.c1_}; }
  GB_INLINE Fp2Sum operator+(const F2& b) const { return {c0_ + b.c0_, c1_ + b.c1_}; }
  GB_INLINE Fp2Sum operator-(const F2& b) const { return {c0_ - b.c0_, c1_ - b.c1_}; }
  GB_INLINE Fp2Sum twice() const { return {c0_.twice(), c1_.twice()}; }

  GB_INLINE Fp2Sum times_xi() const {
    if constexpr (xi_minus_u == 0) {
      return {times<u_squared>(c1_), c0_};
    } else {
      return {plus_times<u_squared>(times<xi_minus_u>(c0_), c1_), plus_times<xi_minus_u>(c0_, c1_)};
    }
  }

  GB_INLINE Fp2Sum plus_xi(const Fp2Sum& b) const {
    return {plus_times<xi_minus_u>(plus_times<u_squared>(c0_, b.c1_), b.c0_),
            plus_times<xi_minus_u>(c1_ + b.c0_, b.c1_)};
  }

  // The coefficients are passed separately, since nvcc copies an argument of over 128 bytes to the
  // stack.
  template <bool Inlined = false>
  GB_INLINE F2 reduce() const {
    return call<Inlined, &reduce_both>(c0_, c1_);
  }

 private:
  GB_INLINE Fp2Sum(const S& c0, const S& c1) : c0_(c0), c1_(c1) {}

  GB_INLINE static F mixed(const F& a, const F& b) {
    if constexpr (by_sums) {
      return F::sum_as_factor(a, b);
    } else {
      return a - b;
    }
  }

  // Returns a0 b1 + a1 b0, from mixed(a0, a1) mixed(b1, b0), v0 = a0 b0 and v1 = a1 b1.
  GB_INLINE static S cross_term(const S& of_mixed, const S& v0, const S& v1) {
    constexpr int sign = by_sums ? -1 : 1;
    return plus_times<sign>(plus_times<sign>(of_mixed, v0), v1);
  }

  // The factors are copies. If a carry chain read a limb from memory for its low and for its high
  // half, ptxas would not fuse the two multiplies.
  GB_INLINE static Fp2Sum multiply(Arg<F2> a, Arg<F2> b) {
    const S v0 = S::product(a.c0_, b.c0_);
    const S v1 = S::product(a.c1_, b.c1_);
    const S v2 = S::product(mixed(a.c0_, a.c1_), mixed(b.c1_, b.c0_));
    return {plus_times<u_squared>(v0, v1), cross_term(v2, v0, v1)};
  }

  GB_INLINE static Fp2Sum square_of(Arg<F2> a) {
    static_assert(u_squared == -1);
    return {S::product(F::sum_as_factor(a.c0_, a.c1_), a.c0_ - a.c1_),
            S::product(F::sum_as_factor(a.c0_, a.c0_), a.c1_)};
  }

  GB_INLINE static F2 reduce_both(const S& c0, const S& c1) { return {c0.reduce(), c1.reduce()}; }

  S c0_, c1_;
};

}  // namespace gapsbench
