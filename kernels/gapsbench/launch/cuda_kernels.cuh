// Runs an operation as CUDA kernels, with each item on one thread or on a team of lanes. A kernel
// runs the operation's steps from First to Last.
#pragma once

#include "gapsbench/config/switches.hpp"
#include "gapsbench/launch/ballast.cuh"
#include "gapsbench/launch/cuda_check.cuh"
#include "gapsbench/launch/items.hpp"

namespace gapsbench {

// The number of blocks that must fit a multiprocessor, which limits a thread's registers.
template <class Op, int First, int Last, class Config = typename Op::Config>
constexpr int resident_blocks() {
  if constexpr (First == Op::power_step && Last == First) {
    return (32 * Config::power_warps + Config::block - 1) / Config::block;
  } else {
    return (32 * Config::warps + Config::block - 1) / Config::block;
  }
}

template <class Op, int Step>
inline constexpr bool has_barriers =
    Op::cooperation(Step) != Cooperation::none && uses_barriers<typename Op::Config>;

// If one kernel has all the steps, the state is local to the thread. Otherwise it lies in global
// memory.
template <class Op, int First, int Last, int Lanes>
__device__ __forceinline__ void run_item(const Launch& launch, unsigned i,
                                         ScratchOn<Op, Lanes>& scratch) {
  using State = typename Op::State;
  if constexpr (Last - First + 1 == Op::steps) {
    State state;
    run_steps<Op, First, Last, Lanes>(launch, i, state, scratch);
  } else {
    run_steps<Op, First, Last, Lanes>(launch, i, static_cast<State*>(launch.states)[i], scratch);
  }
}

// A warp stays whole if the step has barriers or its lanes share items: lanes past the end of the
// batch repeat the last item. A warp without any item exits, and no barrier then waits for it.
template <class Op, int First, int Last>
__global__ void __launch_bounds__(Op::Config::block, resident_blocks<Op, First, Last>())
    run_items(const __grid_constant__ Launch launch) {
  carry_ballast<typename Op::Config>(launch);
  const unsigned thread = blockIdx.x * Op::Config::block + threadIdx.x;
  const unsigned lane = has_barriers<Op, First> || Op::lanes > 1 ? threadIdx.x % 32 / Op::lanes : 0;
  auto* scratch = static_cast<typename Op::Scratch*>(launch.scratch) + thread;
  GB_ROLLED
  for (unsigned i = thread / Op::lanes - lane; i < launch.count;
       i += gridDim.x * (Op::Config::block / Op::lanes)) {
    run_item<Op, First, Last, 1>(launch, min(i + lane, launch.count - 1), *scratch);
  }
}

// Teams serve to cut latency, so their launch bounds leave a thread all the registers that it can
// have.
inline constexpr int team_block = 128;
template <int Lanes>
inline constexpr int teams_per_block = team_block / 32 * (32 / Lanes);

// Runs each item on a team of lanes. Teams past the end of the batch repeat the last item.
template <class Op, int First, int Last, int Lanes>
__device__ __forceinline__ void run_team(const Launch& launch) {
  const unsigned first = blockIdx.x * teams_per_block<Lanes> + threadIdx.x / 32 * (32 / Lanes);
  if (first >= launch.count) return;
  None none;
  run_item<Op, First, Last, Lanes>(launch, min(first + team_in_warp<Lanes>(), launch.count - 1),
                                   none);
}

template <class Op, int First, int Last>
__global__ void __launch_bounds__(team_block, 2) run_teams(const __grid_constant__ Launch launch) {
  run_team<Op, First, Last, team_lanes>(launch);
}

template <class Op, int First, int Last>
__global__ void __launch_bounds__(team_block, 2) run_warps(const __grid_constant__ Launch launch) {
  run_team<Op, First, Last, warp_team_lanes>(launch);
}

// Fills a table, with one warp per block: the jobs are few and long, so they should spread over all
// multiprocessors.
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

// Whether the whole batch fits this many waves of teams.
template <int Lanes>
bool fits_waves(const Launch& launch, unsigned waves) {
  const unsigned wave =
      2 * teams_per_block<Lanes> * device_attribute<cudaDevAttrMultiProcessorCount>();
  return launch.first_item + launch.count <= waves * wave;
}

template <class Op, int First, int Last>
void launch_teams(const Launch& launch, cudaStream_t stream) {
  constexpr WarpTeam setting = Op::Config::warp_team;
  const auto blocks = [&](unsigned teams) { return (launch.count + teams - 1) / teams; };
  const bool in_warps = setting == WarpTeam::always ||
                        (setting == WarpTeam::tiny && fits_waves<warp_team_lanes>(launch, 1));
  if constexpr (setting != WarpTeam::never) {
    if (in_warps)
      run_warps<Op, First, Last>
          <<<blocks(teams_per_block<warp_team_lanes>), team_block, 0, stream>>>(launch);
  }
  if constexpr (setting != WarpTeam::always) {
    if (!in_warps)
      run_teams<Op, First, Last>
          <<<blocks(teams_per_block<team_lanes>), team_block, 0, stream>>>(launch);
  }
}

// `team=small` takes teams for up to two waves of them, which last about as long as one item on one
// lane. A block of 256 threads puts two warps on each scheduler, which makes that three waves.
template <class Op, int First, int Last>
void launch_items(const Launch& launch, unsigned blocks, void* stream) {
  auto* const on = static_cast<cudaStream_t>(stream);
  constexpr unsigned waves = Op::Config::block < 256 ? 2 : 3;
  const bool in_teams = always_in_teams<Op, First> ||
                        (has_team_kernel<Op, First> && fits_waves<team_lanes>(launch, waves));
  if constexpr (has_team_kernel<Op, First>) {
    if (in_teams) launch_teams<Op, First, Last>(launch, on);
  }
  if constexpr (!always_in_teams<Op, First>) {
    if (!in_teams) run_items<Op, First, Last><<<blocks, Op::Config::block, 0, on>>>(launch);
  }
  check(cudaGetLastError());
}

template <class Op, int First, int Last>
int blocks_per_multiprocessor() {
  int blocks = resident_blocks<Op, First, Last>();
  if constexpr (!always_in_teams<Op, First>) {
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, run_items<Op, First, Last>,
                                                        Op::Config::block, 0));
  }
  return blocks;
}

template <class Op, int First, int Last>
void add_kernel(Operation& operation) {
  operation.kernels[operation.kernel_count++] = {launch_items<Op, First, Last>,
                                                 blocks_per_multiprocessor<Op, First, Last>};
}

// Whether any step has barriers or teams, and so needs a kernel of its own.
template <class Op, int Step = Op::steps - 1>
constexpr bool needs_separate_kernels() {
  if constexpr (Step < 0) {
    return false;
  } else {
    return has_barriers<Op, Step> || has_team_kernel<Op, Step> ||
           needs_separate_kernels<Op, Step - 1>();
  }
}

template <class Config>
constexpr Chunking chunking_of() {
  if (Config::transfer != Transfer::streams) return Chunking::none;
  if (Config::chunks == Chunks::waves) return Chunking::waves;
  return Config::chunks == Chunks::shares ? Chunking::shares : Chunking::balanced;
}

template <class Op>
GpuOptions gpu_options() {
  using Config = typename Op::Config;
  return {
      .block = Config::block,
      .threads_per_item = Op::lanes,
      .resident_grid = Config::grid == Grid::resident,
      .pooled = Config::buffers == Buffers::pooled,
      .pinned = Config::transfer != Transfer::pageable,
      .chunking = chunking_of<Config>(),
      .streams = chunking_of<Config>() == Chunking::none ? 1 : Config::streams,
  };
}

// Whether each step gets a kernel of its own. Otherwise one kernel runs all the steps.
template <class Op>
inline constexpr bool kernel_per_step =
    Op::steps > 1 &&
    (!is_scheme<Op> || Op::Config::steps != Steps::fused || needs_separate_kernels<Op>());

template <class Op, class Config = typename Op::Config>
void add_kernels(Operation& operation) {
  if constexpr (kernel_per_step<Op>) {
    static_assert(Op::steps <= Operation::max_kernels);
    [&]<int... Step>(std::integer_sequence<int, Step...> /*steps*/) {
      (add_kernel<Op, Step, Step>(operation), ...);
    }(std::make_integer_sequence<int, Op::steps>{});
    operation.sizes.state = sizeof(typename Op::State);
    operation.forked = Op::forked && Config::steps == Steps::parallel;
  } else {
    add_kernel<Op, 0, Op::steps - 1>(operation);
  }
  operation.gpu = gpu_options<Op>();
}

}  // namespace gapsbench
