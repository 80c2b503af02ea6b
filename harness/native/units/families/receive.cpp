#include "units/operations/sm9/receive.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  static const Operation all[] = {
      describe<sm9::Decapsulate<Chosen, false>>("sm9.decap"),
      describe<sm9::Decapsulate<Chosen, true>>("sm9.decap/fixed_key"),
      describe<sm9::Decrypt<Chosen, false>>("sm9.decrypt"),
      describe<sm9::Decrypt<Chosen, true>>("sm9.decrypt/fixed_key"),
  };
  operations = all;
}
