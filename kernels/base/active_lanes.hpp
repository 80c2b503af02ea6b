// The lanes of a warp that are running together at some point. On a CPU there are none.
#pragma once

#include "base/uint.hpp"

namespace gapsbench {

class Lanes {
 public:
  // Every one of them must call rejoin.
#ifdef __CUDA_ARCH__
  GB_INLINE static Lanes here() { return Lanes(__activemask()); }
  GB_INLINE void rejoin() const { __syncwarp(mask_); }
#else
  GB_INLINE static Lanes here() { return Lanes(1); }
  GB_INLINE void rejoin() const {}
#endif

 private:
  GB_INLINE explicit Lanes(u32 mask) : mask_(mask) {}
  [[maybe_unused]] u32 mask_;
};

}  // namespace gapsbench
