// Measures how much of the processor this process gets. gapsbench/timing/ judges from that whether
// other work has disturbed a sample.
#pragma once

#include <pthread.h>

#include <algorithm>
#include <ctime>
#include <fstream>

namespace gapsbench {

// Seconds, summed over timed runs. Usage in gapsbench/runner/client.py describes the fields.
struct Usage {
  double wall = 0, cpu = 0, all_busy = 0;
  unsigned threads = 1;
};

inline double clock_seconds(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

// The processor time of one thread. The clock of the whole process would not do, since it lags for
// the threads that are running on other cores.
inline double cpu_seconds_of(pthread_t thread) {
  clockid_t clock{};
  pthread_getcpuclockid(thread, &clock);
  return clock_seconds(clock);
}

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
