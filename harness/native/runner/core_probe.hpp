// Detects other work on the processor, by keeping all our cores busy for a moment.
#pragma once

#include <sched.h>

#include <atomic>
#include <thread>
#include <utility>
#include <vector>

#include "runner/usage.hpp"

namespace gapsbench {

// Pins this thread to the n-th of the allowed cores, if exactly `count` cores are allowed. The
// scheduler may take longer than the whole probe to spread new threads by itself.
inline void pin_to_own_core(unsigned n, unsigned count) {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return;
  if (std::cmp_not_equal(CPU_COUNT(&cores), count)) return;
  for (unsigned core = 0, seen = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &cores) && seen++ != n) CPU_CLR(core, &cores);
  }
  sched_setaffinity(0, sizeof cores, &cores);
}

// Spins on `count` threads, and returns how much processor time they were given.
inline Usage probe_cores(unsigned count) {
  constexpr double seconds = 0.03;
  std::atomic<double> cpu = 0;
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (unsigned n = 0; n < count; ++n) {
    threads.emplace_back([&, n] {
      pin_to_own_core(n, count);
      const double before = clock_seconds(CLOCK_THREAD_CPUTIME_ID);
      const double end = clock_seconds(CLOCK_MONOTONIC) + seconds;
      while (clock_seconds(CLOCK_MONOTONIC) < end) {
      }
      cpu += clock_seconds(CLOCK_THREAD_CPUTIME_ID) - before;
    });
  }
  for (std::thread& thread : threads) thread.join();
  return {seconds, cpu, seconds, count};
}

}  // namespace gapsbench
