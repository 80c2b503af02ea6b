// The executor that only copies, to measure the ceiling that the PCIe bus sets on any end-to-end
// rate. One batch goes to the card while another comes back, each in one piece and in pinned
// memory. A run brings back what the run before has sent, so its outputs show that both directions
// worked.
#pragma once

#include <utility>

#include "gapsbench/executors/cuda_resources.hpp"
#include "gapsbench/executors/executor.hpp"
#include "gapsbench/executors/stopwatch.hpp"

namespace gapsbench {

class CopyExecutor final : public Executor {
 public:
  CopyExecutor(const Operation& operation, std::span<const std::byte> base)
      : Executor(operation, base) {}

  std::pmr::memory_resource* host_memory() override { return &pinned_; }

  Timing run_end_to_end(Batch& batch) override {
    const std::size_t bytes = batch.inputs.size();
    const auto start_upload = [&] {
      upload_stream_.copy(arriving_.data(), batch.inputs.data(), bytes, cudaMemcpyHostToDevice);
    };
    if (arriving_.size() != bytes) {
      release_batch();
      arriving_.reserve(bytes);
      leaving_.reserve(bytes);
      start_upload();
      upload_stream_.wait();
    }
    std::swap(arriving_, leaving_);
    arriving_.fill(poison);
    return {wall_seconds([&] {
      start_upload();
      download_stream_.copy(batch.outputs.data(), leaving_.data(), bytes, cudaMemcpyDeviceToHost);
      upload_stream_.wait();
      download_stream_.wait();
    })};
  }

  void release_batch() override {
    arriving_ = {};
    leaving_ = {};
  }

  double run_kernels(Batch& /*batch*/) override { throw not_end_to_end(); }
  double fill_table() override { throw not_end_to_end(); }
  void poison_table() override { throw not_end_to_end(); }
  std::uint64_t cache_hits() const override { return 0; }

 protected:
  std::span<std::byte> work_ahead(Batch& /*blank*/) override { throw not_end_to_end(); }

 private:
  static std::invalid_argument not_end_to_end() {
    return std::invalid_argument("a copy has only an end-to-end time");
  }

  PinnedMemory pinned_;
  DeviceBuffer arriving_, leaving_;
  Stream upload_stream_, download_stream_;
};

}  // namespace gapsbench
