// The executor that runs an operation on the GPU. This is host code: the kernels are in the
// operation.
#pragma once

#include <deque>
#include <utility>

#include "gapsbench/executors/chunk_size.hpp"
#include "gapsbench/executors/executor.hpp"
#include "gapsbench/executors/stream_workspace.hpp"

namespace gapsbench {

// The time during which at least one of the intervals ran.
inline double covered_seconds(std::span<const Interval> intervals) {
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

// The executor works on the card that is current when it is made, which must be current in every
// call. With a `sibling` of the same operation and base, it shares that executor's table.
class CudaExecutor final : public Executor {
 public:
  CudaExecutor(const Operation& operation, std::span<const std::byte> base,
               const CudaExecutor* sibling = nullptr)
      : Executor(operation, base),
        resident_(operation, GridLimits(operation, 1)),
        ahead_(operation, GridLimits(operation, 1)) {
    free_at_start();
    const std::size_t streams = operation.gpu.streams;
    const GridLimits limits(operation, streams);
    while (workspaces_.size() < streams) workspaces_.emplace_back(operation, limits);
    wave_ = limits.wave;
    base_.reserve(base.size(), operation.wipes);
    upload_base();
    table_ = sibling != nullptr ? sibling->table_ : std::make_shared<DeviceBuffer>();
    table_->reserve(operation.sizes.table, operation.wipes);
    if (sibling == nullptr) table_->fill(poison);
    cache_.reserve(operation.sizes.cache);
    cache_.fill(std::byte{0});
    // The first launch also loads code and grows the stacks, which must not be timed.
    if (table_->size() != 0) fill_table();
  }

  void set_base(std::span<const std::byte> base) override {
    Executor::set_base(base);
    upload_base();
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
    resident_.compute(common_launch(batch), all_items(batch), intervals_[0]);
    return intervals_[0].seconds();
  }

  // Computes the caller's records on the caller's stream, under a new key for the nonces, and
  // returns when that is done. Zeroing the working memory is only queued.
  void run_records(const DeviceRecords& records, cudaStream_t stream, int links = 1) {
    resident_.reserve_working_memory(records.count);
    const PersistingCache cache(operation().gpu.persisting);
    draw_nonce_key();
    const Launch launch =
        begin_batch(records.count, links, base_.data(), table_->data(), cache_.data());
    draw_nonce_key();  // The old key would give away the nonces that this batch uses.
    resident_.compute(launch, records, 0, intervals_[0], stream);
    resident_.wipe(stream);
    intervals_[0].seconds();
  }

  void download(Batch& batch) override {
    resident_.download(batch, all_items(batch));
    resident_.wait();
  }

  Timing run_end_to_end(Batch& batch) override {
    try {
      return run_chunks(batch);
    } catch (...) {
      if (operation().wipes) release_workspaces();
      throw;
    }
  }

  void release_batch() override {
    resident_.release();
    released_bytes_ = 0;
  }

  void poison_every_batch(bool poisons) override { poisons_ = poisons; }

  std::uint64_t cache_hits() const override {
    std::uint64_t hits = 0;
    if (cache_.size() != 0) {
      check(cudaMemcpy(&hits, cache_.data(), sizeof hits, cudaMemcpyDeviceToHost));
    }
    return hits;
  }

  std::size_t device_bytes() const override {
    return free_at_start() - std::min(free_at_start(), free_device_bytes()) + released_bytes_;
  }

 protected:
  std::span<std::byte> work_ahead(Batch& blank) override {
    Launch launch = common_launch(blank);
    launch.part = Part::ahead;
    ahead_.wipe(ahead_.stream());  // Drops the items that were prepared earlier.
    ahead_.reserve(blank, all_items(blank));
    if (poisons_) ahead_.poison_results();
    ahead_.upload(blank, all_items(blank));
    ahead_.compute(launch, all_items(blank), intervals_[0]);
    ahead_.wipe(ahead_.stream(), /*keep_states=*/true);
    ahead_.wait();
    return {ahead_.states(), blank.count * operation().sizes.state};
  }

 private:
  // The free memory when the process made its first executor, and so had a CUDA context already.
  static std::size_t free_at_start() {
    static const std::size_t bytes = free_device_bytes();
    return bytes;
  }

  static Chunk all_items(const Batch& batch) { return {0, batch.count}; }

  Launch common_launch(const Batch& batch) {
    return begin_batch(batch.count, batch.links, base_.data(), table_->data(), cache_.data());
  }

  // A copy from pageable memory may return early, and our streams do not wait for the default one.
  void upload_base() const {
    if (base_.size() == 0) return;
    check(cudaMemcpy(base_.data(), host_base(), base_.size(), cudaMemcpyHostToDevice));
    check(cudaStreamSynchronize(nullptr));
  }

  Timing run_chunks(Batch& batch) {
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
        StreamWorkspace& workspace = workspaces_[i % streams];
        workspace.upload(batch, chunk(i));
        workspace.compute(launch, chunk(i), intervals_[i]);
        workspace.download(batch, chunk(i));
      }
      for (std::size_t i = 0; i < streams; ++i) workspaces_[i].wipe(workspaces_[i].stream());
      for (std::size_t i = 0; i < streams; ++i) workspaces_[i].wait();
      if (operation().wipes && launch.part == Part::rest) {
        const std::size_t bytes = batch.count * operation().sizes.state;
        check(cudaMemsetAsync(launch.states, 0, bytes, ahead_.stream()));
        ahead_.wait();
      }
    });
    if (!operation().gpu.pooled) timing.allocation += wall_seconds([&] { release_workspaces(); });
    timing.total = timing.allocation + seconds;
    timing.kernel = covered_seconds(std::span(intervals_).first(chunks));
    return timing;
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
  bool poisons_ = false;
};

}  // namespace gapsbench
