// Checks points against their curve's equation y^2 = x^3 + ax + G::b(), where a is 0 for a pairing
// curve and -3 for the others.
#pragma once

#include "gapsbench/base/uint.hpp"
#include "gapsbench/curve/point.hpp"

namespace gapsbench {

// Whether p satisfies the curve's equation. False for infinity, which is stored as (0, 0).
template <class G, class F>
GB_INLINE bool is_on_curve(const Affine<F>& p) {
  const F cube = F::multiply_cold(F::multiply_cold(p.x, p.x), p.x);
  if constexpr (a_is_minus_three<F>) {
    return F::multiply_cold(p.y, p.y) == cube - p.x.twice() - p.x + G::b();
  } else {
    return F::multiply_cold(p.y, p.y) == cube + G::b();
  }
}

// Decodes an untrusted point into p. Returns false unless both coordinates are below the modulus
// and p is on the curve. That proves membership only for a group G that is the whole curve.
template <class G, class Modulus, class F>
GB_INLINE bool decode_on_curve(const typename Affine<F>::Bytes& bytes, Affine<F>& p) {
  constexpr U256 q = Modulus::value;
  if (!(bytes.x.decode() < q && bytes.y.decode() < q)) return false;
  p = Affine<F>::decode(bytes);
  return is_on_curve<G>(p);
}

}  // namespace gapsbench
