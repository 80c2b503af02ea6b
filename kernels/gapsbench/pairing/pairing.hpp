// Computes a curve's optimal ate pairing within one thread.
#pragma once

#include "gapsbench/curve/g1.hpp"
#include "gapsbench/pairing/final_exp.hpp"
#include "gapsbench/pairing/miller.hpp"

namespace gapsbench {

// Returns e(p, q) for members p of G1 and q of G2. With `lockstep=on`, every running thread of the
// block must call this; the presets for Family::any leave that switch off.
template <class Curve, class Config>
GB_INLINE Fq12<Curve, Config> pairing(const Affine<Fq<Curve, Config>>& p,
                                      const Affine<Fq2<Curve, Config>>& q) {
  Fq12<Curve, Config> f;
  MillerFunction<Curve, Config>::evaluate(f, p, q);
  FinalExponentiation<Fq12<Curve, Config>>::apply(f);
  return f;
}

}  // namespace gapsbench
