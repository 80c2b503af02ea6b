// A whole kernel for g1.mul on a GPU, by double-and-add:
//
//   gapsbench compare best ./THIS_FILE
//
// gapsbench switch BLOCK: 128 64 256

#include "gapsbench/config/presets.hpp"
#include "gapsbench/curve/sm9.hpp"
#include "gapsbench/whole_kernel.h"

GAPSBENCH_KERNEL("g1.mul")

namespace {

// This file borrows our field and our formulas for points. Yours needs only whole_kernel.h.
using G1 = gapsbench::sm9::G1<gapsbench::presets::Best<gapsbench::presets::g1>>;

// A point is x and then y, and a number has 32 big-endian bytes. Infinity is all zero.
using Output = G1::Entry::Bytes;
struct Input {
  G1::Entry::Bytes point;
  gapsbench::Bytes32 scalar;
};

__device__ Output multiply(const Input& in) {
  const auto point = G1::Entry::decode(in.point);
  const auto scalar = in.scalar.decode();
  auto sum = G1::identity();
  for (int bit = 255; bit >= 0; --bit) {
    G1::twice(sum);
    if (scalar.bit(bit) != 0) G1::add(sum, point);
  }
  return G1::to_entry(sum).encode();
}

__global__ void __launch_bounds__(BLOCK) multiply_all(const Input* in, Output* out, size_t count) {
  const size_t item = size_t{blockIdx.x} * BLOCK + threadIdx.x;
  if (item < count) out[item] = multiply(in[item]);
}

}  // namespace

extern "C" void gapsbench_compute(const gapsbench_batch* batch) {
  const auto* in = static_cast<const Input*>(batch->inputs);
  auto* out = static_cast<Output*>(batch->outputs);
  auto* stream = static_cast<cudaStream_t>(batch->stream);
  multiply_all<<<(batch->count + BLOCK - 1) / BLOCK, BLOCK, 0, stream>>>(in, out, batch->count);
}
