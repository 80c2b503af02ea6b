// The executor that runs an operation on the host's threads. Each thread takes the next few items
// whenever it has finished its last ones.
#pragma once

#include <algorithm>

#include "gapsbench/executors/executor.hpp"
#include "gapsbench/launch/workers.hpp"

namespace gapsbench {

class CpuExecutor final : public Executor {
 public:
  CpuExecutor(const Operation& operation, std::span<const std::byte> base, unsigned threads)
      : Executor(operation, base),
        table_(operation.sizes.table, operation.wipes),
        cache_(operation.sizes.cache, false),
        scratch_(threads),
        workers_(threads) {
    if (threads == 0) throw std::invalid_argument("an operation needs a thread");
    for (HostBuffer& scratch : scratch_) scratch = {operation.sizes.scratch + cache_line, false};
    if (operation.enter_thread != nullptr) {
      workers_.run(threads, [&](unsigned /*worker*/) { operation.enter_thread(); });
    }
  }

  double fill_table() override {
    thread_use_ = {};
    return wall_seconds([&] {
      operation().fill_table(table_.data(), host_base());
      if (operation().wipes) wipe_stack();
    });
  }

  void poison_table() override {
    std::memset(table_.data(), static_cast<int>(poison), operation().sizes.table);
  }

  double run_kernels(Batch& batch) override {
    Launch launch = common_launch(batch.count, batch.links);
    return compute(records_of(batch), launch);
  }

  // Computes the caller's records under a new key for the nonces, so that not even a child of
  // fork() repeats one.
  void run_records(const DeviceRecords& records, int links = 1) {
    draw_nonce_key();
    Launch launch = common_launch(records.count, links);
    compute(records, launch);
    draw_nonce_key();  // The old key would give away the nonces that have been used.
  }

  void restart_after_fork() { workers_.restart_after_fork(); }

  // Shares `count` items among the threads, which call work(worker, first, count) for a few at a
  // time. Returns the seconds until all have finished. `work` must not throw.
  double share(std::size_t count,
               const std::function<void(unsigned, std::size_t, std::size_t)>& work) {
    const auto threads = std::min<std::size_t>(workers_.size(), count);
    const std::size_t items_at_once = threads <= 1 ? count : items_per_take(count, threads);
    std::atomic<std::size_t> next = 0;
    std::atomic_flag one_is_idle;
    thread_use_ = {static_cast<unsigned>(threads), 0};
    const double start = clock_seconds(CLOCK_MONOTONIC);
    const Workers::Task task = [&](unsigned worker) {
      for (auto first = next.fetch_add(items_at_once); first < count;
           first = next.fetch_add(items_at_once)) {
        work(worker, first, std::min(items_at_once, count - first));
      }
      if (threads > 1 && !one_is_idle.test_and_set()) {
        thread_use_.seconds = clock_seconds(CLOCK_MONOTONIC) - start;
      }
      if (operation().wipes) {
        scratch_[worker].wipe();
        wipe_stack();
      }
    };
    return wall_seconds([&] { workers_.run(threads, task); });
  }

  Timing run_end_to_end(Batch& batch) override {
    const double seconds = run_kernels(batch);
    return {seconds, 0, seconds};
  }

  double cpu_seconds() override {
    double seconds = 0;
    for (unsigned i = 0; i < workers_.size(); ++i) seconds += cpu_seconds_of(workers_.handle(i));
    return seconds;
  }

  ThreadUse thread_use() const override { return thread_use_; }

  std::uint64_t cache_hits() const override {
    std::uint64_t hits = 0;
    if (operation().sizes.cache != 0) std::memcpy(&hits, cache_.data(), sizeof hits);
    return hits;
  }

 protected:
  std::span<std::byte> work_ahead(Batch& blank) override {
    const std::size_t bytes = blank.count * operation().sizes.state;
    if (states_.size() != bytes) states_ = {bytes, operation().wipes};
    Launch launch = common_launch(blank.count, 1);
    launch.part = Part::ahead;
    launch.states = states_.data();
    compute(records_of(blank), launch);
    return {states_.data(), bytes};
  }

 private:
  // Returns a number of whole packs, unless that would leave a thread without work.
  std::size_t items_per_take(std::size_t count, std::size_t threads) const {
    const std::size_t pack = operation().items_together;
    const std::size_t packs = std::max<std::size_t>(1, count / threads / takes_per_thread / pack);
    return std::min(packs * pack, (count + threads - 1) / threads);
  }

  static DeviceRecords records_of(Batch& batch) {
    return {batch.inputs.data(), batch.outputs.data(),
            batch.offsets.empty() ? nullptr : batch.offsets.data(), batch.count};
  }

  Launch common_launch(std::size_t count, int links) {
    return begin_batch(count, links, host_base(), table_.data(), cache_.data());
  }

  // Runs the kernel on all records, and returns the seconds. `common` is used up.
  double compute(const DeviceRecords& records, Launch& common) {
    const Sizes& sizes = operation().sizes;
    const auto run_some = [&](unsigned worker, std::size_t first, std::size_t count) {
      Launch launch = common;
      launch.offsets = records.offsets == nullptr ? nullptr : &records.offsets[first];
      launch.inputs = records.inputs + records.input_offset(first, sizes);
      launch.outputs = records.outputs + records.output_offset(first, sizes);
      if (common.part != Part::whole) {
        launch.states = static_cast<std::byte*>(common.states) + first * sizes.state;
      }
      launch.scratch = scratch_[worker].data();
      launch.first_item = first;
      launch.count = count;
      operation().kernels[0].launch(launch, 1, nullptr);
      if (operation().wipes && common.part == Part::rest) wipe(launch.states, count * sizes.state);
    };
    const double seconds = share(records.count, std::cref(run_some));
    wipe(common.nonce_key, sizeof common.nonce_key);
    return seconds;
  }

  static constexpr std::size_t cache_line = 64;
  // A thread's part of a batch is taken in so many pieces, so that a slow core delays little.
  static constexpr std::size_t takes_per_thread = 32;

  HostBuffer states_, table_, cache_;
  std::vector<HostBuffer> scratch_;
  ThreadUse thread_use_;
  Workers workers_;
};

}  // namespace gapsbench
