// The equation y^2 = x^3 + ax + G::b() of every curve here: a is 0 for SM9, and otherwise -3.
#pragma once

#include "base/uint.hpp"
#include "curve/point.hpp"

namespace gapsbench {

// Infinity is not.
template <class G, class F>
GB_INLINE bool is_on_curve(const Affine<F>& p) {
  const F cube = F::multiply_cold(F::multiply_cold(p.x, p.x), p.x);
  if constexpr (a_is_minus_three<F>) {
    return F::multiply_cold(p.y, p.y) == cube - p.x.twice() - p.x + G::b();
  } else {
    return F::multiply_cold(p.y, p.y) == cube + G::b();
  }
}

// A point from outside, for a group G that is the whole curve over the prime field of Modulus.
template <class G, class Modulus, class F>
GB_INLINE bool decode_on_curve(const typename Affine<F>::Bytes& bytes, Affine<F>& p) {
  constexpr U256 q = Modulus::value;
  if (!(bytes.x.decode() < q && bytes.y.decode() < q)) return false;
  p = Affine<F>::decode(bytes);
  return is_on_curve<G>(p);
}

}  // namespace gapsbench
