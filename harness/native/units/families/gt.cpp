#include "curve/sm9_gt.hpp"
#include "units/operations/variable_mul.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  static const Operation all[] = {
      describe<VariableMul<sm9::Gt<Chosen>>>("gt.exp"),
  };
  operations = all;
}
