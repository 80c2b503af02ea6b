// Multiplies a point by a scalar, or raises an element of GT to a power, within one thread.
#pragma once

#include "gapsbench/curve/scalar_mul/variable_base.hpp"
#include "gapsbench/curve/scalar_mul/windows.hpp"

namespace gapsbench {

// Returns [k]p for a member p of the group G, such as sm9::G1<Config> or p256::Curve<Config>. The
// table of multiples lies on the thread's stack.
template <class G>
GB_INLINE typename G::Entry multiply(const typename G::Entry& p, const U256& k) {
  if constexpr (requires { typename G::Lattice; }) {
    typename VariableBase<G>::Scratch table;
    return G::to_entry(VariableBase<G>::multiply(p, k, table));
  } else {
    typename SignedWindowMul<G>::Scratch table;
    return G::to_entry(SignedWindowMul<G>::multiply(p, k, table));
  }
}

}  // namespace gapsbench
