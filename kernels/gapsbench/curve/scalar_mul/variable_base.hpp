// Chooses the method that computes [k]P for a point that is not known beforehand, from the switches
// `scalar_mul` and `gt_exp`.
//
// Each method has multiply(p, k, scratch), which takes a member of the group and any 256-bit k. The
// caller provides the scratch space, so that it can lie in global memory. The GPU's stack
// interleaves the lanes word by word, which is slow for a table that each lane indexes differently.
#pragma once

#include "gapsbench/curve/scalar_mul/binary.hpp"
#include "gapsbench/curve/scalar_mul/glv_sac.hpp"
#include "gapsbench/curve/scalar_mul/naf.hpp"
#include "gapsbench/curve/scalar_mul/wnaf.hpp"

namespace gapsbench {

template <class G>
concept UsesNafInGt = G::multiplicative && G::Config::gt_exp == GtExp::naf;

// Whether the method is regular: every lane takes the same path, whatever its scalar.
template <class G>
concept IsRegularMul = !UsesNafInGt<G> && G::Config::scalar_mul == ScalarMul::glv_sac;

template <class G, bool WithBarriers>
GB_INLINE auto choose_scalar_mul() {
  if constexpr (UsesNafInGt<G>) {
    return NafMul<G>{};
  } else if constexpr (G::Config::scalar_mul == ScalarMul::binary) {
    return BinaryMul<G>{};
  } else if constexpr (G::Config::scalar_mul == ScalarMul::wnaf) {
    return WnafMul<G>{};
  } else {
    return SacMul<G, WithBarriers>{};
  }
}

template <class G, bool WithBarriers = false>
using VariableBase = decltype(choose_scalar_mul<G, WithBarriers>());

}  // namespace gapsbench
