// Estimates how long each back end takes for a batch of one operation, from the batches that it has
// computed. A time fades as further batches of its size pass. So the slower back end is tried again
// now and then, and the more rarely the slower it was.
#pragma once

#include <array>

#include "server/frame.hpp"

namespace gapsbench {

class LatencyEstimates {
 public:
  double seconds(Backend backend, std::size_t items) {
    const OfSize& own = of_size(items);
    return own.sides.at(static_cast<int>(backend)).median_at(own.batches);
  }

  void record(Backend backend, std::size_t items, double seconds) {
    OfSize& own = of_size(items);
    Side& side = own.sides.at(static_cast<int>(backend));
    const Side& other = own.sides.at(1 - static_cast<int>(backend));
    *std::ranges::min_element(side.times, {}, &Time::batch) = {seconds, ++own.batches};
    const bool is_slower = side.median_at(0) > other.median_at(0);
    side.half_life =
        is_slower ? std::min(2 * side.half_life, longest_half_life) : shortest_half_life;
  }

 private:
  // A time counts half after so many further batches. A back end that has just become the slower
  // one may only have been disturbed, so its times fade quickly until further tries confirm them.
  // In the end, the tries lose about 2 / longest_half_life of the time.
  static constexpr double shortest_half_life = 4, longest_half_life = 256;

  struct Time {
    double seconds = 0;
    double batch = 0;  // The number of its batch, among those of its size.
  };

  struct Side {
    std::array<Time, 3> times;
    double half_life = shortest_half_life;

    // The median ignores one batch that was disturbed, or that found its back end cold. At batch 0,
    // nothing has faded.
    double median_at(double batch) const {
      std::array<double, 3> faded{};
      std::ranges::transform(times, faded.begin(), [&](const Time& time) {
        return time.seconds / (1 + std::max(batch - time.batch, 0.0) / half_life);
      });
      std::ranges::sort(faded);
      return faded[1];
    }
  };

  struct OfSize {
    std::array<Side, 2> sides;
    double batches = 0;
  };

  // Sizes share their times if they round up to the same four leading bits.
  OfSize& of_size(std::size_t items) {
    const int dropped = std::max(static_cast<int>(std::bit_width(items - 1)) - 4, 0);
    return sizes_.at((std::size_t{8} * dropped) + ((items - 1) >> dropped));
  }

  std::array<OfSize, 256> sizes_;  // Enough for 2^34 items.
};

}  // namespace gapsbench
