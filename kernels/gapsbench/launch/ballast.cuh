// Implements the switch `ballast`, which steers ptxas's choice between two pipes.
//
// A move, or an addition of two numbers, can run on the integer pipe, or as an IMAD on the pipe
// that also multiplies. ptxas shares such instructions out so that a kernel's code has about as
// many for either pipe. It counts each instruction once, however often it runs, so it loads the
// multiplier in a kernel that spends its time in a few short functions full of multiplies.
// Instructions for that pipe which never run correct the count.
#pragma once

#include "gapsbench/launch/interface.hpp"

namespace gapsbench {

// `sass` leaves this function out of a kernel's totals.
template <int Count>
__device__ __noinline__ void ballast(float* sink) {
  float x = *sink;
#pragma unroll
  for (int i = 0; i < Count; ++i) x = fmaf(x, x, x);
  *sink = x;
}

// Links the ballast into the calling kernel. No launch has a negative length of a chain.
template <class Config>
__device__ __forceinline__ void carry_ballast(const Launch& launch) {
  if constexpr (Config::ballast > 0) {
    if (launch.links < 0) ballast<Config::ballast>(static_cast<float*>(launch.scratch));
  }
}

}  // namespace gapsbench
