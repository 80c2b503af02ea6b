// Repeated timing on Google Benchmark.
#pragma once

#include <functional>
#include <vector>

#include "runner/executor.hpp"

namespace gapsbench {

// One sample per repetition: the mean of `iterations` calls, each of which times itself.
std::vector<Timing> sample(const std::function<Timing()>& timed, int repetitions, int iterations);

}  // namespace gapsbench
