// Describes what the load generator sends, and when.
#pragma once

#include <cmath>
#include <random>

#include "server/sockets.hpp"

namespace gapsbench {

struct Traffic {
  std::string name;        // The operation's name.
  std::uint8_t operation;  // The operation's code.
  std::size_t connections;
  std::size_t packing;  // The items in a frame.
  // The frames a second of an open loop. With zero the loop is closed: each connection sends its
  // next frame when its reply has come.
  double rate;
  std::size_t burst;  // The frames that arrive together in an open loop.
  double zipf;        // Item i is drawn in proportion to (i + 1)^-zipf.
  std::uint64_t seed;
  std::size_t items;        // The items in the pool.
  std::size_t reply_bytes;  // The size of one item of a reply.
  Bytes requests;           // The pool's items, which all have one size.
  Bytes expected;  // The right reply to each item. Empty if replies depend on the server's nonces.
};

// Draws the items of a frame from the pool.
class Popularity {
 public:
  explicit Popularity(const Traffic& traffic) : items_(traffic.items) {
    double sum = 0;
    for (std::size_t i = 0; traffic.zipf != 0 && i < items_; ++i) {
      cumulative_weights_.push_back(sum += std::pow(static_cast<double>(i + 1), -traffic.zipf));
    }
  }

  // Returns `count` indices into the pool. Without Zipf's law, they are consecutive from a random
  // start.
  std::vector<std::uint32_t> draw(std::size_t count, std::mt19937_64& random) const {
    std::vector<std::uint32_t> drawn(count);
    std::size_t next = random() % items_;
    for (std::uint32_t& item : drawn) {
      if (cumulative_weights_.empty()) {
        item = next;
        next = next + 1 == items_ ? 0 : next + 1;
      } else {
        const double point =
            std::uniform_real_distribution(0.0, cumulative_weights_.back())(random);
        item = std::ranges::lower_bound(cumulative_weights_, point) - cumulative_weights_.begin();
      }
    }
    return drawn;
  }

 private:
  std::size_t items_;
  std::vector<double> cumulative_weights_;
};

// The planned times of an open loop's frames. Bursts arrive as a Poisson process.
class Arrivals {
 public:
  Arrivals(double rate, std::size_t burst, Clock::time_point start)
      : gap_(rate / static_cast<double>(burst)), burst_(burst), next_(start) {}

  Clock::time_point next() const { return next_; }

  void advance(std::mt19937_64& random) {
    if (sent_++ % burst_ == 0) next_ += in_seconds(gap_(random));
  }

 private:
  std::exponential_distribution<double> gap_;
  std::size_t burst_, sent_ = 0;
  Clock::time_point next_;
};

}  // namespace gapsbench
