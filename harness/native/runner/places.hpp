// The two places in which a user's whole kernel computes, the host and the card, behind one
// interface to their memory and their clocks.
#pragma once

#include <cstring>
#include <functional>
#include <memory_resource>

#include "gapsbench/executors/stopwatch.hpp"
#include "gapsbench/executors/wiping.hpp"
#ifdef GAPSBENCH_WITH_CUDA
#include "gapsbench/executors/cuda_resources.hpp"
#endif

namespace gapsbench {

// On a card, copy and fill only queue their work.
class Place {
 public:
  Place() = default;
  Place(const Place&) = delete;
  Place& operator=(const Place&) = delete;
  virtual ~Place() = default;

  virtual std::pmr::memory_resource* host_memory() { return std::pmr::new_delete_resource(); }
  virtual void* stream() { return nullptr; }

  // Returns the place's one buffer, grown to this size. If it has to grow, its content is lost.
  virtual std::byte* buffer(std::size_t bytes) = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void fill(std::byte* to, std::byte value, std::size_t bytes) = 0;

  // Returns the seconds of `work`. `then` follows it at once, and has finished on return.
  virtual double seconds(const std::function<void()>& work, const std::function<void()>& then) = 0;
  // Waits for the work on the stream, and then for all other work. Returns the second wait's time.
  virtual double finish() { return 0; }
};

class Host final : public Place {
 public:
  std::byte* buffer(std::size_t bytes) override {
    if (buffer_.size() < bytes) buffer_ = {bytes, false};
    return buffer_.data();
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes != 0) std::memcpy(to, from, bytes);
  }

  void fill(std::byte* to, std::byte value, std::size_t bytes) override {
    std::memset(to, static_cast<int>(value), bytes);
  }

  double seconds(const std::function<void()>& work, const std::function<void()>& then) override {
    const double taken = wall_seconds(work);
    then();
    return taken;
  }

 private:
  HostBuffer buffer_;
};

#ifdef GAPSBENCH_WITH_CUDA
class Card final : public Place {
 public:
  std::pmr::memory_resource* host_memory() override { return &pinned_; }
  void* stream() override { return stream_.get(); }

  std::byte* buffer(std::size_t bytes) override {
    buffer_.reserve(bytes);
    return buffer_.data();
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    stream_.copy(to, from, bytes, cudaMemcpyDefault);
  }

  void fill(std::byte* to, std::byte value, std::size_t bytes) override {
    check(cudaMemsetAsync(to, static_cast<int>(value), bytes, stream_.get()));
  }

  double seconds(const std::function<void()>& work, const std::function<void()>& then) override {
    interval_.record(stream_.get(), work);
    then();
    stream_.wait();
    return interval_.seconds();
  }

  double finish() override {
    stream_.wait();
    return wall_seconds([] { check(cudaDeviceSynchronize()); });
  }

 private:
  PinnedMemory pinned_;
  DeviceBuffer buffer_;
  // This stream waits for CUDA's default stream, so a kernel that launches there is timed in full.
  Stream stream_{cudaStreamDefault};
  Interval interval_;
};
#endif

}  // namespace gapsbench
