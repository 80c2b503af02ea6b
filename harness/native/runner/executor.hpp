// An open operation on one back end, with its tables, its cache and its nonce stream.
#pragma once

#include <unistd.h>

#include <cstring>
#include <memory>

#include "runner/batch.hpp"
#include "runner/usage.hpp"

namespace gapsbench {

// Seconds. What is neither allocation nor kernel is transfer that no kernel hides.
struct Timing {
  double total = 0, allocation = 0, kernel = 0;
};

// Lack of memory is a std::bad_alloc; other failures throw as well.
class Executor {
 public:
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  const Operation& operation() const { return operation_; }

  // From now on every batch draws the same nonces. For measuring only.
  void seed(std::span<const std::byte> key) {
    if (key.size() != sizeof common_.nonce_key) throw std::invalid_argument("a key has 32 bytes");
    std::memcpy(common_.nonce_key, key.data(), key.size());
    common_.nonce_batch = 0;
    seeded_ = true;
  }

  void forget_identities() { common_.cache_forgotten = common_.cache_now; }

  virtual std::pmr::memory_resource* host_memory() { return std::pmr::new_delete_resource(); }

  // Must run before any batch. Returns its seconds.
  virtual double fill_table() = 0;
  virtual void poison_table() = 0;

  // Does the steps ahead for so many items, and drops any that were left. The batches that follow
  // take them in order, each once. A batch for which too few are left does all its steps itself.
  void prepare(std::size_t count) {
    if (!operation_.works_ahead) throw std::invalid_argument("this operation cannot work ahead");
    const std::vector<std::byte> blank(count * operation_.sizes.input);
    Batch batch(operation_, blank, 1, std::pmr::new_delete_resource());
    prepared_ = {};
    prepared_ = work_ahead(batch);
  }

  std::size_t prepared() const { return prepared_.size() / operation_.sizes.state; }

  // Kernel time: upload once, run often, download once.
  virtual void upload(const Batch& /*batch*/) {}
  virtual double run(Batch& batch) = 0;
  virtual void download(Batch& /*batch*/) {}

  // From the batch's inputs to its outputs.
  virtual Timing serve(Batch& batch) = 0;

  // Drops the uploaded batch.
  virtual void clear() {}
  // From now on the device's buffers are poisoned before each batch, outside its time. What an
  // earlier run left there, even in freed memory, then cannot pass for this one's work.
  virtual void poison_every_batch() {}
  // Shows the launches of the next `run`, and no others, to a profiler.
  virtual void profile_next_run() {}

  // The processor's time that the threads which compute have had so far.
  virtual double cpu_seconds() { return clock_seconds(CLOCK_PROCESS_CPUTIME_ID); }

  // On a CPU: the threads that shared the latest batch, and for how long all of them had items.
  struct Sharing {
    unsigned threads = 1;
    double seconds = 0;
  };
  virtual Sharing sharing() const { return {}; }

  // Since the operation was opened.
  virtual std::uint64_t cache_hits() const = 0;
  // The most device memory in use, by anyone, with the latest batch on it.
  virtual std::size_t device_bytes() const { return 0; }

 protected:
  Executor(const Operation& operation, std::span<const std::byte> base)
      : operation_(operation), base_(base.begin(), base.end()) {
    if (base.size() != operation.sizes.base)
      throw std::invalid_argument("the base's size is wrong");
    if (getentropy(common_.nonce_key, sizeof common_.nonce_key) != 0) {
      throw std::runtime_error("the operating system gave no random bytes");
    }
  }

  // Never null, since a unit binds a reference to its base even if that is an empty struct.
  const void* host_base() const {
    return base_.empty() ? static_cast<const void*>(this) : base_.data();
  }

  // Returns the items' states.
  virtual std::span<std::byte> work_ahead(Batch& blank) = 0;

  // What all launches of a new batch share.
  Launch begin(const Batch& batch, const void* base, const void* table, void* cache) {
    ++common_.cache_now;
    if (!seeded_) ++common_.nonce_batch;
    Launch launch = common_;
    launch.links = batch.links;
    launch.base = base;
    launch.host_base = host_base();
    launch.table = table;
    launch.cache = cache;
    const std::size_t needed = batch.count * operation_.sizes.state;
    if (!prepared_.empty() && needed <= prepared_.size()) {
      launch.part = Part::rest;
      launch.states = prepared_.data();
      prepared_ = prepared_.subspan(needed);
    }
    return launch;
  }

 private:
  const Operation& operation_;
  std::vector<std::byte> base_;
  Launch common_{};
  bool seeded_ = false;
  std::span<std::byte> prepared_;
};

std::unique_ptr<Executor> make_cpu_executor(const Operation& operation,
                                            std::span<const std::byte> base, unsigned threads);
// Defined only in a runner that was built for a GPU.
std::unique_ptr<Executor> make_cuda_executor(const Operation& operation,
                                             std::span<const std::byte> base,
                                             const Executor* sibling);

}  // namespace gapsbench
