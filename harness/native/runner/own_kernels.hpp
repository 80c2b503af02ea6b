// Launches the runner's own two kernels. They are the only part of the runner that needs nvcc,
// which is several times slower than the host compiler, so own_kernels.cu includes as little as it
// can.
#pragma once

#include <cuda_runtime.h>

namespace gapsbench {

// Launches one thread that watches the card's timer for a few milliseconds. The thread writes to
// `share_lost`, in device memory, the share of that time in which it did not run.
cudaError_t launch_timer_watch(double* share_lost);

// Launches an empty kernel as the last of a profile. gapsbench/machine_code/ncu.py looks for its
// name to know that the profiler's log is complete.
cudaError_t launch_end_of_profile();

}  // namespace gapsbench
