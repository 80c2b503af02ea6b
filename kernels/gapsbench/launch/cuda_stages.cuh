// Runs a staged operation as CUDA kernels, one for each stage.
#pragma once

#include <algorithm>

#include "gapsbench/launch/cuda_kernels.cuh"
#include "gapsbench/launch/host_inversion.cuh"
#include "gapsbench/launch/stages.hpp"

namespace gapsbench {

// Runs a BatchStage. The template parameters are the same as those of run_items, since `sass` finds
// an operation's kernels by them.
template <class Op, int First, int Last>
__global__ void __launch_bounds__(Op::Config::block, resident_blocks<Op, First, Last>())
    run_together(const __grid_constant__ Launch launch, int call) {
  StageOf<Op, First>::run(launch, call);
}

// Returns the attribute that makes these bytes persist in L2, as far as the cache's set-aside part
// can hold them.
inline cudaLaunchAttribute persisting_window(void* start, std::size_t bytes) {
  bytes = std::min<std::size_t>(bytes, device_attribute<cudaDevAttrMaxAccessPolicyWindowSize>());
  const auto capacity = static_cast<float>(device_attribute<cudaDevAttrMaxPersistingL2CacheSize>());
  cudaLaunchAttribute attribute{};
  attribute.id = cudaLaunchAttributeAccessPolicyWindow;
  attribute.val.accessPolicyWindow = {start, bytes,
                                      std::min(1.0F, capacity / static_cast<float>(bytes)),
                                      cudaAccessPropertyPersisting, cudaAccessPropertyNormal};
  return attribute;
}

// Launches no more threads than the switch `warps` makes resident: the fewer threads there are, the
// more items share an inversion. A stage with several lanes for each item shares none.
template <class Op, int Step>
void launch_batch_stage(const Launch& launch, unsigned blocks, cudaStream_t stream) {
  using Stage = StageOf<Op, Step>;
  const unsigned resident =
      resident_blocks<Op, Step, Step>() * device_attribute<cudaDevAttrMultiProcessorCount>();
  cudaLaunchConfig_t config{std::min(blocks, resident), Op::Config::block, 0, stream, nullptr, 0};
  if constexpr (Stage::lanes > 1) {
    constexpr unsigned items_per_block = Op::Config::block / Stage::lanes;
    config.gridDim.x = (launch.count + items_per_block - 1) / items_per_block;
  }
  cudaLaunchAttribute window{};
  if (Stage::persisting_bytes != 0 && device_attribute<cudaDevAttrMaxPersistingL2CacheSize>() > 0) {
    window = persisting_window(launch.work, Stage::persisting_bytes * launch.count);
    config.attrs = &window;
    config.numAttrs = 1;
  }
  for (int call = 0; call < Stage::calls; ++call) {
    if constexpr (Stage::on_host) {
      if (call == 1) invert_on_host<typename Stage::Field>(launch, stream);
    }
    check(cudaLaunchKernelEx(&config, run_together<Op, Step, Step>, launch, call));
  }
}

template <class Op, int Step>
void launch_stage(const Launch& launch, unsigned blocks, void* stream) {
  if (!part_has_step<Op>(launch.part, Step)) return;
  if constexpr (IsBatchStage<StageOf<Op, Step>>) {
    launch_batch_stage<Op, Step>(launch, blocks, static_cast<cudaStream_t>(stream));
  } else {
    launch_items<Op, Step, Step>(launch, blocks, stream);
  }
}

template <class Op, int Step>
void add_stage(Operation& operation) {
  using Stage = StageOf<Op, Step>;
  if constexpr (IsBatchStage<Stage>) {
    operation.kernels[operation.kernel_count++] = {launch_stage<Op, Step>,
                                                   resident_blocks<Op, Step, Step>};
    operation.gpu.persisting |= Stage::persisting_bytes != 0;
    if (Stage::on_host) operation.sizes.host_work = Stage::work_bytes;
  } else if constexpr (std::is_same_v<Stage, PerItemStage>) {
    operation.kernels[operation.kernel_count++] = {launch_stage<Op, Step>,
                                                   blocks_per_multiprocessor<Op, Step, Step>};
  }
}

template <class Op>
void add_stages(Operation& operation) {
  static_assert(Op::steps <= Operation::max_kernels);
  operation.gpu = gpu_options<Op>();
  operation.sizes.state = sizeof(typename Op::State);
  operation.sizes.work = work_bytes_of<Op>;
  [&]<int... Step>(std::integer_sequence<int, Step...> /*steps*/) {
    (add_stage<Op, Step>(operation), ...);
  }(std::make_integer_sequence<int, Op::steps>{});
}

}  // namespace gapsbench
