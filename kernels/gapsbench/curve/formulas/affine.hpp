// Adds and doubles affine points on a curve with a = -3, in two halves: first the slope's
// denominator, and then the rest, given that denominator's inverse (gECC, equations 2 and 3).
//
// No denominator is zero, whatever the points are, so none spoils a shared inversion.
#pragma once

#include "gapsbench/curve/point.hpp"

namespace gapsbench {

template <class F>
struct AffineFormulas {
  using Point = Affine<F>;

  GB_INLINE static F tangent_denominator(const F& y) {
    return select(y.is_zero(), F::one(), y.twice());
  }

  // The denominator for sum + p. p_y() returns p's y, which is needed only if the x are equal.
  template <class Y>
  GB_INLINE static F chord_denominator(const F& sum_x, const F& p_x, const Y& p_y) {
    const F denominator = p_x - sum_x;
    if (denominator.is_zero()) return tangent_denominator(p_y());
    return denominator;
  }

  // `inverse` must be that of tangent_denominator(p.y).
  GB_INLINE static Point twice(const Point& p, const F& inverse) {
    if (p.is_infinity()) return p;
    const F third = p.x.square() - F::one();
    return sum_with_slope(p, p.x, (third.twice() + third) * inverse);
  }

  // `inverse` must be that of chord_denominator for the same points.
  GB_INLINE static Point add(const Point& sum, const Point& p, const F& inverse) {
    if (p.is_infinity() || p.x == sum.x) return add_special_cases(sum, p, inverse);
    const Point r = sum_with_slope(sum, p.x, (p.y - sum.y) * inverse);
    return {select(sum.is_infinity(), p.x, r.x), select(sum.is_infinity(), p.y, r.y)};
  }

 private:
  GB_INLINE static Point sum_with_slope(const Point& p, const F& other_x, const F& slope) {
    const F x = slope.square() - p.x - other_x;
    return {x, slope * (p.x - x) - p.y};
  }

  GB_CALL static Point add_special_cases(Arg<Point> sum, Arg<Point> p, Arg<F> inverse) {
    if (p.is_infinity()) return sum;
    if (sum.is_infinity()) return p;
    return p.y == sum.y ? twice(p, inverse) : Point{};
  }
};

}  // namespace gapsbench
