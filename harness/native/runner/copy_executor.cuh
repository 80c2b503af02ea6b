// The ceiling of any end-to-end rate: a batch goes to the card while another comes back, each in
// one piece, from pinned memory. What comes back is what the run before has sent, so the outputs
// show that both ways worked.
#pragma once

#include <utility>

#include "runner/cuda_support.cuh"
#include "runner/executor.hpp"
#include "runner/stopwatch.hpp"

namespace gapsbench {

class CopyExecutor final : public Executor {
 public:
  CopyExecutor(const Operation& operation, std::span<const std::byte> base)
      : Executor(operation, base) {}

  std::pmr::memory_resource* host_memory() override { return &pinned_; }

  Timing serve(Batch& batch) override {
    const std::size_t bytes = batch.inputs.size();
    const auto send = [&] {
      up_.copy(arriving_.data(), batch.inputs.data(), bytes, cudaMemcpyHostToDevice);
    };
    if (arriving_.size() != bytes) {
      clear();
      arriving_.reserve(bytes);
      leaving_.reserve(bytes);
      send();
      up_.wait();
    }
    std::swap(arriving_, leaving_);
    arriving_.fill(poison);
    return {wall_seconds([&] {
      send();
      down_.copy(batch.outputs.data(), leaving_.data(), bytes, cudaMemcpyDeviceToHost);
      up_.wait();
      down_.wait();
    })};
  }

  void clear() override {
    arriving_ = {};
    leaving_ = {};
  }

  double run(Batch& /*batch*/) override { throw only_copies(); }
  double fill_table() override { throw only_copies(); }
  void poison_table() override { throw only_copies(); }
  std::uint64_t cache_hits() const override { return 0; }

 protected:
  std::span<std::byte> work_ahead(Batch& /*blank*/) override { throw only_copies(); }

 private:
  static std::invalid_argument only_copies() {
    return std::invalid_argument("a copy has only an end-to-end time");
  }

  PinnedMemory pinned_;
  DeviceBuffer arriving_, leaving_;
  Stream up_, down_;
};

}  // namespace gapsbench
