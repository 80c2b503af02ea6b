// Calls the function in which nvcc 13.0 once lost a limb of z, having merged z with a variable of
// an inlined subtraction. Without `keep_apart` of base/calls.hpp, the PTX multiplies by registers
// that nothing has written, which test_miscompiles.py looks for.

#include "gapsbench/config/presets.hpp"
#include "gapsbench/curve/sm9.hpp"

struct Rolled : gapsbench::presets::Paper<> {
  static constexpr auto unroll = gapsbench::Unroll::off;
};

using G1 = gapsbench::sm9::G1<Rolled>;

__global__ void kernel(G1::Element* points) {
  G1::Element sum = points[0];
  const G1::Element addend = points[1];
  G1::add(sum, addend);
  points[2] = sum;
}
