// Implements Fq2 = Fq[u] for a pairing curve, whose header gives u^2 and the non-residue xi on
// which the rest of the tower is built.
//
// Code above this level never touches a coefficient, so another layout can replace this one.
#pragma once

#include "gapsbench/field/pairing_primes.hpp"
#include "gapsbench/tower/fp2_products.hpp"
#include "gapsbench/tower/fp2_routines.hpp"

namespace gapsbench {

template <class F>
class Fp2 {
 public:
  using Base = F;
  using Whole = Fp2;
  using Config = typename F::Config;
  using Curve = typename F::Prime::Curve;
  static constexpr bool in_registers = F::in_registers;
  static constexpr int u_squared = Curve::u_squared;
  static constexpr int xi_minus_u = Curve::xi_minus_u;
  static constexpr bool by_routines = has_fq2_routines<F>;

  struct Bytes {
    typename F::Bytes c1, c0;
  };

  Fp2() = default;
  GB_INLINE Fp2(const F& c0, const F& c1) : c0_(c0), c1_(c1) {}

  GB_INLINE static Fp2 one() { return {F::one(), F{}}; }
  GB_INLINE static Fp2 decode(const Bytes& b) { return {F::decode(b.c0), F::decode(b.c1)}; }
  GB_INLINE Bytes encode() const { return {c1_.encode(), c0_.encode()}; }

  // Lets code for one lane and for four (Fp2Quad) get the complete element in the same way.
  GB_INLINE const Fp2& whole() const { return *this; }

  GB_INLINE Flag<F> is_zero() const { return both(c0_.is_zero(), c1_.is_zero()); }
  GB_INLINE Flag<F> operator==(const Fp2& b) const { return both(c0_ == b.c0_, c1_ == b.c1_); }

  GB_INLINE friend Fp2 select(Flag<F> first, const Fp2& a, const Fp2& b) {
    return {select(first, a.c0_, b.c0_), select(first, a.c1_, b.c1_)};
  }

  GB_INLINE Fp2 operator+(const Fp2& b) const {
    if constexpr (by_routines) {
      return Routines::add(*this, b);
    } else {
      return {c0_ + b.c0_, c1_ + b.c1_};
    }
  }

  GB_INLINE Fp2 operator-(const Fp2& b) const {
    if constexpr (by_routines) {
      return Routines::subtract(*this, b);
    } else {
      return {c0_ - b.c0_, c1_ - b.c1_};
    }
  }

  GB_INLINE Fp2 operator-() const {
    if constexpr (by_routines) {
      return Fp2{} - *this;
    } else {
      return {-c0_, -c1_};
    }
  }

  GB_INLINE Fp2 twice() const { return *this + *this; }
  GB_INLINE Fp2 half() const { return {c0_.half(), c1_.half()}; }
  GB_INLINE Fp2 conjugate() const { return {c0_, -c1_}; }

  GB_INLINE Fp2 times_xi() const {
    if constexpr (by_routines) {
      return Routines::times_xi(*this);
    } else if constexpr (xi_minus_u == 0) {
      return {times<u_squared>(c1_), c0_};
    } else {
      return {plus_times<u_squared>(times<xi_minus_u>(c0_), c1_), plus_times<xi_minus_u>(c0_, c1_)};
    }
  }

  // These return this + xi b and this - xi b. For xi = u, they spare the negation in times_xi.
  GB_INLINE Fp2 plus_xi(const Fp2& b) const { return plus_signed_xi<1>(b); }
  GB_INLINE Fp2 minus_xi(const Fp2& b) const { return plus_signed_xi<-1>(b); }

  GB_INLINE Fp2 operator*(const Fp2& b) const {
    if constexpr (by_routines && std::is_same_v<typename Config::fq2_mul, Fq2Mul::lazy>) {
      return Routines::multiply(*this, b);
    } else {
      return call<inlined, &multiply>(*this, b);
    }
  }

  GB_INLINE Fp2 operator*(const F& k) const {
    if constexpr (by_routines) {
      return Routines::scale(*this, k);
    } else {
      return call<inlined, &scale>(*this, k);
    }
  }

  GB_INLINE Fp2 square() const {
    if constexpr (by_routines) {
      return Routines::square(*this);
    } else {
      return call<inlined, &square_of>(*this);
    }
  }

  template <Inverting How = Inverting::alone>
  GB_INLINE Fp2 inverse() const {
    return call<false, &invert<How>>(*this);
  }

  // Returns a + b, which may be unreduced, for use as a factor of Fp2Sum::product only.
  GB_INLINE static Fp2 sum_as_factor(const Fp2& a, const Fp2& b) {
    if constexpr (by_routines) {
      return Routines::sum_as_factor(a, b);
    } else {
      return {F::sum_as_factor(a.c0_, b.c0_), F::sum_as_factor(a.c1_, b.c1_)};
    }
  }

  // These return a b - c d with one reduction, which needs fp2_sum.hpp, and a b - c^2. A square
  // saves about as much as a shared reduction would.
  GB_INLINE static Fp2 product_difference(const Fp2& a, const Fp2& b, const Fp2& c, const Fp2& d) {
    return call<false, &minus_product>(a, b, c, d);
  }
  GB_INLINE static Fp2 product_minus_square(const Fp2& a, const Fp2& b, const Fp2& c) {
    return a * b - c.square();
  }

  GB_INLINE static Fp2 multiply_cold(const Fp2& a, const Fp2& b) {
    return call<false, &multiply>(a, b);
  }

 private:
  template <class>
  friend class Fp2Sum;
  template <class>
  friend class Fp2Quad;
  using Routines = Fp2Routines<Fp2>;
  friend Routines;

  static constexpr bool inlined = Config::inline_ >= Inline::fq2;

  GB_INLINE static Fp2 multiply(const Fp2& a, const Fp2& b) {
    GB_POLICY(Fq2MulPolicy, typename Config::fq2_mul, Fp2);
    return Config::fq2_mul::template multiply<Fp2>(a.c0_, a.c1_, b.c0_, b.c1_);
  }

  template <int Sign>
  GB_INLINE Fp2 plus_signed_xi(const Fp2& b) const {
    if constexpr (by_routines) {
      return Sign > 0 ? *this + b.times_xi() : *this - b.times_xi();
    } else {
      return {plus_times<Sign * xi_minus_u>(plus_times<Sign * u_squared>(c0_, b.c1_), b.c0_),
              plus_times<Sign * xi_minus_u>(plus_times<Sign>(c1_, b.c0_), b.c1_)};
    }
  }

  // c0^2 + u^2 c1^2 = (c0 + c1)(c0 + u^2 c1) - (1 + u^2) c0 c1
  GB_INLINE static Fp2 square_of(const Fp2& a) {
    if constexpr (u_squared == -1) {
      return {F::sum_as_factor(a.c0_, a.c1_) * (a.c0_ - a.c1_),
              F::sum_as_factor(a.c0_, a.c0_) * a.c1_};
    } else {
      const F v = a.c0_ * a.c1_;
      const F mixed = F::sum_as_factor(a.c0_, a.c1_) * plus_times<u_squared>(a.c0_, a.c1_);
      return {plus_times<-1 - u_squared>(mixed, v), v.twice()};
    }
  }

  GB_INLINE static Fp2 minus_product(const Fp2& a, const Fp2& b, const Fp2& c, const Fp2& d) {
    return Fp2Sum<Fp2>::dot({a, -c}, {b, d}).reduce();
  }

  GB_INLINE static Fp2 scale(const Fp2& a, const F& k) { return {a.c0_ * k, a.c1_ * k}; }

  template <Inverting How>
  GB_INLINE static Fp2 invert(const Fp2& a) {
    const F norm =
        plus_times<-u_squared>(F::multiply_cold(a.c0_, a.c0_), F::multiply_cold(a.c1_, a.c1_));
    return a.conjugate() * norm.template inverse<How>();
  }

  F c0_, c1_;
};

template <class Curve, class Config>
using Fq2 = Fp2<Fq<Curve, Config>>;

}  // namespace gapsbench
