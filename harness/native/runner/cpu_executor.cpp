// The executor that runs an operation on the host's threads. Each thread takes the next few items
// whenever it has finished its last ones.

#include <algorithm>
#include <cstdlib>

#include "gapsbench/launch/workers.hpp"
#include "runner/executor.hpp"
#include "runner/stopwatch.hpp"

namespace gapsbench {
namespace {

struct Free {
  void operator()(void* pointer) const { std::free(pointer); }
};
using Memory = std::unique_ptr<void, Free>;

// Allocates zeros with calloc, whose large blocks cost nothing until their pages are used.
Memory allocate_zeros(std::size_t bytes) {
  static_assert(alignof(std::max_align_t) >= record_step);
  Memory memory(std::calloc(bytes + 1, 1));
  if (!memory) throw std::bad_alloc();
  return memory;
}

class CpuExecutor final : public Executor {
 public:
  CpuExecutor(const Operation& operation, std::span<const std::byte> base, unsigned threads)
      : Executor(operation, base),
        table_(allocate_zeros(operation.sizes.table)),
        cache_(allocate_zeros(operation.sizes.cache)),
        scratch_(threads),
        workers_(threads) {
    for (Memory& scratch : scratch_) scratch = allocate_zeros(operation.sizes.scratch + cache_line);
    if (operation.enter_thread != nullptr) {
      workers_.run(threads, [&](unsigned /*worker*/) { operation.enter_thread(); });
    }
  }

  double fill_table() override {
    thread_use_ = {};
    return wall_seconds([&] { operation().fill_table(table_.get(), host_base()); });
  }

  void poison_table() override {
    std::memset(table_.get(), static_cast<int>(poison), operation().sizes.table);
  }

  double run_kernels(Batch& batch) override { return compute(batch, common_launch(batch)); }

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
    if (operation().sizes.cache != 0) std::memcpy(&hits, cache_.get(), sizeof hits);
    return hits;
  }

 protected:
  std::span<std::byte> work_ahead(Batch& blank) override {
    states_.resize(blank.count * operation().sizes.state);
    Launch launch = common_launch(blank);
    launch.part = Part::ahead;
    launch.states = states_.data();
    compute(blank, launch);
    return states_;
  }

 private:
  Launch common_launch(const Batch& batch) {
    return begin_batch(batch, host_base(), table_.get(), cache_.get());
  }

  // Shares the batch among the threads, and returns the seconds until all have finished.
  double compute(Batch& batch, const Launch& common) {
    const auto threads = std::min<std::size_t>(workers_.size(), batch.count);
    const std::size_t items_at_once =
        threads == 1 ? batch.count
                     : std::max<std::size_t>(1, batch.count / threads / takes_per_thread);
    std::atomic<std::size_t> next = 0;
    std::atomic_flag one_is_idle;
    thread_use_ = {static_cast<unsigned>(threads), 0};
    const double start = clock_seconds(CLOCK_MONOTONIC);
    const Workers::Task task = [&](unsigned worker) {
      for (auto first = next.fetch_add(items_at_once); first < batch.count;
           first = next.fetch_add(items_at_once)) {
        Launch launch = common;
        launch.inputs = &batch.inputs[batch.input_offset(first)];
        launch.outputs = &batch.outputs[batch.output_offset(first)];
        launch.offsets = batch.offsets.empty() ? nullptr : &batch.offsets[first];
        if (common.part != Part::whole) {
          launch.states = static_cast<std::byte*>(common.states) + first * operation().sizes.state;
        }
        launch.scratch = scratch_[worker].get();
        launch.first_item = first;
        launch.count = std::min(items_at_once, batch.count - first);
        operation().kernels[0].launch(launch, 1, nullptr);
      }
      if (threads > 1 && !one_is_idle.test_and_set()) {
        thread_use_.seconds = clock_seconds(CLOCK_MONOTONIC) - start;
      }
    };
    return wall_seconds([&] { workers_.run(threads, task); });
  }

  static constexpr std::size_t cache_line = 64;
  // A thread's part of a batch is taken in so many pieces, so that a slow core delays little.
  static constexpr std::size_t takes_per_thread = 32;

  std::vector<std::byte> states_;
  Memory table_, cache_;
  std::vector<Memory> scratch_;
  ThreadUse thread_use_;
  Workers workers_;
};

}  // namespace

std::unique_ptr<Executor> make_cpu_executor(const Operation& operation,
                                            std::span<const std::byte> base, unsigned threads) {
  if (threads == 0) throw std::invalid_argument("an operation needs a thread");
  return std::make_unique<CpuExecutor>(operation, base, threads);
}

}  // namespace gapsbench
