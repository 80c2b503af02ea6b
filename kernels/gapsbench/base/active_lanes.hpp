// Records which lanes of a warp are active, so that they can reconverge after divergent code. On a
// CPU this does nothing.
#pragma once

#include "gapsbench/base/uint.hpp"

namespace gapsbench {

class ActiveLanes {
 public:
  // Every lane that called current() must also call reconverge().
#ifdef __CUDA_ARCH__
  GB_INLINE static ActiveLanes current() { return ActiveLanes(__activemask()); }
  GB_INLINE void reconverge() const { __syncwarp(mask_); }
#else
  GB_INLINE static ActiveLanes current() { return ActiveLanes(1); }
  GB_INLINE void reconverge() const {}
#endif

 private:
  GB_INLINE explicit ActiveLanes(u32 mask) : mask_(mask) {}
  [[maybe_unused]] u32 mask_;
};

}  // namespace gapsbench
