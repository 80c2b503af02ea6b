// Keeps a running sum of points in XYZZ coordinates, which hold z^2 and z^3 in place of z. Adding
// an affine point then takes 8 products and 2 squarings (Bernstein and Lange's Explicit-Formulas
// Database, madd-2008-s).
#pragma once

#include "gapsbench/curve/point.hpp"

namespace gapsbench {

template <class F>
struct XyzzSum {
  struct Element {
    static constexpr bool in_registers = F::in_registers;
    F x, y, zz, zzz;

    // Returns the same point in Jacobian coordinates, with zz as its z.
    GB_INLINE Jacobian<F> jacobian() const {
      return {F::multiply_cold(x, zz), F::multiply_cold(y, zzz), zz};
    }
  };

  GB_INLINE static Element lift(const Affine<F>& p) {
    const F z = Jacobian<F>::from(p).z;
    return {p.x, p.y, z, z};
  }

  // q may be infinity only if p is.
  GB_INLINE static void add(Element& p, const Affine<F>& q) {
    const F h = q.x * p.zz - p.x;
    if (h.is_zero() || p.zz.is_zero()) {
      const Jacobian<F> sum = add_affine<F>(p.jacobian(), q);
      const F zz = F::multiply_cold(sum.z, sum.z);
      p = {sum.x, sum.y, zz, F::multiply_cold(zz, sum.z)};
      return;
    }
    finish(p, q, h);
  }

  // Adds without a branch. The points must be neither equal nor opposite, and either both or none
  // must be infinity.
  GB_INLINE static void add_distinct(Element& p, const Affine<F>& q) {
    const F h = q.x * p.zz - p.x;
    GB_EXPECT(q.is_infinity() ? p.zz.is_zero() : !h.is_zero() && !p.zz.is_zero());
    finish(p, q, h);
  }

 private:
  GB_INLINE static void finish(Element& p, const Affine<F>& q, const F& h) {
    const F r = q.y * p.zzz - p.y;
    const F hh = h.square();
    const F hhh = hh * h;
    const F v = p.x * hh;
    const F x = r.square() - hhh - v - v;
    const F y = F::reduce(F::difference(F::product(r, v - x), F::product(p.y, hhh)));
    p = {x, y, p.zz * hh, p.zzz * hhh};
  }
};

}  // namespace gapsbench
