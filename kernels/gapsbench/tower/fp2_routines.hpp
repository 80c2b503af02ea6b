// Implements Fq2 and its unreduced sums for `cpu_mul=routines`. Each operation is one call, which
// writes its result straight into the caller's variable.
#pragma once

#include "gapsbench/field/fp.hpp"
#include "gapsbench/field/mulx_routines.hpp"

namespace gapsbench {

// Whether Fq2 over the field F takes the routines.
template <class F, class Curve = typename F::Prime::Curve>
inline constexpr bool has_fq2_routines =
    std::is_same_v<Limbs<typename F::Config>, LimbMulx> && F::Config::cpu_mul == CpuMul::routines &&
    fits_mulx_routines<typename F::Prime> && Curve::u_squared == -1 && Curve::xi_minus_u >= 0 &&
    Curve::xi_minus_u < 128;

template <class F2>
class Fp2Routines {
  using F = typename F2::Base;
  using R = MulxRoutines<typename F::Prime>;
  using Number = typename F::Integer;

 public:
  GB_CALL static F2 add(const F2& a, const F2& b) {
    F2 r;
    R::add(r.c0_.limbs, a.c0_.limbs, b.c0_.limbs);
    R::add(r.c1_.limbs, a.c1_.limbs, b.c1_.limbs);
    return r;
  }

  GB_CALL static F2 subtract(const F2& a, const F2& b) {
    F2 r;
    R::subtract(r.c0_.limbs, a.c0_.limbs, b.c0_.limbs);
    R::subtract(r.c1_.limbs, a.c1_.limbs, b.c1_.limbs);
    return r;
  }

  GB_CALL static F2 sum_as_factor(const F2& a, const F2& b) {
    F2 r;
    R::sum_as_factor(r.c0_.limbs, a.c0_.limbs, b.c0_.limbs);
    R::sum_as_factor(r.c1_.limbs, a.c1_.limbs, b.c1_.limbs);
    return r;
  }

  GB_CALL static F2 times_xi(const F2& a) {
    F2 r;
    R::template combine<F2::xi_minus_u, -1>(r.c0_.limbs, a.c0_.limbs, a.c1_.limbs);
    R::template combine<F2::xi_minus_u, 1>(r.c1_.limbs, a.c1_.limbs, a.c0_.limbs);
    return r;
  }

  // Takes four products and two reductions. Karatsuba's wide differences would cost as much as the
  // product that they spare.
  GB_CALL static F2 multiply(const F2& a, const F2& b) {
    Number minus_a1;
    R::negative_as_factor(minus_a1, a.c1_.limbs);
    F2 r;
    R::multiply(r.c1_.limbs, a.c0_.limbs, b.c1_.limbs, a.c1_.limbs, b.c0_.limbs);
    R::multiply(r.c0_.limbs, a.c0_.limbs, b.c0_.limbs, minus_a1, b.c1_.limbs);
    return r;
  }

  GB_CALL static F2 scale(const F2& a, const F& k) {
    F2 r;
    R::multiply(r.c0_.limbs, a.c0_.limbs, k.limbs);
    R::multiply(r.c1_.limbs, a.c1_.limbs, k.limbs);
    return r;
  }

  GB_CALL static F2 square(const F2& a) {
    const SquareFactors factors(a);
    F2 r;
    R::multiply(r.c1_.limbs, factors.twice_c0, a.c1_.limbs);
    R::multiply(r.c0_.limbs, factors.sum, factors.difference);
    return r;
  }

  // The square of c0 + c1 u is (c0 + c1)(c0 - c1) + 2 c0 c1 u.
  struct SquareFactors {
    Number twice_c0, sum, difference;

    GB_INLINE explicit SquareFactors(const F2& a) {
      R::sum_as_factor(twice_c0, a.c0_.limbs, a.c0_.limbs);
      R::sum_as_factor(sum, a.c0_.limbs, a.c1_.limbs);
      R::difference_as_factor(difference, a.c0_.limbs, a.c1_.limbs);
    }
  };
};

template <class F2>
class Fp2Sum;

// The routines' form of the class in fp2_sum.hpp, with the same bound.
template <class F2>
  requires F2::by_routines
class Fp2Sum<F2> {
  using R = MulxRoutines<typename F2::Base::Prime>;
  using Number = typename R::Number;

 public:
  static constexpr bool by_sums = true;

  GB_CALL static Fp2Sum product(const F2& a, const F2& b) {
    Number a_sum;
    Number b_sum;
    R::sum_as_factor(a_sum, a.c0_.limbs, a.c1_.limbs);
    R::sum_as_factor(b_sum, b.c0_.limbs, b.c1_.limbs);
    Fp2Sum r;
    typename R::Sum v1;
    R::product(r.c0_, a.c0_.limbs, b.c0_.limbs);
    R::product(v1, a.c1_.limbs, b.c1_.limbs);
    R::product(r.c1_, a_sum, b_sum);
    R::template plus_times<-1>(r.c1_, r.c1_, r.c0_);
    R::template plus_times<-1>(r.c0_, r.c0_, v1);
    R::template plus_times<-1>(r.c1_, r.c1_, v1);
    return r;
  }

  GB_CALL static Fp2Sum square(const F2& a) {
    const typename Fp2Routines<F2>::SquareFactors factors(a);
    Fp2Sum r;
    R::product(r.c1_, factors.twice_c0, a.c1_.limbs);
    R::product(r.c0_, factors.sum, factors.difference);
    return r;
  }

  template <int Count>
  GB_INLINE static Fp2Sum dot(const F2 (&a)[Count], const F2 (&b)[Count]) {
    Fp2Sum r = product(a[0], b[0]);
    for (int i = 1; i < Count; ++i) r = r + product(a[i], b[i]);
    return r;
  }

  GB_INLINE Fp2Sum operator+(const Fp2Sum& b) const { return plus_times<1>(b); }
  GB_INLINE Fp2Sum operator-(const Fp2Sum& b) const { return plus_times<-1>(b); }
  GB_INLINE Fp2Sum times_xi() const {
    static constexpr Fp2Sum zero{};
    return zero.plus_xi(*this);
  }

  GB_CALL Fp2Sum plus_xi(const Fp2Sum& b) const {
    Fp2Sum r;
    R::template plus_times<F2::xi_minus_u>(r.c0_, c0_, b.c0_);
    R::template plus_times<F2::xi_minus_u>(r.c1_, c1_, b.c1_);
    R::template plus_times<-1>(r.c0_, r.c0_, b.c1_);
    R::template plus_times<1>(r.c1_, r.c1_, b.c0_);
    return r;
  }

  GB_INLINE F2 reduce() const {
    F2 r;
    R::reduce(r.c0_.limbs, c0_);
    R::reduce(r.c1_.limbs, c1_);
    return r;
  }

  // Returns 3 times this, plus 2 Sign x.
  template <int Sign>
  GB_INLINE F2 reduce_tripled(const F2& x) const {
    F2 r;
    R::template reduce_tripled<Sign>(r.c0_.limbs, c0_, x.c0_.limbs);
    R::template reduce_tripled<Sign>(r.c1_.limbs, c1_, x.c1_.limbs);
    return r;
  }

 private:
  template <int Sign>
  GB_CALL Fp2Sum plus_times(const Fp2Sum& b) const {
    Fp2Sum r;
    R::template plus_times<Sign>(r.c0_, c0_, b.c0_);
    R::template plus_times<Sign>(r.c1_, c1_, b.c1_);
    return r;
  }

  typename R::Sum c0_, c1_;
};

}  // namespace gapsbench
