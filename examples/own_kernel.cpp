// A whole kernel for g1.mul on the CPU, by double-and-add:
//
//   gapsbench compare best ./THIS_FILE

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

Output multiply(const Input& in) {
  const auto point = G1::Entry::decode(in.point);
  const auto scalar = in.scalar.decode();
  auto sum = G1::identity();
  for (int bit = 255; bit >= 0; --bit) {
    G1::twice(sum);
    if (scalar.bit(bit) != 0) G1::add(sum, point);
  }
  return G1::to_entry(sum).encode();
}

}  // namespace

extern "C" void gapsbench_compute(const gapsbench_batch* batch) {
  const auto* in = static_cast<const Input*>(batch->inputs);
  auto* out = static_cast<Output*>(batch->outputs);
  for (size_t item = 0; item < batch->count; ++item) out[item] = multiply(in[item]);
}
