// Computes SM9's pairing within one thread.
#pragma once

#include "gapsbench/curve/sm9_g1.hpp"
#include "gapsbench/pairing/final_exp.hpp"
#include "gapsbench/pairing/miller.hpp"

namespace gapsbench::sm9 {

// Returns e(p, q) for members p of G1 and q of G2. With `lockstep=on`, every running thread of the
// block must call this; the presets for Family::any leave that switch off.
template <class Config>
GB_INLINE Fq12<Config> pairing(const Affine<Fq<Config>>& p, const Affine<Fq2<Config>>& q) {
  Fq12<Config> f;
  MillerFunction<Config>::evaluate(f, p, q);
  FinalExponentiation<Fq12<Config>>::apply(f);
  return f;
}

}  // namespace gapsbench::sm9
