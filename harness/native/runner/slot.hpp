// The class that holds one of the runner's open operations: its executor, the batch that its next
// runs compute, and the way in which they are timed.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "gapsbench/executors/executor.hpp"
#include "runner/profiler.hpp"
#include "runner/usage.hpp"

namespace gapsbench {

class Slot {
 public:
  explicit Slot(std::unique_ptr<Executor> executor) : executor_(std::move(executor)) {
    executor_->poison_every_batch(true);
  }

  Executor& executor() { return *executor_; }
  // The identity cache's hits in the latest run.
  std::uint64_t cache_hits() const { return cache_hits_; }
  // Returns the usage of the runs since the last call.
  Usage take_usage() { return std::exchange(usage_, {}); }

  // Makes these records the batch of the next runs. `timing` is kernel, end_to_end or table.
  void select(int links, std::span<const std::byte> records, const std::string& timing) {
    if (timing == "table" && !executor_->has_table()) {
      throw std::invalid_argument("with these switches, the operation has no table to time");
    }
    timing_ = timing;
    priming_batch_.reset();
    executor_->release_batch();
    make_batch(batch_, records, links);
    if (timing == "kernel") executor_->upload(batch());
    if (timing == "table") executor_->poison_table();
  }

  void poison_results() {
    std::ranges::fill(batch().outputs, poison);
    if (timing_ == "table") executor_->poison_table();
  }

  // Makes each run start with these items' identities in the cache, and no others.
  void prime(std::span<const std::byte> records) { make_batch(priming_batch_, records, 1); }

  // Shows the timed launches of the next run of the timing `kernel`, and no others, to a profiler.
  void profile_next_run() { profiles_next_run_ = executor_->on_gpu(); }

  // Prepares one run, outside its time, and then times it.
  Timing run() {
    if (timing_ == "table") return with_usage([&] { return Timing{executor_->fill_table()}; });
    prepare_run();
    const std::uint64_t earlier = executor_->cache_hits();
    const bool profiled = timing_ == "kernel" && std::exchange(profiles_next_run_, false);
    executor_->before_timed_run(batch(), timing_ != "kernel");
    if (profiled) start_profile();
    const Timing timing = with_usage([&] { return timed_run(); });
    if (profiled) end_profile();
    executor_->after_timed_run(batch(), timing_ != "kernel");
    cache_hits_ = executor_->cache_hits() - earlier;
    return timing;
  }

  struct Repeats {
    int runs = 0;
    double seconds = 0, timed_seconds = 0;
  };

  // Prepares for `repeat`, which must be the next call.
  void start_repeats() {
    executor_->poison_every_batch(false);
    executor_->before_timed_run(batch(), timing_ != "kernel");
  }

  // Runs the batch again and again for so long, with as little as possible between two runs.
  Repeats repeat(double seconds) {
    Repeats done;
    const double start = clock_seconds(CLOCK_MONOTONIC);
    for (; done.seconds < seconds; ++done.runs) {
      prepare_run();
      done.timed_seconds += timed_run().total;
      done.seconds = clock_seconds(CLOCK_MONOTONIC) - start;
    }
    executor_->abandon_timed_run();
    executor_->poison_every_batch(true);
    return done;
  }

  // Returns the batch with its outputs. If a table was timed, the batch is computed now from that
  // table, so that checking the outputs checks the table.
  const Batch& finished_batch() {
    if (timing_ == "table") executor_->run_end_to_end(batch());
    if (timing_ == "kernel") executor_->download(batch());
    return batch();
  }

 private:
  void prepare_run() {
    executor_->forget_identities();
    if (priming_batch_) executor_->run_end_to_end(*priming_batch_);
    if (executor_->operation().prepares) executor_->prepare(batch().count);
  }

  Timing timed_run() {
    return timing_ == "kernel" ? Timing{executor_->run_kernels(batch())}
                               : executor_->run_end_to_end(batch());
  }

  template <class Timed>
  Timing with_usage(const Timed& timed) {
    const double before = executor_->cpu_seconds();
    const Timing timing = timed();
    usage_.cpu += executor_->cpu_seconds() - before;
    usage_.wall += timing.total;
    usage_.all_busy += executor_->thread_use().seconds;
    usage_.threads = executor_->thread_use().threads;
    return timing;
  }

  Batch& batch() {
    if (!batch_) throw std::invalid_argument("no batch is selected");
    return *batch_;
  }

  void make_batch(std::optional<Batch>& batch, std::span<const std::byte> records, int links) {
    batch.emplace(executor_->operation(), records, links, executor_->host_memory());
  }

  // The executor comes first, so that it outlives the batches, whose memory it may own.
  std::unique_ptr<Executor> executor_;
  std::optional<Batch> batch_, priming_batch_;
  std::string timing_;
  std::uint64_t cache_hits_ = 0;
  Usage usage_;
  bool profiles_next_run_ = false;
};

}  // namespace gapsbench
