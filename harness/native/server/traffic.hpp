// What a load generator sends, and when.
#pragma once

#include <cmath>
#include <random>

#include "server/sockets.hpp"

namespace gapsbench {

struct Traffic {
  std::uint8_t operation;
  std::size_t connections, packing;
  double rate;        // Frames a second. With zero, each connection waits for its reply.
  std::size_t burst;  // Frames that arrive together.
  double zipf;        // Item i is drawn in proportion to (i + 1)^-zipf.
  std::uint64_t seed;
  std::size_t items, reply_bytes;
  Bytes requests;  // All of one size.
  Bytes expected;  // Each one's reply. Empty if replies depend on nonces.
};

class Popularity {
 public:
  explicit Popularity(const Traffic& traffic) : items_(traffic.items) {
    double sum = 0;
    for (std::size_t i = 0; traffic.zipf != 0 && i < items_; ++i) {
      sums_.push_back(sum += std::pow(static_cast<double>(i + 1), -traffic.zipf));
    }
  }

  // Without Zipf's law, a frame is a run of items from a random start.
  std::vector<std::uint32_t> draw(std::size_t count, std::mt19937_64& chance) const {
    std::vector<std::uint32_t> drawn(count);
    std::size_t next = chance() % items_;
    for (std::uint32_t& item : drawn) {
      if (sums_.empty()) {
        item = next;
        next = next + 1 == items_ ? 0 : next + 1;
      } else {
        const double place = std::uniform_real_distribution(0.0, sums_.back())(chance);
        item = std::ranges::lower_bound(sums_, place) - sums_.begin();
      }
    }
    return drawn;
  }

 private:
  std::size_t items_;
  std::vector<double> sums_;
};

// The planned times of an open loop: bursts arrive as a Poisson process.
class Arrivals {
 public:
  Arrivals(double rate, std::size_t burst, Clock::time_point start)
      : gap_(rate / static_cast<double>(burst)), burst_(burst), next_(start) {}

  Clock::time_point next() const { return next_; }

  void advance(std::mt19937_64& chance) {
    if (sent_++ % burst_ == 0) next_ += in_seconds(gap_(chance));
  }

 private:
  std::exponential_distribution<double> gap_;
  std::size_t burst_, sent_ = 0;
  Clock::time_point next_;
};

}  // namespace gapsbench
