#include "curve/sm9_gt.hpp"
#include "units/operations/fixed_mul.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  static const Operation all[] = {
      describe<FixedMul<sm9::Gt<Chosen>>>("gt.exp_fixed"),
  };
  operations = all;
}
