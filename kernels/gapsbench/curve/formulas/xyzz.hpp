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

    GB_INLINE Flag<F> is_infinity() const { return zz.is_zero(); }

    // Returns the same point in Jacobian coordinates, with zz as its z.
    GB_INLINE Jacobian<F> jacobian() const {
      return {F::multiply_cold(x, zz), F::multiply_cold(y, zzz), zz};
    }
  };

  GB_INLINE static Element lift(const Affine<F>& p) {
    const F z = Jacobian<F>::from(p).z;
    return {p.x, p.y, z, z};
  }

  // q may be infinity only if p is. If p has just been `lifted`, its z is 1, which spares four
  // products.
  GB_INLINE static void add(Element& p, const Affine<F>& q, bool lifted) {
    const F h = scaled(q.x, p.zz, lifted) - p.x;
    if constexpr (!IsPacked<F>) {
      if (h.is_zero() || p.zz.is_zero()) {
        const Jacobian<F> sum = add_affine<F>(p.jacobian(), q);
        const F zz = F::multiply_cold(sum.z, sum.z);
        p = {sum.x, sum.y, zz, F::multiply_cold(zz, sum.z)};
        return;
      }
    }
    finish(p, q, h, lifted);
  }

  // Adds without a branch. The points must be neither equal nor opposite, and either both or none
  // must be infinity.
  GB_INLINE static void add_distinct(Element& p, const Affine<F>& q, bool lifted) {
    const F h = scaled(q.x, p.zz, lifted) - p.x;
    GB_EXPECT(q.is_infinity() ? p.zz.is_zero() : !h.is_zero() && !p.zz.is_zero());
    finish(p, q, h, lifted);
  }

 private:
  GB_INLINE static F scaled(const F& x, const F& power_of_z, bool lifted) {
    if (lifted) return x;
    return x * power_of_z;
  }

  GB_INLINE static void finish(Element& p, const Affine<F>& q, const F& h, bool lifted) {
    const F r = scaled(q.y, p.zzz, lifted) - p.y;
    const F hh = h.square();
    const F hhh = hh * h;
    p.zz = scaled(hh, p.zz, lifted);
    p.zzz = scaled(hhh, p.zzz, lifted);
    const F v = p.x * hh;
    p.x = r.square() - hhh - v - v;
    p.y = F::product_difference(r, v - p.x, p.y, hhh);
  }
};

}  // namespace gapsbench
