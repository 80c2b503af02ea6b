// Tests whether a decoded value belongs to its group. The tests follow the definitions, and are not
// optimized.
#pragma once

#include "gapsbench/curve/equation.hpp"
#include "gapsbench/curve/scalar_mul/binary.hpp"
#include "gapsbench/tower/fp12.hpp"

namespace gapsbench {

template <class G, class F>
GB_INLINE bool is_member(const Affine<F>& p) {
  if (p.is_infinity()) return p.x.is_zero();
  if (!is_on_curve<G>(p)) return false;
  if constexpr (a_is_minus_three<F>) {
    return true;  // These curves have prime order, so every point is a member.
  } else {
    constexpr U256 order = G::Order::value;
    typename BinaryMul<G>::Scratch none;
    return BinaryMul<G>::multiply(p, order, none).is_infinity();
  }
}

// Whether f^N is 1. This uses plain squarings, since cyclotomic ones are wrong outside the
// cyclotomic subgroup.
template <class G, class F2>
GB_INLINE bool is_member(const Fp12<F2>& f) {
  constexpr U256 order = G::Order::value;
  Fp12<F2> power = Fp12<F2>::one();
  GB_ROLLED
  for (int i = 255; i >= 0; --i) {
    power.square();
    if (order.bit(i) != 0) power *= f;
  }
  return power == Fp12<F2>::one();
}

}  // namespace gapsbench
