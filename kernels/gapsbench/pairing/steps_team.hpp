// Implements the steps of steps.hpp on a team of lanes. Every lane holds the whole point, and
// products that do not depend on each other are computed side by side, one in each lane.
#pragma once

#include "gapsbench/pairing/steps.hpp"

namespace gapsbench {

template <class F2>
class TeamMillerPoint {
  using F = typename F2::Base;
  using Whole = typename F2::Whole;

 public:
  GB_INLINE TeamMillerPoint(const Affine<F>& p, const Affine<Whole>& q)
      : x_(q.x),
        y_(q.y),
        z_(F2::one()),
        px_(p.x, F{}),
        px3_(px_.twice() + px_),
        minus_py_(-p.y, F{}) {}

  GB_CALL Line<F2> double_step() {
    const auto first = products({{y_, y_}, {z_, z_}, {y_, z_}, {x_, x_}, {x_, y_}});
    const F2 yy = first.at(0);
    const F2 zz = first.at(1);
    const F2 yz2 = first.at(2).twice();
    const F2 e = times_3b(zz);
    const F2 e2 = e.twice();
    const F2 e3 = e2 + e;
    const F2 g = yy + e3;
    const auto second = products({{yy.twice(), yz2},
                                  {first.at(4), yy - e3},
                                  {g, g},
                                  {e2, e2},
                                  {first.at(3), px3_},
                                  {yz2, minus_py_}});
    z_ = second.at(0).twice();
    x_ = second.at(1).twice();
    const F2 ee4 = second.at(3);
    y_ = second.at(2) - ee4 - ee4 - ee4;
    return Line<F2>::of(e - yy, second.at(4), second.at(5));
  }

  GB_CALL Line<F2> add_step(const Affine<Whole>& addend) {
    const Affine<F2> q{F2(addend.x), F2(addend.y)};
    const auto first = products({{q.y, z_}, {q.x, z_}});
    const F2 theta = y_ - first.at(0);
    const F2 lambda = x_ - first.at(1);
    const auto second = products({{lambda, lambda},
                                  {theta, theta},
                                  {lambda, q.y},
                                  {theta, q.x},
                                  {theta, px_},
                                  {lambda, minus_py_}});
    const F2 ll = second.at(0);
    const auto third = products({{lambda, ll}, {x_, ll}, {z_, second.at(1)}});
    const F2 lll = third.at(0);
    const F2 xll = third.at(1);
    const F2 h = lll + third.at(2) - xll - xll;
    const auto fourth = products({{lambda, h}, {theta, xll - h}, {y_, lll}, {z_, lll}});
    x_ = fourth.at(0);
    y_ = fourth.at(1) - fourth.at(2);
    z_ = fourth.at(3);
    return Line<F2>::of(second.at(2) - second.at(3), second.at(4), second.at(5));
  }

  GB_INLINE Homogeneous<Whole> point() const { return {x_.whole(), y_.whole(), z_.whole()}; }

 private:
  struct Factors {
    F2 a, b;
  };

  // Lane i multiplies the pair all[i]. The lanes from Count on repeat the first pair.
  template <int Count>
  GB_INLINE static PerLane<F2> products(const Factors (&all)[Count]) {
    return PerLane<F2>::of([&](int lane) GB_LAMBDA {
      Factors own = all[0];
      repeat<Count - 1>([&](int i) GB_LAMBDA {
        const bool mine = lane == i + 1;
        own = {select(mine, all[i + 1].a, own.a), select(mine, all[i + 1].b, own.b)};
      });
      return lane_product(own.a, own.b);
    });
  }

  F2 x_, y_, z_, px_, px3_, minus_py_;
};

}  // namespace gapsbench
