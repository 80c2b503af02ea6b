// Shows the launches of one piece of work, and no others, to a profiler.
#pragma once

#ifdef GAPSBENCH_WITH_CUDA
#include "gapsbench/launch/cuda_check.cuh"
#include "runner/own_kernels.hpp"

// NVIDIA's runtime wheel has these two functions in its library, but lacks their header.
extern "C" cudaError_t cudaProfilerStart();
extern "C" cudaError_t cudaProfilerStop();
#endif

namespace gapsbench {

inline void start_profile() {
#ifdef GAPSBENCH_WITH_CUDA
  check(cudaProfilerStart());
#endif
}

inline void end_profile() {
#ifdef GAPSBENCH_WITH_CUDA
  check(launch_end_of_profile());
  check(cudaDeviceSynchronize());
  check(cudaProfilerStop());
#endif
}

}  // namespace gapsbench
