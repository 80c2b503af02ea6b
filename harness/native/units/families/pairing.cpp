#include "units/operations/pairing.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  static const Operation all[] = {
      describe<sm9::Pairing<Chosen, false>>("miller"),
      describe<sm9::FinalExpAlone<Chosen, true>>("final_exp"),
      describe<sm9::FinalExpAlone<Chosen, false>>("hard_part"),
      describe<sm9::Pairing<Chosen, true>>("pairing"),
  };
  operations = all;
}
