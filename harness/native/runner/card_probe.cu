// Finds other work on the card by the time slices that it takes. A list of processes would not do:
// it has the idle ones too, and a container cannot tell its own from the others.

#include "runner/cuda_support.cuh"
#include "runner/usage.hpp"

namespace gapsbench {
namespace {

constexpr long long probe_nanoseconds = 3'000'000;  // A time slice is shorter.
constexpr long long pause_nanoseconds = 50'000;     // The timer's steps are shorter.

__device__ long long card_nanoseconds() {
  long long now = 0;  // NOLINT(misc-const-correctness): the assembly writes it.
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

// One thread watches the card's timer, which jumps whenever another process has had its turn.
__global__ void watch_timer(double* share_lost) {
  const long long start = card_nanoseconds();
  long long last = start;
  long long lost = 0;
  while (last - start < probe_nanoseconds) {
    const long long now = card_nanoseconds();
    if (now - last > pause_nanoseconds) lost += now - last;
    last = now;
  }
  *share_lost = static_cast<double>(lost) / static_cast<double>(last - start);
}

}  // namespace

double card_share_lost() {
  static DeviceBuffer result;
  result.reserve(sizeof(double));
  watch_timer<<<1, 1>>>(reinterpret_cast<double*>(result.data()));
  check(cudaGetLastError());
  double share = 0;
  check(cudaMemcpy(&share, result.data(), sizeof share, cudaMemcpyDeviceToHost));
  return share;
}

}  // namespace gapsbench
