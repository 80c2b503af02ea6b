// Runs an operation's items one after another on one core.

#include <cstdlib>

#include "runner/executor.hpp"
#include "runner/stopwatch.hpp"

namespace gapsbench {
namespace {

struct Free {
  void operator()(void* pointer) const { std::free(pointer); }
};
using Memory = std::unique_ptr<void, Free>;

// Pages of a large block cost nothing until they are used.
Memory zeroed(std::size_t bytes) {
  static_assert(alignof(std::max_align_t) >= record_step);
  Memory memory(std::calloc(bytes + 1, 1));
  if (!memory) throw std::bad_alloc();
  return memory;
}

class CpuExecutor final : public Executor {
 public:
  CpuExecutor(const Operation& operation, std::span<const std::byte> base)
      : Executor(operation, base),
        base_(base.begin(), base.end()),
        table_(zeroed(operation.sizes.table)),
        cache_(zeroed(operation.sizes.cache)),
        scratch_(zeroed(operation.sizes.scratch)) {}

  double fill_table() override {
    return wall_seconds([&] { operation().fill_table(table_.get(), base_.data()); });
  }

  void poison_table() override {
    std::memset(table_.get(), static_cast<int>(poison), operation().sizes.table);
  }

  double run(Batch& batch) override {
    Launch launch = begin(batch, base_.data(), table_.get(), cache_.get());
    launch.inputs = batch.inputs.data();
    launch.outputs = batch.outputs.data();
    launch.places = batch.places.data();
    launch.scratch = scratch_.get();
    launch.count = batch.count;
    return wall_seconds([&] { operation().kernels[0].launch(launch, 1, nullptr); });
  }

  Timing serve(Batch& batch) override {
    const double seconds = run(batch);
    return {seconds, 0, seconds};
  }

  std::uint64_t cache_hits() const override {
    std::uint64_t hits = 0;
    if (operation().sizes.cache != 0) std::memcpy(&hits, cache_.get(), sizeof hits);
    return hits;
  }

 private:
  std::vector<std::byte> base_;
  Memory table_, cache_, scratch_;
};

}  // namespace

std::unique_ptr<Executor> make_cpu_executor(const Operation& operation,
                                            std::span<const std::byte> base) {
  return std::make_unique<CpuExecutor>(operation, base);
}

}  // namespace gapsbench
