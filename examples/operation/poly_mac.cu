// A whole kernel on a GPU for the operation that poly_mac.py declares.

#include "gapsbench/whole_kernel.h"

GAPSBENCH_KERNEL("poly_mac")

namespace {

// A record is the fields of poly_mac.py in their order, without gaps.
struct Input {
  uint32_t x, coefficients[16];
};

__device__ uint32_t evaluate(const Input& in) {
  uint64_t value = 0;
  for (const uint32_t coefficient : in.coefficients)
    value = (value * in.x + coefficient) % 0x7fffffff;
  return value;
}

__global__ void evaluate_all(const Input* in, uint32_t* out, size_t count) {
  const size_t item = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (item < count) out[item] = evaluate(in[item]);
}

}  // namespace

extern "C" void gapsbench_compute(const gapsbench_batch* batch) {
  const auto* in = static_cast<const Input*>(batch->inputs);
  auto* out = static_cast<uint32_t*>(batch->outputs);
  auto* stream = static_cast<cudaStream_t>(batch->stream);
  evaluate_all<<<(batch->count + 127) / 128, 128, 0, stream>>>(in, out, batch->count);
}
