// Implements Fq2 = Fq[u] / (u^2 + 2). The rest of the tower is built on the non-residue xi = u.
//
// Code above this level never touches a coefficient, so another layout can replace this one.
#pragma once

#include "gapsbench/field/fp.hpp"
#include "gapsbench/tower/fp2_products.hpp"

namespace gapsbench {

template <class F>
class Fp2 {
 public:
  using Base = F;
  using Config = typename F::Config;
  static constexpr bool in_registers = F::in_registers;

  struct Bytes {
    Bytes32 c1, c0;
  };

  Fp2() = default;
  GB_INLINE Fp2(const F& c0, const F& c1) : c0_(c0), c1_(c1) {}

  GB_INLINE static Fp2 one() { return {F::one(), F{}}; }
  GB_INLINE static Fp2 decode(const Bytes& b) { return {F::decode(b.c0), F::decode(b.c1)}; }
  GB_INLINE Bytes encode() const { return {c1_.encode(), c0_.encode()}; }

  GB_INLINE bool is_zero() const { return both(c0_.is_zero(), c1_.is_zero()); }
  GB_INLINE bool operator==(const Fp2& b) const { return both(c0_ == b.c0_, c1_ == b.c1_); }

  GB_INLINE friend Fp2 select(bool first, const Fp2& a, const Fp2& b) {
    return {select(first, a.c0_, b.c0_), select(first, a.c1_, b.c1_)};
  }

  GB_INLINE Fp2 operator+(const Fp2& b) const { return {c0_ + b.c0_, c1_ + b.c1_}; }
  GB_INLINE Fp2 operator-(const Fp2& b) const { return {c0_ - b.c0_, c1_ - b.c1_}; }
  GB_INLINE Fp2 operator-() const { return {-c0_, -c1_}; }
  GB_INLINE Fp2 twice() const { return *this + *this; }
  GB_INLINE Fp2 half() const { return {c0_.half(), c1_.half()}; }
  GB_INLINE Fp2 conjugate() const { return {c0_, -c1_}; }
  GB_INLINE Fp2 times_xi() const { return {-c1_.twice(), c0_}; }

  // These return this + xi b and this - xi b, each with one addition less than times_xi would take.
  GB_INLINE Fp2 plus_xi(const Fp2& b) const { return {c0_ - b.c1_ - b.c1_, c1_ + b.c0_}; }
  GB_INLINE Fp2 minus_xi(const Fp2& b) const { return {c0_ + b.c1_.twice(), c1_ - b.c0_}; }

  GB_INLINE Fp2 operator*(const Fp2& b) const { return call<inlined, &multiply>(*this, b); }
  GB_INLINE Fp2 operator*(const F& k) const { return call<inlined, &scale>(*this, k); }
  GB_INLINE Fp2 square() const { return call<inlined, &square_of>(*this); }
  GB_INLINE Fp2 inverse() const { return call<false, &invert>(*this); }

  GB_INLINE static Fp2 multiply_cold(const Fp2& a, const Fp2& b) {
    return call<false, &multiply>(a, b);
  }

 private:
  template <class>
  friend class Fp2Sum;

  static constexpr bool inlined = Config::inline_ >= Inline::fq2;

  GB_INLINE static Fp2 multiply(const Fp2& a, const Fp2& b) {
    GB_POLICY(Fq2MulPolicy, typename Config::fq2_mul, Fp2);
    return Config::fq2_mul::template multiply<Fp2>(a.c0_, a.c1_, b.c0_, b.c1_);
  }

  // c0^2 - 2 c1^2 = (c0 + c1)(c0 - 2 c1) + c0 c1
  GB_INLINE static Fp2 square_of(const Fp2& a) {
    const F v = a.c0_ * a.c1_;
    return {(a.c0_ + a.c1_) * (a.c0_ - a.c1_ - a.c1_) + v, v.twice()};
  }

  GB_INLINE static Fp2 scale(const Fp2& a, const F& k) { return {a.c0_ * k, a.c1_ * k}; }

  GB_INLINE static Fp2 invert(const Fp2& a) {
    const F norm = F::multiply_cold(a.c0_, a.c0_) + F::multiply_cold(a.c1_, a.c1_).twice();
    return a.conjugate() * norm.inverse();
  }

  F c0_, c1_;
};

}  // namespace gapsbench
