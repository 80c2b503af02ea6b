// Doubles a point for a = -3 as point.hpp does, but with all products inlined whatever the switch
// `inline` says, and with a single reduction for y. The loop around it fits the instruction cache
// as long as the addition, which is rarer, calls its products.
#pragma once

#include "gapsbench/curve/point.hpp"

namespace gapsbench {

template <class F>
GB_INLINE Jacobian<F> flat_double(const Jacobian<F>& p) {
  const F zz = F::square_inlined(p.z);
  const F z = F::multiply_inlined(p.y, p.z);
  const F third = F::multiply_inlined(p.x - zz, p.x + zz);
  const F m = third.half() + third;
  const F yy = F::square_inlined(p.y);
  const F s = F::multiply_inlined(p.x, yy);
  const F x = F::square_inlined(m) - s - s;
  return {x, F::reduce(F::difference(F::product(m, s - x), F::wide_square(yy))), z};
}

}  // namespace gapsbench
