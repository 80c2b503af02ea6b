// Implements the Jacobian formulas of the paper Guess for a = -3, which work in place with three
// temporaries. The second point stays in memory, and each of its coordinates is read once. The
// numbers in the comments are those of the steps in the paper's tables.
//
// The formulas are called lean because they need few registers.
//
// The paper leaves out equal and infinite points. Here they take branches, as in point.hpp.
#pragma once

#include "gapsbench/curve/point.hpp"

namespace gapsbench {

// The doubling of Table IV.
template <class F>
GB_CALL Jacobian<F> lean_double(Arg<Jacobian<F>> p) {
  auto [x, y, z] = Jacobian<F>(p);
  F t1 = z.square();                 // 1
  F t2 = (x - t1) * (x + t1);        // 2 to 4
  t1 = t2.twice() + t2;              // 5, 6
  y = y.twice();                     // 7
  z = y * z;                         // 8
  y = y.square();                    // 9
  t2 = y * x;                        // 10
  y = y.square().half();             // 11, 12
  x = t1.square() - t2 - t2;         // 13 to 15
  return {x, t1 * (t2 - x) - y, z};  // 16 to 18
}

// The end of both additions: Table III from step 5, and Table II from step 11. t1 and t2 are the
// second point's x and y, scaled to the first point's z.
template <class F>
GB_INLINE Jacobian<F> lean_chord(Jacobian<F> p, F t1, F t2) {
  t1 = t1 - p.x;
  t2 = t2 - p.y;
  if (t1.is_zero() && t2.is_zero()) return lean_double<F>(p);
  p.z = p.z * t1;
  F t3 = t1.square();
  t1 = t1 * t3;
  t3 = t3 * p.x;
  p.x = t2.square() - t3 - t3 - t1;
  t3 = (t3 - p.x) * t2;
  return {p.x, t3 - t1 * p.y, p.z};
}

// The mixed addition of Table III.
template <class F>
GB_CALL Jacobian<F> lean_add(Arg<Jacobian<F>> p, const Affine<F>& q) {
  const F y = q.y;
  if (y.is_zero()) return p;
  if (p.is_infinity()) return {q.x, y, F::one()};
  const F t1 = p.z.square();    // 1
  const F t2 = (t1 * p.z) * y;  // 2, 4
  return lean_chord<F>(p, t1 * q.x, t2);
}

// The general addition of Table II.
template <class F>
GB_CALL Jacobian<F> lean_add(Arg<Jacobian<F>> p, const Jacobian<F>& q) {
  if (p.is_infinity()) return q;
  F t1 = p.z.square();  // 1
  F t2 = t1 * p.z;      // 2
  t1 = t1 * q.x;        // 3
  t2 = t2 * q.y;        // 4
  F t3 = q.z;           // 5
  if (t3.is_zero()) return p;
  const F y = p.y * t3;                                 // 6
  const F z = p.z * t3;                                 // 7
  t3 = t3.square();                                     // 8
  return lean_chord<F>({p.x * t3, y * t3, z}, t1, t2);  // 9, 10
}

}  // namespace gapsbench
