// Gives a BatchKernel the host's threads and memory. cuda_device.hpp has the same interface.
#pragma once

#include <optional>

#include "gapsbench/batch/schema.hpp"
#include "gapsbench/executors/cpu_executor.hpp"

namespace gapsbench::batch {

template <>
class Device<Backend::cpu> {
 public:
  static constexpr std::size_t items_per_piece = std::size_t{1} << 16;

  // Zero threads mean one for each core.
  Device(const Operation& operation, unsigned threads)
      : operation_(operation), threads_(threads == 0 ? allowed_cores() : threads) {}

  // Makes the device ready for one call, and later cleans up after it, however the call ends.
  void enter(void* /*stream*/) {
    if (executor_) executor_->restart_after_fork();
  }
  void leave() noexcept { finish_piece(); }

  void set_base(std::span<const std::byte> base) {
    if (executor_) {
      executor_->set_base(base);
    } else {
      executor_.emplace(operation_, base, threads_);
    }
    if (operation_.sizes.table != 0) executor().fill_table();
  }

  static bool is_on_host(const void* /*pointer*/) { return true; }

  // Copies some of the caller's bytes to the host.
  static void read(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }

  // Returns memory that lasts until the piece is finished. The next piece gets the same buffers.
  std::byte* allocate(std::size_t bytes) {
    if (used_.size() == buffers_.size()) buffers_.emplace_back();
    HostBuffer& buffer = buffers_[used_.size()];
    if (buffer.size() < bytes) buffer = {bytes, false};
    used_.emplace_back(buffer.data(), bytes);
    return buffer.data();
  }

  // These two return where the device finds some of the caller's inputs, and puts its outputs.
  template <class T>
  T* input(T* data, std::size_t /*bytes*/) {
    return data;
  }
  template <class T>
  T* output(T* data, std::size_t /*bytes*/) {
    return data;
  }

  template <class Job>
  void for_each(std::size_t count, const Job& job) {
    executor().share(count, [&](unsigned /*worker*/, std::size_t first, std::size_t some) {
      for (std::size_t item = first; item < first + some; ++item) job(item);
    });
  }

  void check_all(const Field& field, const CheckJob& job) {
    for_each(job.records.count,
             [&](std::size_t item) { job.report(item, field.check(job.value(item), job.given)); });
  }

  void compute(const DeviceRecords& records) { executor().run_records(records); }

  // Returns once the piece's outputs are where the caller wants them, and its buffers are wiped.
  void finish_piece() {
    if (operation_.wipes) {
      for (const std::span<std::byte> bytes : used_) wipe(bytes.data(), bytes.size());
    }
    used_.clear();
  }

 private:
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): a BatchKernel sets the base first.
  CpuExecutor& executor() { return *executor_; }

  const Operation& operation_;
  unsigned threads_;
  std::optional<CpuExecutor> executor_;
  std::vector<HostBuffer> buffers_;
  std::vector<std::span<std::byte>> used_;
};

}  // namespace gapsbench::batch
