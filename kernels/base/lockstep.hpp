// The barrier behind the switch `lockstep`, which keeps the warps of a block at the same place in
// the code.
#pragma once

#include "base/calls.hpp"
#include "switches.hpp"

namespace gapsbench {

// Only some families have the switch, and only on a GPU.
template <class Config>
concept InLockstep = Config::lockstep == Lockstep::on;

// Nothing is exchanged at this barrier. It keeps a block's warps at the same instructions, so that
// one fetch serves them all: a pairing's loops do not fit the instruction cache.
template <class Config>
GB_INLINE void lockstep_barrier() {
#ifdef __CUDA_ARCH__
  if constexpr (InLockstep<Config>) __syncthreads();
#endif
}

}  // namespace gapsbench
