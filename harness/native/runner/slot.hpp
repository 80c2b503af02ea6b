// An open operation, with the batch that its next runs take and the way that they are timed.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "runner/executor.hpp"

namespace gapsbench {

class Slot {
 public:
  explicit Slot(std::unique_ptr<Executor> executor) : executor_(std::move(executor)) {
    executor_->poison_every_batch();
  }

  Executor& executor() { return *executor_; }
  std::uint64_t hits() const { return hits_; }
  Usage take_usage() { return std::exchange(usage_, {}); }

  // `timing` is kernel, end_to_end or table.
  void select(int links, std::span<const std::byte> records, const std::string& timing) {
    if (timing == "table" && executor_->operation().fill_table == nullptr) {
      throw std::invalid_argument("with these switches, the operation has no table to time");
    }
    timing_ = timing;
    primer_.reset();
    executor_->clear();
    make(batch_, records, links);
    if (timing == "kernel") executor_->upload(batch());
    if (timing == "table") executor_->poison_table();
  }

  void poison_results() {
    std::ranges::fill(batch().outputs, poison);
    if (timing_ == "table") executor_->poison_table();
  }

  // Each run starts with these items' identities in the cache, and no others.
  void prime(std::span<const std::byte> records) { make(primer_, records, 1); }

  Timing run() {
    if (timing_ == "table") return with_usage([&] { return Timing{executor_->fill_table()}; });
    executor_->forget_identities();
    if (primer_) executor_->serve(*primer_);
    if (executor_->operation().prepares) executor_->prepare(batch().count);
    const std::uint64_t earlier = executor_->cache_hits();
    const Timing timing = with_usage([&] {
      return timing_ == "kernel" ? Timing{executor_->run(batch())} : executor_->serve(batch());
    });
    hits_ = executor_->cache_hits() - earlier;
    return timing;
  }

  // A table is checked through the batch that it gives.
  const Batch& finished() {
    if (timing_ == "table") executor_->serve(batch());
    if (timing_ == "kernel") executor_->download(batch());
    return batch();
  }

 private:
  template <class Timed>
  Timing with_usage(const Timed& timed) {
    const double before = executor_->cpu_seconds();
    const Timing timing = timed();
    usage_.cpu += executor_->cpu_seconds() - before;
    usage_.wall += timing.total;
    usage_.all_busy += executor_->sharing().seconds;
    usage_.threads = executor_->sharing().threads;
    return timing;
  }

  Batch& batch() {
    if (!batch_) throw std::invalid_argument("no batch is selected");
    return *batch_;
  }

  void make(std::optional<Batch>& batch, std::span<const std::byte> records, int links) {
    batch.emplace(executor_->operation(), records, links, executor_->host_memory());
  }

  std::unique_ptr<Executor> executor_;  // Outlives the batches, whose memory it may own.
  std::optional<Batch> batch_, primer_;
  std::string timing_;
  std::uint64_t hits_ = 0;
  Usage usage_;
};

}  // namespace gapsbench
