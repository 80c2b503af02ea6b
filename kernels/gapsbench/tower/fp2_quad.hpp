// Spreads an element of Fq2 over four lanes, for a team that takes a whole warp. Lanes 0 and 2 hold
// the coefficient of 1, and lanes 1 and 3 that of u. An addition is then a single one in Fq, and so
// is a product: each lane computes one of the schoolbook method's four.
#pragma once

#include "gapsbench/base/team.hpp"
#include "gapsbench/tower/fp2_sum.hpp"

namespace gapsbench {

// Has the part of Fp2's interface that Fp12Team and TeamMillerPoint use.
template <class F2>
class Fp2Quad {
  using F = typename F2::Base;

 public:
  using Base = F;
  using Whole = F2;
  using Config = typename F2::Config;
  using Curve = typename F2::Curve;
  using Bytes = typename F2::Bytes;
  static constexpr int lanes = 4;
  static constexpr bool in_registers = F::in_registers;
  static constexpr bool by_routines = false;

  Fp2Quad() = default;
  GB_INLINE Fp2Quad(const F& c0, const F& c1)
      : Fp2Quad(of([&](int lane) GB_LAMBDA { return select(lane % 2 == 0, c0, c1); })) {}
  GB_INLINE explicit Fp2Quad(const F2& x) : Fp2Quad(x.c0_, x.c1_) {}

  GB_INLINE F2 whole() const { return {c_.at(0), c_.at(1)}; }
  GB_INLINE static Fp2Quad one() { return {F::one(), F{}}; }

  GB_INLINE friend Fp2Quad select(bool first, const Fp2Quad& a, const Fp2Quad& b) {
    return of([&](int lane) GB_LAMBDA { return select(first, a.c_.own(lane), b.c_.own(lane)); });
  }

  GB_INLINE Fp2Quad operator+(const Fp2Quad& b) const {
    return of([&](int lane) GB_LAMBDA { return c_.own(lane) + b.c_.own(lane); });
  }

  GB_INLINE Fp2Quad operator-(const Fp2Quad& b) const {
    return of([&](int lane) GB_LAMBDA { return c_.own(lane) - b.c_.own(lane); });
  }

  GB_INLINE Fp2Quad operator-() const { return Fp2Quad{} - *this; }
  GB_INLINE Fp2Quad twice() const { return *this + *this; }

  GB_INLINE Fp2Quad conjugate() const {
    return of([&](int lane)
                  GB_LAMBDA { return select(lane % 2 == 0, c_.own(lane), -c_.own(lane)); });
  }

  GB_INLINE Fp2Quad times_xi() const {
    return of([&](int lane) GB_LAMBDA {
      const F other = c_.at(lane ^ 1);
      const F times_u = select(lane % 2 == 0, times<Curve::u_squared>(other), other);
      return plus_times<Curve::xi_minus_u>(times_u, c_.own(lane));
    });
  }

  GB_INLINE Fp2Quad minus_xi(const Fp2Quad& b) const { return *this - b.times_xi(); }

  GB_INLINE Fp2Quad operator*(const Fp2Quad& b) const {
    return Fp2Sum<Fp2Quad>::product(*this, b).reduce();
  }

  GB_INLINE Fp2Quad operator*(const F& k) const {
    return of([&](int lane) GB_LAMBDA { return F::multiply_cold(c_.own(lane), k); });
  }

  GB_INLINE Fp2Quad inverse() const { return Fp2Quad(whole().inverse()); }

 private:
  friend class Fp2Sum<Fp2Quad>;

  template <class Make>
  GB_INLINE static Fp2Quad of(const Make& make) {
    Fp2Quad r;
    r.c_ = PerLane<F, lanes>::of(make);
    return r;
  }

  PerLane<F, lanes> c_;
};

// A sum of products of such elements. The lanes hold the sums of a0 b0, a1 b0, a1 b1 and a0 b1.
template <class F2>
class Fp2Sum<Fp2Quad<F2>> {
  using Quad = Fp2Quad<F2>;
  using S = ProductSum<typename F2::Base>;
  using Sums = PerLane<S, Quad::lanes>;

 public:
  Fp2Sum() = default;

  // Both are inlined, so that a lone warp has additions to issue while a carry chain runs.
  GB_INLINE static Fp2Sum product(const Quad& a, const Quad& b) {
    return Fp2Sum(Sums::of([&](int lane) GB_LAMBDA {
      return S::product(a.c_.at(lane % 2 ^ lane / 2), b.c_.at(lane / 2));
    }));
  }

  GB_INLINE Quad reduce() const {
    return Quad::of([&](int lane) GB_LAMBDA {
      const S first = sums_.at(lane % 2);
      const S second = sums_.at(lane % 2 + 2);
      return select(lane % 2 == 0, plus_times<F2::u_squared>(first, second), first + second)
          .reduce();
    });
  }

  GB_INLINE Fp2Sum operator+(const Fp2Sum& b) const {
    return Fp2Sum(
        Sums::of([&](int lane) GB_LAMBDA { return sums_.own(lane) + b.sums_.own(lane); }));
  }

 private:
  GB_INLINE explicit Fp2Sum(const Sums& sums) : sums_(sums) {}

  Sums sums_;
};

// The form in which an item on this many lanes computes in Fq2.
template <class Curve, class Config, int Lanes>
using Fq2On =
    std::conditional_t<Lanes == warp_team_lanes, Fp2Quad<Fq2<Curve, Config>>, Fq2<Curve, Config>>;

}  // namespace gapsbench
