// The class that holds a CUDA stream and the device buffers for the items on that stream, which are
// either a whole batch or one chunk after another.
#pragma once

#include <algorithm>
#include <array>

#include "gapsbench/executors/batch.hpp"
#include "gapsbench/executors/cuda_resources.hpp"
#include "gapsbench/executors/launch_limit.hpp"
#include "gapsbench/executors/stopwatch.hpp"

namespace gapsbench {

// The most blocks that each of an operation's kernels may have.
struct GridLimits {
  std::array<std::size_t, Operation::max_kernels> blocks{};
  std::size_t wave = 0;  // The most items that any of the kernels needs to fill the card once.

  // If the scratch space would pass this limit, fewer threads are launched, and each takes several
  // items.
  static constexpr std::size_t scratch_limit = std::size_t{2} << 30;

  GridLimits(const Operation& operation, std::size_t streams) {
    const int multiprocessors = device_attribute<cudaDevAttrMultiProcessorCount>();
    const std::size_t scratch = std::max<std::size_t>(operation.sizes.scratch, 1);
    const std::size_t affordable =
        std::max<std::size_t>(scratch_limit / streams / scratch / operation.gpu.block, 1);
    for (int k = 0; k < operation.kernel_count; ++k) {
      const std::size_t per_multiprocessor = operation.kernels[k].blocks_per_multiprocessor();
      const std::size_t resident = per_multiprocessor * multiprocessors;
      blocks.at(k) = operation.gpu.resident_grid ? std::min(resident, affordable) : affordable;
      wave = std::max(wave, resident * operation.gpu.items_per_block());
    }
  }
};

// Consecutive items of a batch.
struct Chunk {
  std::size_t first, count;
};

class StreamWorkspace {
 public:
  StreamWorkspace(const Operation& operation, const GridLimits& limits)
      : operation_(operation), limits_(limits), launch_limit_(limits.wave) {}

  void reserve(const Batch& batch, Chunk chunk) {
    buffers_.inputs.reserve(input_bytes(batch, chunk), operation_.wipes);
    buffers_.outputs.reserve(output_bytes(batch, chunk), operation_.wipes);
    buffers_.offsets.reserve(offset_bytes(batch, chunk));
    reserve_working_memory(chunk.count);
  }

  // Makes room for what the kernels need besides the records.
  void reserve_working_memory(std::size_t count) {
    const Sizes& sizes = operation_.sizes;
    const bool secret = operation_.wipes;
    const std::size_t max_threads = std::ranges::max(limits_.blocks) * operation_.gpu.block;
    const std::size_t whole_warps = (count * operation_.gpu.threads_per_item + 31) / 32 * 32;
    buffers_.states.reserve(count * sizes.state, secret);
    buffers_.work.reserve(count * sizes.work, secret);
    buffers_.host_work.reserve(count * sizes.host_work, secret);
    buffers_.scratch.reserve(std::min(whole_warps, max_threads) * sizes.scratch, secret);
  }

  // If the operation wipes, queues the zeroing of what has been reserved since the last wipe.
  void wipe(cudaStream_t stream, bool keep_states = false) {
    if (!operation_.wipes) return;
    buffers_.inputs.wipe(stream);
    buffers_.outputs.wipe(stream);
    if (!keep_states) buffers_.states.wipe(stream);
    buffers_.work.wipe(stream);
    buffers_.scratch.wipe(stream);
    buffers_.host_work.wipe(stream);
  }

  cudaStream_t stream() const { return main_.get(); }

  void release() {
    auto& [inputs, outputs, offsets, states, scratch, work, host_work] = buffers_;
    for (DeviceBuffer* buffer : {&inputs, &outputs, &offsets, &states, &scratch, &work}) {
      buffer->release();
    }
    host_work.release();
  }

  // Overwrites every buffer that kernels write, and returns once that is done.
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

  // upload, compute and download only queue their work on the stream. wait returns when it is done.
  // Only where a watchdog makes it split the items into several launches does compute wait itself.
  void upload(const Batch& batch, Chunk chunk) const {
    main_.copy(buffers_.inputs.data(), &batch.inputs[batch.input_offset(chunk.first)],
               input_bytes(batch, chunk), cudaMemcpyHostToDevice);
    if (batch.offsets.empty()) return;
    main_.copy(buffers_.offsets.data(), &batch.offsets[chunk.first], offset_bytes(batch, chunk),
               cudaMemcpyHostToDevice);
  }

  void compute(const Launch& launch, Chunk chunk, const Interval& interval) {
    const DeviceRecords records{buffers_.inputs.data(), buffers_.outputs.data(),
                                reinterpret_cast<const RecordOffsets*>(buffers_.offsets.data()),
                                chunk.count};
    compute(launch, records, chunk.first, interval, stream());
  }

  // Queues the kernels on any stream, for records whose first has the index `first` in its batch.
  void compute(Launch launch, const DeviceRecords& records, std::size_t first,
               const Interval& interval, cudaStream_t stream) {
    launch.inputs = records.inputs;
    launch.outputs = records.outputs;
    launch.offsets = records.offsets;
    launch.states = launch.part == Part::rest
                        ? static_cast<std::byte*>(launch.states) + first * operation_.sizes.state
                        : states();
    launch.work = buffers_.work.data();
    launch.host_work = buffers_.host_work.data();
    launch.scratch = buffers_.scratch.data();
    launch.first_item = first;
    launch.count = records.count;
    interval.record(stream, [&] {
      if (launch.count <= launch_limit_.items(launch)) {
        launch_all(launch, interval.start, stream);
      } else {
        launch_in_parts(launch, interval.start, stream);
      }
    });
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
  static std::size_t offset_bytes(const Batch& batch, Chunk chunk) {
    return batch.offsets.empty() ? 0 : (chunk.count + 1) * sizeof(RecordOffsets);
  }

  // Launches the kernels in order. A forked kernel runs on a second stream as soon as the inputs
  // are uploaded, and the last kernel waits for it.
  void launch_all(const Launch& launch, const Event& uploaded, cudaStream_t stream) const {
    const std::size_t per_block = operation_.gpu.items_per_block();
    const std::size_t needed = (launch.count + per_block - 1) / per_block;
    for (int k = 0; k < operation_.kernel_count; ++k) {
      const bool is_forked = operation_.forked && k == operation_.kernel_count - 2;
      if (is_forked) uploaded.make_wait(forked_.get());
      const std::size_t blocks = std::min(needed, limits_.blocks.at(k));
      operation_.kernels[k].launch(launch, blocks, is_forked ? forked_.get() : stream);
      if (is_forked) {
        joined_.record(forked_.get());
        joined_.make_wait(stream);
      }
    }
  }

  // Launches as many items at a time as the watchdog allows, and times each launch for the next.
  void launch_in_parts(Launch launch, const Event& uploaded, cudaStream_t stream) {
    check(cudaStreamSynchronize(stream));
    for (std::size_t left = launch.count; left != 0; left -= launch.count) {
      launch.count = std::min(left, launch_limit_.items(launch));
      const double seconds = wall_seconds([&] {
        launch_all(launch, uploaded, stream);
        check(cudaStreamSynchronize(stream));
      });
      launch_limit_.record(launch, seconds);
      skip_launched_items(launch, stream);
    }
  }

  // Makes `launch` begin after its `count` items.
  void skip_launched_items(Launch& launch, cudaStream_t stream) const {
    const Sizes& sizes = operation_.sizes;
    if (launch.offsets == nullptr) {
      launch.inputs += launch.count * sizes.input;
      launch.outputs += launch.count * sizes.output;
    } else {
      const RecordOffsets first = read_from_device(launch.offsets, stream);
      launch.offsets += launch.count;
      const RecordOffsets next = read_from_device(launch.offsets, stream);
      launch.inputs += (next.input - first.input) * record_step;
      launch.outputs += (next.output - first.output) * record_step;
    }
    launch.states = static_cast<std::byte*>(launch.states) + launch.count * sizes.state;
    launch.first_item += launch.count;
  }

  static RecordOffsets read_from_device(const RecordOffsets* offsets, cudaStream_t stream) {
    RecordOffsets value{};
    check(cudaMemcpyAsync(&value, offsets, sizeof value, cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));
    return value;
  }

  struct Buffers {
    DeviceBuffer inputs, outputs, offsets, states, scratch, work;
    PinnedBuffer host_work;
  };

  const Operation& operation_;
  GridLimits limits_;
  LaunchLimit launch_limit_;
  Buffers buffers_;
  Stream main_, forked_;
  Event joined_;
};

}  // namespace gapsbench
