// Measures the wall-clock time of a piece of host code.
#pragma once

#include <chrono>

namespace gapsbench {

template <class Work>
double wall_seconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace gapsbench
