// Repeated timing on Google Benchmark.
#pragma once

#include <functional>
#include <vector>

namespace gapsbench {

// One sample per repetition: the mean of `iterations` calls, each of which returns its seconds.
std::vector<double> sample(const std::function<double()>& timed, int repetitions, int iterations);

}  // namespace gapsbench
