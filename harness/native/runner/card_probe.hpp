// Detects other work on the card by the time slices that this work takes. A list of the card's
// processes would not do: it includes idle ones, and in a container we cannot tell which are ours.
#pragma once

#ifdef GAPSBENCH_WITH_CUDA
#include "gapsbench/executors/cuda_resources.hpp"
#include "runner/own_kernels.hpp"
#endif

namespace gapsbench {

// The share of the next few milliseconds that the card gives to other processes.
inline double card_share_lost() {
  double share = 0;  // NOLINT(misc-const-correctness): only a build with CUDA writes it.
#ifdef GAPSBENCH_WITH_CUDA
  static DeviceBuffer result;
  result.reserve(sizeof(double));
  check(launch_timer_watch(reinterpret_cast<double*>(result.data())));
  check(cudaMemcpy(&share, result.data(), sizeof share, cudaMemcpyDeviceToHost));
#endif
  return share;
}

}  // namespace gapsbench
