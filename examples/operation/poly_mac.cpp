// A whole kernel on the CPU for the operation that poly_mac.py declares.

#include "gapsbench/whole_kernel.h"

GAPSBENCH_KERNEL("poly_mac")

namespace {

// A record is the fields of poly_mac.py in their order, without gaps.
struct Input {
  uint32_t x, coefficients[16];
};

uint32_t evaluate(const Input& in) {
  uint64_t value = 0;
  for (const uint32_t coefficient : in.coefficients)
    value = (value * in.x + coefficient) % 0x7fffffff;
  return value;
}

}  // namespace

extern "C" void gapsbench_compute(const gapsbench_batch* batch) {
  const auto* in = static_cast<const Input*>(batch->inputs);
  auto* out = static_cast<uint32_t*>(batch->outputs);
  for (size_t item = 0; item < batch->count; ++item) out[item] = evaluate(in[item]);
}
