// Times a piece of work repeatedly, with Google Benchmark.
#pragma once

#include <functional>
#include <vector>

#include "gapsbench/executors/executor.hpp"

namespace gapsbench {

// Returns one sample for each repetition: the mean of `iterations` calls of `timed`, each of which
// reports its own time.
std::vector<Timing> sample(const std::function<Timing()>& timed, int repetitions, int iterations);

}  // namespace gapsbench
