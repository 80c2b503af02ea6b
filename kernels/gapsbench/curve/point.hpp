// Implements points of y^2 = x^3 + b or y^2 = x^3 - 3x + b over a field F, in affine and Jacobian
// coordinates.
//
// The additions handle equal, opposite and infinite points, through branches that random inputs
// never take. A pack cannot branch, and gets a z of zero in those cases. It must not add an
// infinite affine point to a finite one. The curve must have no point of order two.
#pragma once

#include "gapsbench/base/pack.hpp"

namespace gapsbench {

// An affine point. Infinity is stored as (0, 0), which lies on none of these curves.
template <class F>
struct Affine {
  static constexpr bool in_registers = F::in_registers;

  struct Bytes {
    typename F::Bytes x, y;
  };

  F x, y;

  GB_INLINE static Affine decode(const Bytes& b) { return {F::decode(b.x), F::decode(b.y)}; }
  GB_INLINE Bytes encode() const { return {x.encode(), y.encode()}; }
  GB_INLINE Flag<F> is_infinity() const { return y.is_zero(); }
};

// The point (x / z^2, y / z^3). Infinity has z = 0.
template <class F>
struct Jacobian {
  static constexpr bool in_registers = F::in_registers;

  F x, y, z;

  GB_INLINE static Jacobian from(const Affine<F>& p) {
    return {p.x, p.y, select(p.is_infinity(), F{}, F::one())};
  }

  GB_INLINE Flag<F> is_infinity() const { return z.is_zero(); }

  GB_INLINE friend Jacobian select(Flag<F> first, const Jacobian& a, const Jacobian& b) {
    return {select(first, a.x, b.x), select(first, a.y, b.y), select(first, a.z, b.z)};
  }

  GB_INLINE Affine<F> to_affine(const F& z_inverse) const {
    const F zz = F::multiply_cold(z_inverse, z_inverse);
    return {F::multiply_cold(x, zz), F::multiply_cold(y, F::multiply_cold(zz, z_inverse))};
  }

  GB_INLINE Affine<F> to_affine() const { return to_affine(z.inverse()); }
};

// Whether the curve over F has a = -3 and not a = 0. Each field here has only one curve, whose
// header specializes this.
template <class F>
inline constexpr bool a_is_minus_three = false;

// Whether a point's y takes one reduction for its two products, as the switch `point_y` says.
template <class F>
concept has_lazy_y =
    requires(F x) { F::product_difference(x, x, x, x); } && F::Config::point_y == PointY::lazy;

// Finishes a doubling whose result has z = p.y p.z, half of the usual. m is (3 x^2 + a z^4) / 2, in
// the coordinates of p.
template <class F>
GB_INLINE Jacobian<F> finish_doubling(const Jacobian<F>& p, const F& m, const F& z) {
  const F yy = p.y.square();
  const F s = p.x * yy;
  const F x = m.square() - s - s;
  if constexpr (has_lazy_y<F>) {
    return {x, F::product_minus_square(m, s - x, yy), z};
  } else {
    return {x, m * (s - x) - yy.square(), z};
  }
}

// A value of the switch `doubling` doubles on a curve with a = 0. Both take 3 products and 4
// squarings.
template <class Policy, class F>
concept DoublingPolicy = requires(Jacobian<F> p) {
  { Policy::twice(p) } -> std::same_as<Jacobian<F>>;
};

struct Doubling::plain {
  template <class F>
  GB_INLINE static Jacobian<F> twice(const Jacobian<F>& p) {
    const F z = (p.y * p.z).twice();
    const F yy2 = p.y.square().twice();
    const F s = (p.x * yy2).twice();  // 4 x y^2
    const F xx = p.x.square();
    const F m = xx.twice() + xx;
    const F x = m.square() - s - s;
    if constexpr (has_lazy_y<F>) {
      return {x, F::product_difference(m, s - x, yy2, yy2.twice()), z};
    } else {
      const F yyyy4 = yy2.square();
      return {x, m * (s - x) - yyyy4 - yyyy4, z};
    }
  }
};

// Halving z turns 10 additions into 5 and a halving.
struct Doubling::halved {
  template <class F>
  GB_INLINE static Jacobian<F> twice(const Jacobian<F>& p) {
    const F xx = p.x.square();
    return finish_doubling(p, xx.half() + xx, p.y * p.z);
  }
};

// For a = -3, z is always halved, and there is one more product.
template <class F>
GB_CALL Jacobian<F> double_point(Arg<Jacobian<F>> p) {
  if constexpr (a_is_minus_three<F>) {
    const F zz = p.z.square();
    const F z = p.y * p.z;
    const F third = (p.x - zz) * (p.x + zz);
    return finish_doubling(p, third.half() + third, z);
  } else {
    GB_POLICY(DoublingPolicy, typename F::Config::doubling, F);
    return F::Config::doubling::twice(p);
  }
}

// Returns a b - c d, which is the form of a sum's y.
template <class F>
GB_INLINE F y_of_sum(const F& a, const F& b, const F& c, const F& d) {
  if constexpr (has_lazy_y<F>) {
    return F::product_difference(a, b, c, d);
  } else {
    return a * b - c * d;
  }
}

// Finishes either addition (Cohen, Miyaji and Ono, 1998). u and s are the first point's x and y,
// scaled to the common z. h and r are the second point's scaled x and y, minus u and s.
template <class F>
GB_INLINE Jacobian<F> finish_addition(const F& u, const F& s, const F& z, const F& h, const F& r) {
  const F z3 = z * h;  // Zero for opposite points.
  const F hh = h.square();
  const F hhh = hh * h;
  const F v = u * hh;
  const F x = r.square() - hhh - v - v;
  return {x, y_of_sum(r, v - x, s, hhh), z3};
}

// The mixed addition, with 8 products and 3 squarings.
template <class F>
GB_CALL Jacobian<F> add_affine(Arg<Jacobian<F>> p, Arg<Affine<F>> q) {
  if constexpr (!IsPacked<F>) {
    if (q.is_infinity()) return p;
    if (p.is_infinity()) return {q.x, q.y, F::one()};
  }
  const F zz = p.z.square();
  const F h = q.x * zz - p.x;
  const F r = q.y * (zz * p.z) - p.y;
  if constexpr (!IsPacked<F>) {
    if (h.is_zero() && r.is_zero()) return double_point<F>(p);
  }
  return finish_addition(p.x, p.y, p.z, h, r);
}

// The general addition, with 12 products and 4 squarings.
template <class F>
GB_CALL Jacobian<F> add_points(Arg<Jacobian<F>> p, Arg<Jacobian<F>> q) {
  if constexpr (!IsPacked<F>) {
    if (q.is_infinity()) return p;
    if (p.is_infinity()) return q;
  }
  const F qzz = q.z.square();
  const F u = p.x * qzz;
  const F s = p.y * (qzz * q.z);
  const F pzz = p.z.square();
  const F h = q.x * pzz - u;
  const F r = q.y * (pzz * p.z) - s;
  const F z = p.z * q.z;
  if constexpr (!IsPacked<F>) {
    if (h.is_zero() && r.is_zero()) return double_point<F>({u, s, z});
  }
  return finish_addition(u, s, z, h, r);
}

}  // namespace gapsbench
