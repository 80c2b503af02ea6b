// An accepted frame, on its way from a network thread to a worker and back.
#pragma once

#include <sys/eventfd.h>

#include <atomic>
#include <mutex>

#include "server/items.hpp"
#include "server/sockets.hpp"

namespace gapsbench {

// Of one operation, on both sides, since the start.
struct Counters {
  std::atomic<std::uint64_t> items = 0, cache_hits = 0;
};

// One of the operations that are served.
struct Offered {
  std::uint8_t code = 0;
  std::size_t eta = 0;  // So many waiting items are still for the CPU.
  RequestShape request;
  ReplyShape reply;
  Bytes base;
  const Operation* on_cpu = nullptr;  // One of them may be absent.
  const Operation* on_gpu = nullptr;
  std::unique_ptr<Counters> counters = std::make_unique<Counters>();

  const Operation& any() const { return on_cpu != nullptr ? *on_cpu : *on_gpu; }
};

// The memory of all large frames. Small ones are bounded by their connection's window.
class Budget {
  struct Refund {
    std::size_t bytes;
    void operator()(Budget* budget) const { budget->used_ -= bytes; }
  };

 public:
  using Lease = std::unique_ptr<Budget, Refund>;
  static constexpr std::size_t small = 1 << 17;

  explicit Budget(std::size_t limit) : limit_(limit) {}

  std::size_t limit() const { return limit_; }

  // Null if there is no room.
  Lease lease(std::size_t bytes) {
    const std::size_t counted = bytes <= small ? 0 : bytes;
    Lease made(this, {counted});
    if (counted != 0 && used_.fetch_add(counted) + counted > limit_) made.reset();
    return made;
  }

 private:
  std::size_t limit_;
  std::atomic<std::size_t> used_ = 0;
};

// A connection's place among those that may be open. Its jobs keep it taken after it has gone, so
// that they stay within the bound on memory.
class Seat {
 public:
  explicit Seat(std::atomic<std::size_t>& taken) : taken_(taken) { ++taken_; }
  Seat(const Seat&) = delete;
  Seat& operator=(const Seat&) = delete;
  ~Seat() { --taken_; }

  std::atomic<bool> abandoned = false;

 private:
  std::atomic<std::size_t>& taken_;
};

struct Guest {
  Descriptor socket;
  std::shared_ptr<Seat> seat;
};

class Mailbox;

struct Job {
  Header header;
  std::size_t offered = 0;
  Bytes bytes;           // Its records, and then its reply.
  std::size_t cost = 0;  // The most that both can take.
  Budget::Lease lease;
  std::shared_ptr<Seat> seat;
  Mailbox* home = nullptr;
  std::uint64_t connection = 0;
  Clock::time_point accepted;
};

// How other threads reach a network thread.
class Mailbox {
 public:
  struct Mail {
    std::vector<Job> answered;
    std::vector<Guest> guests;
    bool stop = false;
  };

  int descriptor() const { return bell_.get(); }

  // change(mail)
  template <class Change>
  void post(const Change& change) {
    const std::scoped_lock lock(mutex_);
    change(mail_);
    if (!std::exchange(rung_, true)) eventfd_write(bell_.get(), 1);
  }

  Mail collect() {
    const std::scoped_lock lock(mutex_);
    bell_.clear();
    rung_ = false;
    return std::exchange(mail_, {});
  }

 private:
  Descriptor bell_{checked(eventfd(0, EFD_NONBLOCK), "make an eventfd")};
  std::mutex mutex_;
  Mail mail_;
  bool rung_ = false;
};

}  // namespace gapsbench
