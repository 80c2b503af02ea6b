#include "units/operations/sm9/sign.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  static const Operation all[] = {
      describe<sm9::Sign<Chosen, false>>("sm9.sign"),
      describe<sm9::Sign<Chosen, true>>("sm9.sign/fixed_key"),
  };
  operations = all;
}
