#include "curve/sm9_g2.hpp"
#include "units/operations/fixed_mul.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  static const Operation all[] = {
      describe<FixedMul<sm9::G2<Chosen>>>("g2.mul_fixed"),
  };
  operations = all;
}
