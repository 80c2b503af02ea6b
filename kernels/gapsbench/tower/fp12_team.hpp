// Implements Fq12 = Fq2[w] / (w^6 - xi) on a team of six lanes, where lane k holds the coefficient
// of w^k.
//
// Fp12Team has the interface of Fp12. It multiplies by the schoolbook method, so the team does more
// work than a single lane would, but each of its lanes does far less. In a warp team, F2 is an
// Fp2Quad, and each "lane" here is four.
#pragma once

#include "gapsbench/tower/fp12.hpp"
#include "gapsbench/tower/fp2_quad.hpp"

namespace gapsbench {

// Multiplies in Fq2 through Fp2Sum, whose two functions a team's code contains anyway.
template <class F2>
GB_INLINE F2 lane_product(const F2& a, const F2& b) {
  return Fp2Sum<F2>::product(a, b).reduce();
}

template <class F2>
class Fp12Team {
  using Sum = Fp2Sum<F2>;
  using Parts = PerLane<F2>;
  using Whole = Fp12<typename F2::Whole>;

 public:
  using Config = typename F2::Config;
  using Curve = typename F2::Curve;
  using Bytes = typename Whole::Bytes;

  Fp12Team() = default;

  template <class Coefficient>
  GB_INLINE explicit Fp12Team(const Fp12<Coefficient>& f) {
    set([&](int k) GB_LAMBDA {
      const Fp6<Coefficient>& half = k % 2 == 0 ? f.c0 : f.c1;
      const Coefficient& upper = k < 4 ? half.c1 : half.c2;
      return F2(k < 2 ? half.c0 : upper);
    });
  }

  // Gathers the coefficients, so that every lane has the complete element.
  GB_CALL Whole whole() const {
    const auto of = [&](int k) GB_LAMBDA { return c_.at(k).whole(); };
    return {{of(0), of(2), of(4)}, {of(1), of(3), of(5)}};
  }

  GB_INLINE static Fp12Team one() { return Fp12Team(Whole::one()); }
  GB_INLINE static Fp12Team decode(const Bytes& b) { return Fp12Team(Whole::decode(b)); }
  GB_INLINE Bytes encode() const { return whole().encode(); }

  GB_CALL void operator*=(const Fp12Team& other) {
    const Parts a = c_;
    const Shiftable b(other.c_);
    set_to_sum<6>([&](int k, int i)
                      GB_LAMBDA { return Sum::product(a.at(i), b.times_w_to(i, k)); });
  }

  // Multiplies by l[0] + l[1] w^Degree + l[2] w^3. Every lane must hold all three coefficients.
  template <int Degree>
  GB_CALL void multiply_sparse(const F2 (&l)[3]) {
    const Shiftable f(c_);
    set_to_sum<3>([&](int k, int i) GB_LAMBDA {
      return Sum::product(l[i], f.times_w_to(i == 2 ? 3 : i * Degree, k));
    });
  }

  // Lane k sums over the pairs i >= j with i + j = k, where j may be negative and i may exceed 5.
  // An even k has two squares and two doubled products, and an odd k has three doubled products.
  GB_CALL void square() {
    const Parts a = c_;
    const Parts doubled = Parts::of([&](int k) GB_LAMBDA { return a.own(k).twice(); });
    // j runs from -3 to 2, and the coefficient of w^j for a negative j is xi times that of w^(j +
    // 6).
    const Parts lowered =
        Parts::of([&](int k) GB_LAMBDA { return select(k < 3, a.own(k), a.own(k).times_xi()); });
    set_to_sum<4>([&](int k, int term) GB_LAMBDA {
      const int j = k / 2 - term;
      const int i = k - j;
      const F2 weighted =
          select((i - j) % 6 == 0, a.at(i % 6), select(i - j < 6, doubled.at(i % 6), F2{}));
      return Sum::product(weighted, lowered.at(j < 0 ? j + 6 : j));
    });
  }

  // Squares by the formula in cyclotomic.hpp. For each of the three elements a + b w^3 of Fq4, one
  // lane computes v = a b and another t = (a - b)(a - xi b). That element's square is then
  // (t + v + xi v) + 2 v w^3.
  GB_CALL friend void cyclotomic_square(Fp12Team& f) {
    const Parts c = f.c_;
    const Parts products = Parts::of([&](int k) GB_LAMBDA {
      const F2 a = c.at(k % 3);
      const F2 b = c.at(k % 3 + 3);
      return lane_product(select(k < 3, a, a - b), select(k < 3, b, a.minus_xi(b)));
    });
    f.set([&](int k) GB_LAMBDA {
      const bool even = k % 2 == 0;
      const int source = (even ? k : k + 3) % 6 / 2;
      const F2 v = products.at(source);
      const F2 t = products.at(source + 3);
      const F2 x = select(even || k == 1, v.times_xi(), v);
      const F2 s = x + select(even, t + v, x);
      return (s - select(even, c.own(k), -c.own(k))).twice() + s;
    });
  }

  GB_INLINE Fp12Team conjugated_if(bool flag) const {
    Fp12Team r;
    r.set([&](int k) GB_LAMBDA { return select(both(flag, k % 2 == 1), -c_.own(k), c_.own(k)); });
    return r;
  }

  GB_CALL void conjugate() { *this = conjugated_if(true); }

  GB_INLINE void set_one_if(bool flag) {
    set([&](int k) GB_LAMBDA { return select(flag, select(k == 0, F2::one(), F2{}), c_.own(k)); });
  }

  // Inverts by way of the norm: the product of an element's six conjugates over Fq2 lies in Fq2.
  GB_CALL void invert() {
    Fp12Team norm = *this;
    conjugate();
    norm *= *this;
    Fp12Team image = norm;
    repeat<2, false>([&](int /*round*/) GB_LAMBDA {
      image.template frobenius<2>();
      norm *= image;
      *this *= image;
    });
    const F2 scale = norm.c_.at(0).inverse();
    set([&](int k) GB_LAMBDA { return lane_product(c_.own(k), scale); });
  }

  template <int Power = 1>
  GB_CALL void frobenius() {
    set([&](int k) GB_LAMBDA {
      using F = typename F2::Base;
      F factor[2]{};
      repeat<6>([&](auto i) GB_LAMBDA {
        constexpr auto constant = frobenius_constant<Curve, Power, decltype(i)::value>;
        factor[0] = select(k == i, F{constant.c0}, factor[0]);
        factor[1] = select(k == i, F{constant.c1}, factor[1]);
      });
      const F2 mapped = Power % 2 == 1 ? c_.own(k).conjugate() : c_.own(k);
      if constexpr (frobenius_constant<Curve, Power, 1>.c1.is_zero()) {
        return mapped * factor[0];
      } else {
        return lane_product(mapped, F2{factor[0], factor[1]});
      }
    });
  }

 private:
  template <class Make>
  GB_INLINE void set(const Make& make) {
    c_ = Parts::of(make);
  }

  // Sets coefficient k to term(k, 0) + ... + term(k, Count - 1), with one reduction.
  template <int Count, class Term>
  GB_INLINE void set_to_sum(const Term& term) {
    set([&](int k) GB_LAMBDA {
      Sum sum{};
      repeat<Count, false>([&](int i) GB_LAMBDA { sum = sum + term(k, i); });
      return sum.reduce();
    });
  }

  // An element that is ready to be multiplied by powers of w.
  struct Shiftable {
    Parts plain, times_xi;

    GB_INLINE explicit Shiftable(const Parts& f)
        : plain(f), times_xi(Parts::of([&](int k) GB_LAMBDA { return f.own(k).times_xi(); })) {}

    // Returns coefficient k of the element times w^power. What passes w^5 wraps around, times xi.
    GB_INLINE F2 times_w_to(int power, int k) const {
      const Parts sent = Parts::of([&](int lane) GB_LAMBDA {
        return select(lane + power < 6, plain.own(lane), times_xi.own(lane));
      });
      return sent.at(k < power ? k - power + 6 : k - power);
    }
  };

  Parts c_;
};

// Fq12 on one lane or on a team. Lanes must be 1, team_lanes or warp_team_lanes.
template <class Curve, class Config, int Lanes>
using Fq12On =
    std::conditional_t<Lanes == 1, Fq12<Curve, Config>, Fp12Team<Fq2On<Curve, Config, Lanes>>>;

}  // namespace gapsbench
