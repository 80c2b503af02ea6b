#include "units/operations/pairing.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  static const Operation all[] = {
      describe<sm9::FixedPairing<Chosen, false>>("miller_fixed"),
      describe<sm9::FixedPairing<Chosen, true>>("pairing_fixed"),
  };
  operations = all;
}
