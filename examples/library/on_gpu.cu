// The part of verify_batch that nvcc compiles, and in which a Kernel therefore runs on the GPU.

#include "standard_signature.hpp"

bool has_gpu() { return gapsbench::gpu_is_usable(); }

bool verify_on_gpu() {
  return verify_standard_signature<gapsbench::Kernel<gapsbench::op::sm9_verify>>(1 << 16);
}
