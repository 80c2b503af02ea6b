// Measures how much of the processor this process gets. gapsbench/timing/ judges from that whether
// other work has disturbed a sample.
#pragma once

#include <algorithm>
#include <ctime>
#include <fstream>

#include "gapsbench/executors/stopwatch.hpp"

namespace gapsbench {

// Seconds, summed over timed runs. Usage in gapsbench/runner/client.py describes the fields.
struct Usage {
  double wall = 0, cpu = 0, all_busy = 0;
  unsigned threads = 1;
};

// The step of the CPU clocks: below a microsecond on Linux, but 10 ms in some sandboxes.
inline double cpu_tick() {
  static const double tick = [] {
    const auto step = [] {
      const double start = clock_seconds(CLOCK_THREAD_CPUTIME_ID);
      double now = start;
      while (now == start) now = clock_seconds(CLOCK_THREAD_CPUTIME_ID);
      return now - start;
    };
    return std::min(step(), step());
  }();
  return tick;
}

// How long this thread has waited for a core so far, or zero if Linux does not report that.
inline double waiting_seconds() {
  double running = 0;
  double waiting = 0;
  std::ifstream("/proc/thread-self/schedstat") >> running >> waiting;
  return waiting * 1e-9;
}

}  // namespace gapsbench
