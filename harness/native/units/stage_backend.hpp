// Includes the code that runs a staged operation, for whichever back end is being compiled.
// unit.hpp leaves that code out, since its standard headers would add seconds to every CUDA unit.
#pragma once

#ifdef __CUDACC__
#include "units/cuda_stages.cuh"
#else
#include "units/cpu_stages.hpp"
#endif
