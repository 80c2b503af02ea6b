// Runs an operation on the GPU, each item on one thread.
#pragma once

#include <algorithm>

#include "runner/executor.hpp"
#include "runner/stopwatch.hpp"
#include "switches.hpp"
#include "units/cuda_support.cuh"
#include "units/operation.hpp"

namespace gapsbench {

inline constexpr int resident_blocks = (32 * Chosen::warps + Chosen::block - 1) / Chosen::block;

template <class Op>
__global__ void __launch_bounds__(Chosen::block, resident_blocks)
    run_items(const typename Op::Input* __restrict__ inputs,
              typename Op::Output* __restrict__ outputs, unsigned count,
              typename Op::Context context) {
  const unsigned thread = blockIdx.x * Chosen::block + threadIdx.x;
  context.scratch += thread;
  GB_ROLLED
  for (unsigned i = thread; i < count; i += gridDim.x * Chosen::block) {
    outputs[i] = Op::run(inputs[i], context);
  }
}

// One warp a block: the jobs are few and long, so they should spread over the card.
template <class Op>
__global__ void __launch_bounds__(32)
    fill_table(typename Op::Context::Table* table, const typename Op::Base* base) {
  const auto job = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (job < Op::Context::Table::jobs) Op::fill(*table, *base, job);
}

template <class Op>
class CudaExecutor final : public Executor {
  using Input = typename Op::Input;
  using Output = typename Op::Output;
  using Table = typename Op::Context::Table;
  using Scratch = typename Op::Context::Scratch;

  // Past this, fewer threads are launched, and each takes several items.
  static constexpr std::size_t scratch_limit = std::size_t{2} << 30;

 public:
  explicit CudaExecutor([[maybe_unused]] std::span<const std::byte> base_bytes) {
    int per_multiprocessor = 0;
    int multiprocessors = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, run_items<Op>,
                                                        Chosen::block, 0));
    check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
    if constexpr (Chosen::grid == Grid::resident) {
      max_blocks_ =
          std::min(max_blocks_, static_cast<std::size_t>(per_multiprocessor) * multiprocessors);
    }
    if constexpr (has_table<Op>) {
      const auto base = read_base<Op>(base_bytes);
      shape_.table_bytes = sizeof(Table);
      shape_.table_seconds = wall_seconds([&] {
        table_ = device_array<Table>(1);
        const auto copy = device_array<typename Op::Base>(1);
        check(cudaMemcpy(copy.get(), &base, sizeof base, cudaMemcpyHostToDevice));
        fill_table<Op><<<(Table::jobs + 31) / 32, 32>>>(table_.get(), copy.get());
        check(cudaGetLastError());
        check(cudaDeviceSynchronize());
      });
    }
  }

  Shape shape() const override { return shape_; }

  void upload(std::span<const std::byte> inputs) override {
    resident_ = {};
    resident_ = stage(inputs);
    check(cudaMemset(resident_.outputs.get(), static_cast<int>(poison),
                     resident_.count * sizeof(Output)));
    check(cudaDeviceSynchronize());
  }

  double run(int links) override {
    return timer_.seconds([&] { launch(resident_, links); });
  }

  void download(std::span<std::byte> outputs) override { copy_back(resident_, outputs); }

  void serve(std::span<const std::byte> inputs, std::span<std::byte> outputs, int links) override {
    resident_ = {};
    const Buffers buffers = stage(inputs);
    launch(buffers, links);
    copy_back(buffers, outputs);
    served_bytes_ = buffers.bytes();
  }

  std::size_t device_bytes() const override {
    return device_bytes_in_use() + (resident_.count == 0 ? served_bytes_ : 0);
  }

 private:
  struct Buffers {
    std::size_t count = 0;
    std::size_t blocks = 0;
    DevicePointer<Input> inputs;
    DevicePointer<Output> outputs;
    DevicePointer<Scratch> scratch;

    std::size_t threads() const { return std::min(count, blocks * Chosen::block); }
    std::size_t bytes() const {
      return count * (sizeof(Input) + sizeof(Output)) + threads() * sizeof(Scratch);
    }
  };

  Buffers stage(std::span<const std::byte> inputs) const {
    Buffers b;
    b.count = inputs.size() / sizeof(Input);
    b.blocks = std::min(max_blocks_, (b.count + Chosen::block - 1) / Chosen::block);
    b.inputs = device_array<Input>(b.count);
    b.outputs = device_array<Output>(b.count);
    if constexpr (!std::is_empty_v<Scratch>) b.scratch = device_array<Scratch>(b.threads());
    check(cudaMemcpy(b.inputs.get(), inputs.data(), inputs.size(), cudaMemcpyHostToDevice));
    return b;
  }

  void launch(const Buffers& b, int links) const {
    run_items<Op><<<b.blocks, Chosen::block>>>(b.inputs.get(), b.outputs.get(), b.count,
                                               {table_.get(), b.scratch.get(), links});
    check(cudaGetLastError());
  }

  static void copy_back(const Buffers& b, std::span<std::byte> outputs) {
    check(cudaMemcpy(outputs.data(), b.outputs.get(), outputs.size(), cudaMemcpyDeviceToHost));
  }

  Shape shape_{sizeof(Input), sizeof(Output)};
  std::size_t max_blocks_ = scratch_limit / sizeof(Scratch) / Chosen::block;
  std::size_t served_bytes_ = 0;
  DevicePointer<Table> table_;
  Buffers resident_;
  EventTimer timer_;
};

}  // namespace gapsbench
