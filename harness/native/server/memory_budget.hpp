// The class that bounds the memory of all large frames together. A small frame is not counted here,
// since Connection::max_held_bytes bounds the small frames of each connection.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

namespace gapsbench {

class MemoryBudget {
  struct Refund {
    std::size_t bytes;
    void operator()(MemoryBudget* budget) const { budget->used_ -= bytes; }
  };

 public:
  // A reservation gives its bytes back to the budget when it is destroyed.
  using Reservation = std::unique_ptr<MemoryBudget, Refund>;
  static constexpr std::size_t max_uncounted_bytes = 1 << 17;

  explicit MemoryBudget(std::size_t limit) : limit_(limit) {}

  std::size_t limit() const { return limit_; }

  // Returns null if the budget has no room for so many bytes.
  Reservation reserve(std::size_t bytes) {
    const std::size_t counted = bytes <= max_uncounted_bytes ? 0 : bytes;
    Reservation reservation(this, {counted});
    if (counted != 0 && used_.fetch_add(counted) + counted > limit_) reservation.reset();
    return reservation;
  }

 private:
  std::size_t limit_;
  std::atomic<std::size_t> used_ = 0;
};

}  // namespace gapsbench
