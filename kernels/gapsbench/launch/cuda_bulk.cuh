// Runs a bulk operation as a CUDA kernel.
#pragma once

#include <algorithm>

#include "gapsbench/launch/bulk.hpp"
#include "gapsbench/launch/cuda_kernels.cuh"

namespace gapsbench {

// The template parameters are the same as those of run_items, since `sass` finds an operation's
// kernels by them.
template <class Op, int First, int Last>
__global__ void __launch_bounds__(Op::Config::block, resident_blocks<Op, First, Last>())
    run_bulk(const __grid_constant__ Launch launch,
             const __grid_constant__ typename Op::LaunchConstants constants) {
  constexpr u32 items_per_block = Op::Config::block * Op::ways;
  run_interleaved<Op>(launch, constants, Op::LookupTables::load(),
                      blockIdx.x * items_per_block + threadIdx.x, Op::Config::block,
                      gridDim.x * items_per_block);
}

template <class Op>
void launch_bulk(const Launch& launch, unsigned blocks, void* stream) {
  constexpr u32 items_per_block = Op::Config::block * Op::ways;
  blocks = std::min(blocks, (launch.count + items_per_block - 1) / items_per_block);
  run_bulk<Op, 0, 0><<<blocks, Op::Config::block, Op::LookupTables::shared_bytes,
                       static_cast<cudaStream_t>(stream)>>>(launch, constants_of<Op>(launch));
  check(cudaGetLastError());
}

// Returns how many blocks fit a multiprocessor. The runner calls this before any launch, so this is
// also where the kernel's limit of shared memory is raised.
template <class Op>
int bulk_blocks() {
  const auto kernel = run_bulk<Op, 0, 0>;
  constexpr int bytes = Op::LookupTables::shared_bytes;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, Op::Config::block, bytes));
  return blocks;
}

template <class Op>
void add_bulk(Operation& operation) {
  operation.kernels[operation.kernel_count++] = {launch_bulk<Op>, bulk_blocks<Op>};
  operation.gpu = gpu_options<Op>();
}

}  // namespace gapsbench
