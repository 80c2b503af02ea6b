// The base class of the executors. An executor runs one operation on one back end, and owns the
// operation's table, its identity cache and its stream of nonces. It trusts the records that it is
// given: batch/batch_kernel.hpp is the layer that validates them.
#pragma once

#include <unistd.h>

#include <cstring>
#include <memory>

#include "gapsbench/executors/batch.hpp"
#include "gapsbench/executors/stopwatch.hpp"

namespace gapsbench {

// The seconds of one run. What is neither allocation nor kernel is transfer that no kernel hides.
struct Timing {
  double total = 0, allocation = 0, kernel = 0;
};

// A method throws std::bad_alloc if memory is lacking, and another exception for other failures.
//
// If the operation `wipes`, an end-to-end run zeroes the buffers that it has used before it
// returns. The base, the table, prepared items and the key of the nonces are zeroed when they are
// dropped.
class Executor {
 public:
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() { wipe(common_.nonce_key, sizeof common_.nonce_key); }

  const Operation& operation() const { return operation_; }
  virtual bool on_gpu() const { return operation_.gpu.block != 0; }
  virtual bool has_table() const { return operation_.sizes.table != 0; }
  virtual std::size_t table_bytes() const { return operation_.sizes.table; }

  // Makes every later batch draw the same nonces, from this key. This is safe only for measuring.
  void seed(std::span<const std::byte> key) {
    if (key.size() != sizeof common_.nonce_key) throw std::invalid_argument("a key has 32 bytes");
    std::memcpy(common_.nonce_key, key.data(), key.size());
    common_.nonce_batch = 0;
    seeded_ = true;
  }

  // Makes the identity cache miss all that is in it now.
  void forget_identities() { common_.cache_forgotten = common_.cache_now; }

  // Replaces the base, and keeps all memory. Call `fill_table` afterwards, if there is a table.
  virtual void set_base(std::span<const std::byte> base) {
    if (base.size() != base_.size()) throw std::invalid_argument("the base's size is wrong");
    std::ranges::copy(base, base_.data());
    forget_identities();
  }

  // The memory in which this executor's batches are to be allocated.
  virtual std::pmr::memory_resource* host_memory() { return std::pmr::new_delete_resource(); }

  // Computes the operation's table, and returns the seconds. Call this before running any batch.
  virtual double fill_table() = 0;
  virtual void poison_table() = 0;

  // Does the steps that need no request for `count` items, and drops any items that were prepared
  // earlier. The batches that follow use the prepared items in order, each only once. A batch for
  // which too few are left does all its steps itself.
  void prepare(std::size_t count) {
    if (!operation_.works_ahead) throw std::invalid_argument("this operation cannot work ahead");
    const std::vector<std::byte> blank(count * operation_.sizes.input);
    Batch batch(operation_, blank, 1, std::pmr::new_delete_resource());
    prepared_ = {};
    prepared_ = work_ahead(batch);
  }

  // The number of prepared items that are left.
  std::size_t prepared() const { return prepared_.size() / operation_.sizes.state; }

  // For the timing `kernel`: upload a batch once, run the kernels often, and download once.
  virtual void upload(const Batch& /*batch*/) {}
  virtual double run_kernels(Batch& batch) = 0;
  virtual void download(Batch& /*batch*/) {}

  // For the timing `end_to_end`: goes from inputs in host memory to outputs in host memory.
  virtual Timing run_end_to_end(Batch& batch) = 0;

  // A measurement calls the first before each timed run, and one of the others after it.
  virtual void before_timed_run(Batch& /*batch*/, bool /*end_to_end*/) {}
  virtual void after_timed_run(Batch& /*batch*/, bool /*end_to_end*/) {}
  virtual void abandon_timed_run() {}

  // Frees the device's copy of the uploaded batch.
  virtual void release_batch() {}
  // Chooses whether the device's buffers are poisoned before each later batch, outside its time.
  // What an earlier run left there, even in freed memory, then cannot pass as this run's work.
  virtual void poison_every_batch(bool /*poisons*/) {}

  // The processor time that the computing threads have had so far.
  virtual double cpu_seconds() { return clock_seconds(CLOCK_PROCESS_CPUTIME_ID); }

  // How many of a CPU's threads shared the latest batch, and for how long all of them had items.
  struct ThreadUse {
    unsigned threads = 1;
    double seconds = 0;
  };
  virtual ThreadUse thread_use() const { return {}; }

  // The identity cache's hits since this executor was made.
  virtual std::uint64_t cache_hits() const = 0;
  // The device memory that the process held with the latest batch, beyond its CUDA context.
  virtual std::size_t device_bytes() const { return 0; }

 protected:
  Executor(const Operation& operation, std::span<const std::byte> base)
      : operation_(operation), base_(operation.sizes.base, operation.wipes) {
    Executor::set_base(base);
    draw_nonce_key();
  }

  // Never null, since a unit binds a reference to its base even if that is an empty struct.
  const void* host_base() const { return base_.data(); }

  // Draws a new key for the nonces, unless `seed` has given one.
  void draw_nonce_key() {
    if (seeded_) return;
    if (getentropy(common_.nonce_key, sizeof common_.nonce_key) != 0) {
      throw std::runtime_error("the operating system gave no random bytes");
    }
  }

  // Does the steps that need no request for a batch of blank inputs, and returns the items' states.
  virtual std::span<std::byte> work_ahead(Batch& blank) = 0;

  // Starts a new batch, and returns the arguments that all its launches have in common.
  Launch begin_batch(std::size_t count, int links, const void* base, const void* table,
                     void* cache) {
    ++common_.cache_now;
    if (!seeded_) ++common_.nonce_batch;
    Launch launch = common_;
    launch.links = links;
    launch.base = base;
    launch.host_base = host_base();
    launch.table = table;
    launch.cache = cache;
    const std::size_t needed = count * operation_.sizes.state;
    if (!prepared_.empty() && needed <= prepared_.size()) {
      launch.part = Part::rest;
      launch.states = prepared_.data();
      prepared_ = prepared_.subspan(needed);
    }
    return launch;
  }

 private:
  const Operation& operation_;
  HostBuffer base_;
  Launch common_{};
  bool seeded_ = false;
  std::span<std::byte> prepared_;
};

}  // namespace gapsbench
