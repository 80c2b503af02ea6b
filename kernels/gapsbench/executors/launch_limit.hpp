// The class that keeps launches short on a card with a watchdog. A card that drives a display, or
// runs under WSL2, ends any kernel that has run for about two seconds.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>

#include "gapsbench/launch/cuda_check.cuh"
#include "gapsbench/launch/interface.hpp"

namespace gapsbench {

class LaunchLimit {
 public:
  // `wave` is the number of items that fill the card once. Fewer would take nearly as long.
  explicit LaunchLimit(std::size_t wave) : wave_(std::max<std::size_t>(wave, 1)) {}

  // The most items that the next launch may have: one wave, until such work has been timed.
  std::size_t items(const Launch& launch) const {
    if (allowed_seconds_ == 0) return std::numeric_limits<std::size_t>::max();
    if (wave_seconds_ == 0 || launch.links != links_ || launch.part != part_) return wave_;
    return wave_ *
           std::max<std::size_t>(1, static_cast<std::size_t>(allowed_seconds_ / wave_seconds_));
  }

  void record(const Launch& launch, double seconds) {
    if (launch.count < wave_) return;
    wave_seconds_ = seconds * static_cast<double>(wave_) / launch.count;
    links_ = launch.links;
    part_ = launch.part;
  }

 private:
#ifdef GAPSBENCH_LAUNCH_SECONDS  // A test defines this, to split batches on any card.
  double allowed_seconds_ = GAPSBENCH_LAUNCH_SECONDS;
#else
  double allowed_seconds_ = device_attribute<cudaDevAttrKernelExecTimeout>() != 0 ? 0.5 : 0;
#endif
  std::size_t wave_;
  double wave_seconds_ = 0;  // The time of one wave, for these links and this part of the steps.
  int links_ = 0;
  Part part_ = Part::whole;
};

}  // namespace gapsbench
