#include "curve/p256.hpp"
#include "curve/sm2.hpp"
#include "units/operations/ec/mul.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  static const Operation all[] = {
      describe<FixedPointMul<sm2::Curve<Chosen>>>("sm2.mul_fixed"),
      describe<FixedPointMul<p256::Curve<Chosen>>>("p256.mul_fixed"),
  };
  operations = all;
}
