// Adds any two points of a curve in point.hpp without a branch, whether they are equal, opposite or
// infinite.
//
// A chord and a tangent differ only in their slope, so both slopes are formed and one is selected.
// That takes one squaring more than the usual addition, and for a = -3 up to two.
#pragma once

#include "gapsbench/curve/point.hpp"

namespace gapsbench {

// Takes the arguments of finish_addition, and zz = z^2, which only a curve with a = -3 reads.
template <class F>
GB_INLINE Jacobian<F> chord_or_tangent(const F& u, const F& s, const F& z, const F& zz, const F& h,
                                       const F& r) {
  const bool equal = both(h.is_zero(), r.is_zero());
  const F third = a_is_minus_three<F> ? (u - zz) * (u + zz) : u.square();
  // The slope is rise / (run z).
  const F rise = select(equal, third.twice() + third, r);
  const F run = select(equal, s.twice(), h);
  const F z3 = z * run;
  const F squared = run.square();
  const F cubed = squared * run;
  const F v = u * squared;
  const F x = rise.square() - select(equal, F{}, cubed) - v - v;
  return {x, y_of_sum(rise, v - x, s, cubed), z3};
}

template <class F>
GB_CALL Jacobian<F> complete_add(Arg<Jacobian<F>> p, Arg<Affine<F>> q) {
  const F zz = p.z.square();
  const Jacobian<F> sum =
      chord_or_tangent(p.x, p.y, p.z, zz, q.x * zz - p.x, q.y * (zz * p.z) - p.y);
  return select(q.is_infinity(), p, select(p.is_infinity(), Jacobian<F>{q.x, q.y, F::one()}, sum));
}

template <class F>
GB_CALL Jacobian<F> complete_add(Arg<Jacobian<F>> p, Arg<Jacobian<F>> q) {
  const F qzz = q.z.square();
  const F u = p.x * qzz;
  const F s = p.y * (qzz * q.z);
  const F pzz = p.z.square();
  const F z = p.z * q.z;
  const F zz = a_is_minus_three<F> ? z.square() : F{};
  const Jacobian<F> sum = chord_or_tangent(u, s, z, zz, q.x * pzz - u, q.y * (pzz * p.z) - s);
  return select(q.is_infinity(), p, select(p.is_infinity(), q, sum));
}

}  // namespace gapsbench
