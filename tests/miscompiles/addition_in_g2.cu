// Calls the function in which nvcc 13.0 once dropped a member, as in dropped_member.cu. Only its
// sum with infinity needs the constant 1, so test_miscompiles.py looks for that in the PTX.

#include "gapsbench/config/presets.hpp"
#include "gapsbench/curve/bls12_381.hpp"

using G2 = gapsbench::bls12_381::G2<gapsbench::presets::Best<>>;

__global__ void kernel(G2::Element* sum, const G2::Entry* addend) { G2::add(*sum, *addend); }
