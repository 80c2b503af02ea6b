// Reads the host's clocks, with which an executor reports how long its work took.
#pragma once

#include <pthread.h>

#include <chrono>
#include <ctime>

namespace gapsbench {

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

template <class Work>
double wall_seconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace gapsbench
