#include "curve/sm9_g1.hpp"
#include "units/operations/variable_mul.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  static const Operation all[] = {
      describe<VariableMul<sm9::G1<Chosen>>>("g1.mul"),
  };
  operations = all;
}
