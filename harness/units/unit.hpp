// Lets a family register its operations for whichever back end it is being compiled for.
#pragma once

#ifdef __CUDACC__
#include "units/cuda_executor.cuh"
#else
#include "units/cpu_executor.hpp"
#endif

namespace gapsbench {

template <class Op>
std::unique_ptr<Executor> make_executor(std::span<const std::byte> base) {
#ifdef __CUDACC__
  return std::make_unique<CudaExecutor<Op>>(base);
#else
  return std::make_unique<CpuExecutor<Op>>(base);
#endif
}

}  // namespace gapsbench
