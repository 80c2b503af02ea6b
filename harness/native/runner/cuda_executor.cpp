// The executor that runs an operation on the GPU. This is host code: the kernels are in the unit.

#include <deque>
#include <utility>

#include "runner/chunk_size.hpp"
#include "runner/copy_executor.hpp"
#include "runner/executor.hpp"
#include "runner/own_kernels.hpp"
#include "runner/stopwatch.hpp"
#include "runner/stream_workspace.hpp"

// NVIDIA's runtime wheel has these two functions in its library, but lacks their header.
extern "C" cudaError_t cudaProfilerStart();
extern "C" cudaError_t cudaProfilerStop();

namespace gapsbench {
namespace {

void end_profile() {
  check(launch_end_of_profile());
  check(cudaDeviceSynchronize());
  check(cudaProfilerStop());
}

// The time during which at least one of the intervals ran.
double covered_seconds(std::span<const Interval> intervals) {
  std::vector<std::pair<double, double>> spans;
  for (const auto& [start, stop] : intervals) {
    spans.emplace_back(start.seconds_since(intervals[0].start),
                       stop.seconds_since(intervals[0].start));
  }
  std::ranges::sort(spans);
  double covered = 0;
  double reached = spans[0].first;
  for (const auto& [start, stop] : spans) {
    covered += std::max(0.0, stop - std::max(start, reached));
    reached = std::max(reached, stop);
  }
  return covered;
}

class CudaExecutor final : public Executor {
 public:
  CudaExecutor(const Operation& operation, std::span<const std::byte> base,
               const CudaExecutor* sibling)
      : Executor(operation, base),
        resident_(operation, GridLimits(operation, 1)),
        ahead_(operation, GridLimits(operation, 1)) {
    const std::size_t streams = operation.gpu.streams;
    const GridLimits limits(operation, streams);
    while (workspaces_.size() < streams) workspaces_.emplace_back(operation, limits);
    wave_ = limits.wave;
    base_.reserve(base.size());
    if (!base.empty()) {
      check(cudaMemcpy(base_.data(), base.data(), base.size(), cudaMemcpyHostToDevice));
    }
    table_ = sibling != nullptr ? sibling->table_ : std::make_shared<DeviceBuffer>();
    table_->reserve(operation.sizes.table);
    if (sibling == nullptr) table_->fill(poison);
    cache_.reserve(operation.sizes.cache);
    cache_.fill(std::byte{0});
    // The first launch also loads code and grows the stacks, which must not be timed.
    if (table_->size() != 0) fill_table();
  }

  std::pmr::memory_resource* host_memory() override {
    return operation().gpu.pinned ? &pinned_ : Executor::host_memory();
  }

  double fill_table() override {
    intervals_[0].record(nullptr, [&] { operation().fill_table(table_->data(), base_.data()); });
    return intervals_[0].seconds();
  }

  void poison_table() override { table_->fill(poison); }

  void upload(const Batch& batch) override {
    resident_.reserve(batch, all_items(batch));
    resident_.upload(batch, all_items(batch));
    resident_.wait();
  }

  double run_kernels(Batch& batch) override {
    if (poisons_) resident_.poison_results();
    const PersistingCache cache(operation().gpu.persisting);
    const bool profiled = std::exchange(profiles_next_run_, false);
    if (profiled) check(cudaProfilerStart());
    resident_.compute(common_launch(batch), all_items(batch), intervals_[0]);
    const double seconds = intervals_[0].seconds();
    if (profiled) end_profile();
    return seconds;
  }

  void download(Batch& batch) override {
    resident_.download(batch, all_items(batch));
    resident_.wait();
  }

  Timing run_end_to_end(Batch& batch) override {
    const std::size_t size = chunk_items(operation().gpu, batch, wave_);
    const std::size_t chunks = (batch.count + size - 1) / size;
    const std::size_t streams = std::min(chunks, workspaces_.size());
    const auto chunk = [&](std::size_t i) {
      return Chunk{i * size, std::min(size, batch.count - i * size)};
    };
    if (intervals_.size() < chunks) intervals_.resize(chunks);

    Timing timing;
    timing.allocation = wall_seconds([&] {
      for (std::size_t i = 0; i < chunks; ++i) workspaces_[i % streams].reserve(batch, chunk(i));
    });
    if (poisons_) {
      for (std::size_t i = 0; i < streams; ++i) workspaces_[i].poison_results();
    }
    const PersistingCache cache(operation().gpu.persisting);
    const double seconds = wall_seconds([&] {
      const Launch launch = common_launch(batch);
      for (std::size_t i = 0; i < chunks; ++i) {
        const StreamWorkspace& workspace = workspaces_[i % streams];
        workspace.upload(batch, chunk(i));
        workspace.compute(launch, chunk(i), intervals_[i]);
        workspace.download(batch, chunk(i));
      }
      for (std::size_t i = 0; i < streams; ++i) workspaces_[i].wait();
    });
    if (!operation().gpu.pooled) timing.allocation += wall_seconds([&] { release_workspaces(); });
    timing.total = timing.allocation + seconds;
    timing.kernel = covered_seconds(std::span(intervals_).first(chunks));
    return timing;
  }

  void release_batch() override {
    resident_.release();
    released_bytes_ = 0;
  }

  void poison_every_batch() override { poisons_ = true; }
  void profile_next_run() override { profiles_next_run_ = true; }

  std::uint64_t cache_hits() const override {
    std::uint64_t hits = 0;
    if (cache_.size() != 0) {
      check(cudaMemcpy(&hits, cache_.data(), sizeof hits, cudaMemcpyDeviceToHost));
    }
    return hits;
  }

  std::size_t device_bytes() const override { return device_bytes_in_use() + released_bytes_; }

 protected:
  std::span<std::byte> work_ahead(Batch& blank) override {
    Launch launch = common_launch(blank);
    launch.part = Part::ahead;
    ahead_.reserve(blank, all_items(blank));
    if (poisons_) ahead_.poison_results();
    ahead_.upload(blank, all_items(blank));
    ahead_.compute(launch, all_items(blank), intervals_[0]);
    ahead_.wait();
    return {ahead_.states(), blank.count * operation().sizes.state};
  }

 private:
  static Chunk all_items(const Batch& batch) { return {0, batch.count}; }

  Launch common_launch(const Batch& batch) {
    return begin_batch(batch, base_.data(), table_->data(), cache_.data());
  }

  void release_workspaces() {
    released_bytes_ = 0;
    for (StreamWorkspace& workspace : workspaces_) {
      released_bytes_ += workspace.bytes();
      workspace.release();
    }
  }

  PinnedMemory pinned_;
  DeviceBuffer base_, cache_;
  std::shared_ptr<DeviceBuffer> table_;
  StreamWorkspace resident_;                // Holds the uploaded batch of `run_kernels`.
  StreamWorkspace ahead_;                   // Holds the states that `work_ahead` has prepared.
  std::deque<StreamWorkspace> workspaces_;  // The chunks of `run_end_to_end` take turns on these.
  std::vector<Interval> intervals_{1};
  std::size_t wave_ = 0;            // See GridLimits.
  std::size_t released_bytes_ = 0;  // What the latest end-to-end run used, and has freed again.
  bool poisons_ = false, profiles_next_run_ = false;
};

}  // namespace

std::unique_ptr<Executor> make_cuda_executor(const Operation& operation,
                                             std::span<const std::byte> base,
                                             const Executor* sibling) {
  if (operation.gpu.copies_only) return std::make_unique<CopyExecutor>(operation, base);
  return std::make_unique<CudaExecutor>(operation, base,
                                        dynamic_cast<const CudaExecutor*>(sibling));
}

}  // namespace gapsbench
