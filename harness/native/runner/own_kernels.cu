// Defines the runner's own two kernels, which own_kernels.hpp describes.

#include "runner/own_kernels.hpp"

extern "C" __global__ void end_of_profile() {}

namespace gapsbench {
namespace {

constexpr long long watch_nanoseconds = 3'000'000;  // Longer than one of the card's time slices.
constexpr long long pause_nanoseconds = 50'000;     // Longer than one step of the card's timer.

__device__ long long card_nanoseconds() {
  long long now = 0;  // NOLINT(misc-const-correctness): the assembly writes it.
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

// To this thread, the timer seems to jump whenever another process has had a time slice.
__global__ void watch_timer(double* share_lost) {
  const long long start = card_nanoseconds();
  long long last = start;
  long long lost = 0;
  while (last - start < watch_nanoseconds) {
    const long long now = card_nanoseconds();
    if (now - last > pause_nanoseconds) lost += now - last;
    last = now;
  }
  *share_lost = static_cast<double>(lost) / static_cast<double>(last - start);
}

}  // namespace

cudaError_t launch_timer_watch(double* share_lost) {
  watch_timer<<<1, 1>>>(share_lost);
  return cudaGetLastError();
}

cudaError_t launch_end_of_profile() {
  return cudaLaunchKernel(reinterpret_cast<const void*>(end_of_profile), 1, 1, nullptr, 0, nullptr);
}

}  // namespace gapsbench
