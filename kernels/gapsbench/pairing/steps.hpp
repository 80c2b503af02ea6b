// Implements the doubling and addition steps of the Miller loop, in homogeneous coordinates on the
// twist (Costello, Lange and Naehrig, 2010; GAPS, "Evaluating the line functions and points").
#pragma once

#include "gapsbench/curve/g2.hpp"
#include "gapsbench/pairing/line.hpp"

namespace gapsbench {

// The point (x / z, y / z).
template <class F2>
struct Homogeneous {
  F2 x, y, z;
};

// The loop's running point T. Each step updates T, and returns its tangent or chord evaluated at P.
// If Q is in G2, an addition never finds T equal to +-Q or infinity, since T stays a small multiple
// of Q. For another Q, either case makes z zero, and no later step changes that.
template <class F2>
class MillerPoint {
  using F = typename F2::Base;

 public:
  GB_INLINE MillerPoint(const Affine<F>& p, const Affine<F2>& q)
      : x_(q.x), y_(q.y), z_(F2::one()), px_(p.x), px3_(p.x.twice() + p.x), minus_py_(-p.y) {}

  // The new coordinates are 4 times the paper's, which spares its halvings.
  GB_CALL Line<F2> double_step() {
    const F2 yy = y_.square();
    const F2 zz = z_.square();
    const F2 yz2 = (y_ + z_).square() - yy - zz;
    z_ = (yy.twice() * yz2).twice();
    const F2 e = times_3b(zz);
    const auto line = Line<F2>::of(e - yy, x_.square() * px3_, yz2 * minus_py_);
    const F2 e2 = e.twice();
    const F2 e3 = e2 + e;
    x_ = (x_ * y_).twice() * (yy - e3);
    const F2 ee4 = e2.square();
    y_ = (yy + e3).square() - ee4 - ee4 - ee4;
    return line;
  }

  GB_CALL Line<F2> add_step(const Affine<F2>& q) {
    const F2 theta = y_ - q.y * z_;
    const F2 lambda = x_ - q.x * z_;
    const F2 ll = lambda.square();
    const F2 lll = ll * lambda;
    const F2 xll = x_ * ll;
    const F2 h = lll + z_ * theta.square() - xll - xll;
    x_ = lambda * h;
    y_ = theta * (xll - h) - y_ * lll;
    z_ = z_ * lll;
    return Line<F2>::of(lambda * q.y - theta * q.x, theta * px_, lambda * minus_py_);
  }

  GB_INLINE Homogeneous<F2> point() const { return {x_, y_, z_}; }

 private:
  F2 x_, y_, z_;
  F px_, px3_, minus_py_;
};

}  // namespace gapsbench
