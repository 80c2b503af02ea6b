// Runs a staged operation on a thread of the host, taking a chunk of items at a time through all
// the stages.
#pragma once

#include "gapsbench/launch/cpu_kernels.hpp"
#include "gapsbench/launch/stages.hpp"

namespace gapsbench {

// The memory for one chunk, which is small enough to stay in the cache, and large enough to make a
// shared inversion cheap.
template <class Op>
struct StageBuffers {
  static constexpr u32 items = 256;
  typename Op::State states[items];
  U256 work[items * work_bytes_of<Op> / sizeof(U256) + 1];
  typename Op::Scratch scratch[items_together<Op>];
};

template <class Op>
void run_stages(const Launch& launch, unsigned /*blocks*/, void* /*stream*/) {
  auto& buffers = *static_cast<StageBuffers<Op>*>(launch.scratch);
  for (u32 first = 0; first < launch.count; first += buffers.items) {
    auto* prepared = static_cast<typename Op::State*>(launch.states);
    auto* states = launch.part == Part::whole ? buffers.states : prepared + first;
    Launch chunk = launch;
    chunk.count = launch.count - first < buffers.items ? launch.count - first : buffers.items;
    chunk.states = states;
    chunk.work = buffers.work;
    repeat<Op::steps>([&](auto index) GB_LAMBDA {
      constexpr int step = decltype(index)::value;
      using Stage = StageOf<Op, step>;
      if (!part_has_step<Op>(launch.part, step)) return;
      if constexpr (IsBatchStage<Stage>) {
        for (int call = 0; call < Stage::calls; ++call) Stage::run(chunk, call);
      } else if constexpr (std::is_same_v<Stage, PerItemStage>) {
        for_each_item<Op>(chunk.count, [&](u32 i, int fiber) {
          run_steps<Op, step, step>(launch, first + i, states[i], buffers.scratch[fiber]);
        });
      }
    });
  }
}

template <class Op>
void add_stages(Operation& operation) {
  operation.kernels[operation.kernel_count++].launch = run_stages<Op>;
  operation.items_together = items_together<Op>;
  operation.sizes.state = sizeof(typename Op::State);
  operation.sizes.scratch = sizeof(StageBuffers<Op>);
}

}  // namespace gapsbench
