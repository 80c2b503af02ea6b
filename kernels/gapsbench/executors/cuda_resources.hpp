// The classes that own CUDA's memory, streams and events.
#pragma once

#include <algorithm>
#include <memory>
#include <memory_resource>

#include "gapsbench/executors/wiping.hpp"
#include "gapsbench/launch/cuda_check.cuh"

namespace gapsbench {

// The bytes of the card's memory that no process uses.
inline std::size_t free_device_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return free;
}

// A buffer in device memory, or with `Pinned` in pinned host memory.
template <bool Pinned>
class Buffer {
 public:
  // Makes room for `bytes`. If the buffer has to grow, its content is lost. A `secret` buffer is
  // zeroed before it is freed.
  void reserve(std::size_t bytes, bool secret = false) {
    if (bytes > size_) {
      release();
      // Under WSL2, cudaMalloc would not fail, but spill into the host's far slower memory. Asking
      // takes time, so a size that has fitted before, as in a timed run, is not asked about again.
      if (!Pinned && bytes > largest_ && bytes > free_device_bytes()) throw DeviceMemoryFull();
      void* pointer = nullptr;
      check(Pinned ? cudaMallocHost(&pointer, bytes) : cudaMalloc(&pointer, bytes));
      data_ = {static_cast<std::byte*>(pointer), Free{secret ? bytes : 0}};
      size_ = bytes;
      largest_ = std::max(largest_, bytes);
    }
    used_ = std::max(used_, bytes);
  }

  void release() {
    data_.reset();
    size_ = used_ = 0;
  }

  // Zeroes all that was reserved since the last wipe. For device memory, that is only queued on the
  // stream. For pinned memory, it waits for the stream first.
  void wipe(cudaStream_t stream) {
    if (used_ == 0) return;
    check(Pinned ? cudaStreamSynchronize(stream) : cudaMemsetAsync(data(), 0, used_, stream));
    if (Pinned) gapsbench::wipe(data(), used_);
    used_ = 0;
  }

  // Sets every byte, and waits until the device has done so.
  void fill(std::byte value) const {
    if (size_ == 0) return;
    check(cudaMemset(data(), static_cast<int>(value), size_));
    check(cudaDeviceSynchronize());
  }

  std::byte* data() const { return data_.get(); }
  std::size_t size() const { return size_; }

 private:
  struct Free {
    std::size_t secret_bytes;

    void operator()(void* pointer) const {
      if (secret_bytes != 0) {
        cudaDeviceSynchronize();  // After a failure, kernels may still be writing here.
        if (Pinned) {
          gapsbench::wipe(pointer, secret_bytes);
        } else {
          cudaMemset(pointer, 0, secret_bytes);
          cudaDeviceSynchronize();
        }
      }
      (Pinned ? cudaFreeHost : cudaFree)(pointer);
    }
  };

  std::unique_ptr<std::byte, Free> data_{nullptr, Free{0}};
  std::size_t size_ = 0, used_ = 0, largest_ = 0;
};

using DeviceBuffer = Buffer<false>;
using PinnedBuffer = Buffer<true>;

// While an object of this class lives, as much of the L2 cache as the card allows is set aside for
// persisting accesses. The destructor restores the cache, so that no other kernel is affected.
class PersistingCache {
 public:
  explicit PersistingCache(bool wanted)
      : bytes_(wanted ? device_attribute<cudaDevAttrMaxPersistingL2CacheSize>() : 0) {
    if (bytes_ == 0) return;
    check(cudaDeviceGetLimit(&before_, cudaLimitPersistingL2CacheSize));
    check(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, bytes_));
  }

  PersistingCache(const PersistingCache&) = delete;
  PersistingCache& operator=(const PersistingCache&) = delete;

  ~PersistingCache() {
    if (bytes_ == 0) return;
    cudaCtxResetPersistingL2Cache();
    cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, before_);
  }

 private:
  std::size_t bytes_, before_ = 0;
};

// Lets a std::pmr container allocate pinned host memory.
class PinnedMemory final : public std::pmr::memory_resource {
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    void* pointer = nullptr;
    check(cudaMallocHost(&pointer, bytes));
    return pointer;
  }

  void do_deallocate(void* pointer, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
    cudaFreeHost(pointer);
  }

  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

class Event {
 public:
  Event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event));
    event_.reset(event);
  }

  void record(cudaStream_t stream) const { check(cudaEventRecord(event_.get(), stream)); }
  // Makes all later work on `stream` wait for this event.
  void make_wait(cudaStream_t stream) const { check(cudaStreamWaitEvent(stream, event_.get())); }

  double seconds_since(const Event& start) const {
    check(cudaEventSynchronize(event_.get()));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.event_.get(), event_.get()));
    return milliseconds / 1e3;
  }

 private:
  std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)> event_{nullptr, &cudaEventDestroy};
};

// Two events, recorded before and after some work on one stream.
struct Interval {
  Event start, stop;

  template <class Work>
  void record(cudaStream_t stream, const Work& work) const {
    start.record(stream);
    work();
    stop.record(stream);
  }

  double seconds() const { return stop.seconds_since(start); }
};

class Stream {
 public:
  Stream() : Stream(cudaStreamNonBlocking) {}

  explicit Stream(unsigned flags) {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, flags));
    stream_.reset(stream);
  }

  cudaStream_t get() const { return stream_.get(); }
  void wait() const { check(cudaStreamSynchronize(get())); }

  void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) const {
    if (bytes != 0) check(cudaMemcpyAsync(to, from, bytes, kind, get()));
  }

 private:
  std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)> stream_{nullptr, &cudaStreamDestroy};
};

}  // namespace gapsbench
