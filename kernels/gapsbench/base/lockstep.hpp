// The barrier behind the switch `lockstep`, which keeps the warps of a block at the same place in
// the code.
#pragma once

#include "gapsbench/base/calls.hpp"
#include "gapsbench/config/switches.hpp"

namespace gapsbench {

template <class Config>
inline constexpr bool in_lockstep = Config::lockstep == Lockstep::on;

// Whether any switch makes a step that cooperates wait at barriers.
template <class Config>
inline constexpr bool uses_barriers =
    in_lockstep<Config> || Config::block_inverse == BlockInverse::on;

// Waits for the whole block if `lockstep` is on, so every running thread of the block must then
// call it. No data is exchanged at this barrier. Its purpose is to keep the block's warps at the
// same instructions, so that one fetch serves them all: a pairing's loops do not fit the
// instruction cache.
template <class Config>
GB_INLINE void lockstep_barrier() {
#ifdef __CUDA_ARCH__
  if constexpr (in_lockstep<Config>) __syncthreads();
#endif
}

// A barrier as above, which also tells whether any of the threads that wait there passes true.
template <class Config>
GB_INLINE bool any_in_lockstep(bool value) {
#ifdef __CUDA_ARCH__
  if constexpr (in_lockstep<Config>) return __syncthreads_or(static_cast<int>(value)) != 0;
#endif
  return value;
}

}  // namespace gapsbench
