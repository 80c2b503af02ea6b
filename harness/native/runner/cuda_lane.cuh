// A stream with the device buffers for a run of items: a whole batch, or one chunk after another.
#pragma once

#include <algorithm>
#include <array>

#include "runner/batch.hpp"
#include "runner/cuda_support.cuh"

namespace gapsbench {

// How many blocks each of an operation's kernels may have.
struct GridLimits {
  std::array<std::size_t, Operation::max_kernels> blocks{};
  std::size_t wave = 0;  // Items that fill the card once, in the kernel that fits the most.

  // Past this much scratch space, fewer threads are launched, and each takes several items.
  static constexpr std::size_t scratch_limit = std::size_t{2} << 30;

  GridLimits(const Operation& operation, std::size_t lanes) {
    const int multiprocessors = device_attribute<cudaDevAttrMultiProcessorCount>();
    const std::size_t scratch = std::max<std::size_t>(operation.sizes.scratch, 1);
    const std::size_t affordable =
        std::max<std::size_t>(scratch_limit / lanes / scratch / operation.gpu.block, 1);
    for (int k = 0; k < operation.kernel_count; ++k) {
      const std::size_t each = operation.kernels[k].blocks_per_multiprocessor();
      const std::size_t resident = each * multiprocessors;
      blocks.at(k) = operation.gpu.resident_grid ? std::min(resident, affordable) : affordable;
      wave = std::max(wave, resident * operation.gpu.items_per_block());
    }
  }
};

struct Chunk {
  std::size_t first, count;
};

class Lane {
 public:
  Lane(const Operation& operation, const GridLimits& limits)
      : operation_(operation), limits_(limits) {}

  void reserve(const Batch& batch, Chunk chunk) {
    const std::size_t most = std::ranges::max(limits_.blocks) * operation_.gpu.block;
    buffers_.inputs.reserve(input_bytes(batch, chunk));
    buffers_.outputs.reserve(output_bytes(batch, chunk));
    buffers_.offsets.reserve(place_bytes(batch, chunk));
    buffers_.states.reserve(chunk.count * operation_.sizes.state);
    buffers_.work.reserve(chunk.count * operation_.sizes.work);
    buffers_.host_work.reserve(chunk.count * operation_.sizes.host_work);
    const std::size_t whole_warps = (chunk.count * operation_.gpu.threads_per_item + 31) / 32 * 32;
    buffers_.scratch.reserve(std::min(whole_warps, most) * operation_.sizes.scratch);
  }

  void release() { buffers_ = {}; }

  // Overwrites all that kernels write, and returns once that is done.
  void poison_results() const {
    buffers_.outputs.fill(poison);
    buffers_.states.fill(poison);
    buffers_.work.fill(poison);
    buffers_.scratch.fill(poison);
  }

  std::byte* states() const { return buffers_.states.data(); }

  std::size_t bytes() const {
    const auto& [inputs, outputs, offsets, states, scratch, work, host_work] = buffers_;
    return inputs.size() + outputs.size() + offsets.size() + states.size() + scratch.size() +
           work.size();
  }

  // These three only put work on the stream.
  void upload(const Batch& batch, Chunk chunk) const {
    main_.copy(buffers_.inputs.data(), &batch.inputs[batch.input_offset(chunk.first)],
               input_bytes(batch, chunk), cudaMemcpyHostToDevice);
    if (batch.offsets.empty()) return;
    main_.copy(buffers_.offsets.data(), &batch.offsets[chunk.first], place_bytes(batch, chunk),
               cudaMemcpyHostToDevice);
  }

  void compute(Launch launch, Chunk chunk, const Interval& interval) const {
    launch.inputs = buffers_.inputs.data();
    launch.outputs = buffers_.outputs.data();
    launch.offsets = reinterpret_cast<const RecordOffsets*>(buffers_.offsets.data());
    launch.states = launch.part == Part::rest ? static_cast<std::byte*>(launch.states) +
                                                    chunk.first * operation_.sizes.state
                                              : states();
    launch.work = buffers_.work.data();
    launch.host_work = buffers_.host_work.data();
    launch.scratch = buffers_.scratch.data();
    launch.first_item = chunk.first;
    launch.count = chunk.count;
    interval.record(main_.get(), [&] { launch_all(launch, interval.start); });
  }

  void download(Batch& batch, Chunk chunk) const {
    main_.copy(&batch.outputs[batch.output_offset(chunk.first)], buffers_.outputs.data(),
               output_bytes(batch, chunk), cudaMemcpyDeviceToHost);
  }

  void wait() const { main_.wait(); }

 private:
  static std::size_t input_bytes(const Batch& batch, Chunk chunk) {
    return batch.input_offset(chunk.first + chunk.count) - batch.input_offset(chunk.first);
  }
  static std::size_t output_bytes(const Batch& batch, Chunk chunk) {
    return batch.output_offset(chunk.first + chunk.count) - batch.output_offset(chunk.first);
  }
  static std::size_t place_bytes(const Batch& batch, Chunk chunk) {
    return batch.offsets.empty() ? 0 : (chunk.count + 1) * sizeof(RecordOffsets);
  }

  void launch_all(const Launch& launch, const Event& uploaded) const {
    const std::size_t in_a_block = operation_.gpu.items_per_block();
    const std::size_t needed = (launch.count + in_a_block - 1) / in_a_block;
    for (int k = 0; k < operation_.kernel_count; ++k) {
      const bool aside = operation_.forked && k == operation_.kernel_count - 2;
      if (aside) uploaded.hold_back(side_.get());
      const std::size_t blocks = std::min(needed, limits_.blocks.at(k));
      operation_.kernels[k].launch(launch, blocks, aside ? side_.get() : main_.get());
      if (aside) {
        joined_.record(side_.get());
        joined_.hold_back(main_.get());
      }
    }
  }

  struct Buffers {
    DeviceBuffer inputs, outputs, offsets, states, scratch, work;
    PinnedBuffer host_work;
  };

  const Operation& operation_;
  GridLimits limits_;
  Buffers buffers_;
  Stream main_, side_;
  Event joined_;
};

}  // namespace gapsbench
