// Includes the code that runs a staged operation, for whichever back end is being compiled.
// unit.hpp leaves that code out, since its standard headers would add seconds to every CUDA unit.
#pragma once

#ifdef __CUDACC__
#include "gapsbench/launch/cuda_stages.cuh"
#else
#include "gapsbench/launch/cpu_stages.hpp"
#endif
