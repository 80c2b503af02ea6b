// An operation as CUDA kernels, each item on one thread.
#pragma once

#include "runner/cuda_check.cuh"
#include "switches.hpp"
#include "units/items.hpp"

namespace gapsbench {

inline constexpr int resident_blocks = (32 * Chosen::warps + Chosen::block - 1) / Chosen::block;

template <class Op, int First, int Last>
__global__ void __launch_bounds__(Chosen::block, resident_blocks)
    run_items(const __grid_constant__ Launch launch) {
  using State = typename Op::State;
  const unsigned thread = blockIdx.x * Chosen::block + threadIdx.x;
  auto* scratch = static_cast<typename Op::Scratch*>(launch.scratch) + thread;
  GB_ROLLED
  for (unsigned i = thread; i < launch.count; i += gridDim.x * Chosen::block) {
    if constexpr (Last - First + 1 == Op::steps) {
      State state;
      run_steps<Op, First, Last>(launch, i, state, *scratch);
    } else {
      run_steps<Op, First, Last>(launch, i, static_cast<State*>(launch.states)[i], *scratch);
    }
  }
}

// One warp a block: the jobs are few and long, so they should spread over the card.
template <class Op>
__global__ void __launch_bounds__(32)
    fill_jobs(typename Op::Table* table, const typename Op::Base* base) {
  const auto job = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (job < Op::Table::jobs) Op::fill(*table, *base, job);
}

template <class Op>
void fill_table(void* table, const void* base) {
  fill_jobs<Op><<<(Op::Table::jobs + 31) / 32, 32>>>(static_cast<typename Op::Table*>(table),
                                                     static_cast<const typename Op::Base*>(base));
  check(cudaGetLastError());
}

template <class Op, int First, int Last>
void launch_items(const Launch& launch, unsigned blocks, void* stream) {
  run_items<Op, First, Last>
      <<<blocks, Chosen::block, 0, static_cast<cudaStream_t>(stream)>>>(launch);
  check(cudaGetLastError());
}

template <class Op, int First, int Last>
int blocks_per_multiprocessor() {
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, run_items<Op, First, Last>,
                                                      Chosen::block, 0));
  return blocks;
}

template <class Op, int First, int Last>
void add_kernel(Operation& operation) {
  operation.kernels[operation.kernel_count++] = {launch_items<Op, First, Last>,
                                                 blocks_per_multiprocessor<Op, First, Last>};
}

template <class Op, class Config>
concept Split = Op::steps > 1 && Config::steps != Steps::fused;

template <class Op, class Config = Chosen>
void add_kernels(Operation& operation) {
  if constexpr (Split<Op, Config>) {
    static_assert(Op::steps <= Operation::max_kernels);
    [&]<int... Step>(std::integer_sequence<int, Step...> /*steps*/) {
      (add_kernel<Op, Step, Step>(operation), ...);
    }(std::make_integer_sequence<int, Op::steps>{});
    operation.sizes.state = sizeof(typename Op::State);
    operation.forked = Op::forked && Config::steps == Steps::parallel;
  } else {
    add_kernel<Op, 0, Op::steps - 1>(operation);
  }
  operation.gpu = {
      .block = Config::block,
      .resident_grid = Config::grid == Grid::resident,
      .pooled = Config::buffers == Buffers::pooled,
      .pinned = Config::transfer != Transfer::pageable,
      .chunked = Config::transfer == Transfer::streams,
  };
}

}  // namespace gapsbench
