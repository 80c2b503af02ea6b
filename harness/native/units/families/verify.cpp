#include "units/operations/sm9/verify.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  static const Operation all[] = {
      describe<sm9::Verify<Chosen>>("sm9.verify"),
  };
  operations = all;
}
